// The frame of a shared object: which sections it has, where they lie, and the headers that say so.
//
// The caller first claims room in sections, then fixes the layout, and then writes into the room that it claimed.
#pragma once

#include <elf.h>

#include <array>

#include "support/vector.h"

namespace wavecc::object {

// In the order of the file.
enum class Section : uint8_t {
  Note,
  DynamicSymbols,
  Hash,
  DynamicNames,
  Relocations,
  Constants,
  Code,
  Dynamic,
  Data,
  Zeros,
  Symbols,
  Names,
  SectionNames,
  Count,
};

struct Place {
  Section section;
  uint32_t offset = 0;

  Place operator+(size_t bytes) const { return {section, offset + uint32_t(bytes)}; }
};

class ElfImage {
 public:
  Place claim(Section section, uint64_t bytes, uint32_t alignment = 1);
  // A section with no room in it is left out. All room starts as zeros.
  void layOut(uint32_t flags, Arena& arena);

  uint32_t sizeOf(Section section) const { return sections_[unsigned(section)].size; }
  uint16_t indexOf(Section section) const { return sections_[unsigned(section)].index; }
  uint32_t fileOffsetOf(Place place) const { return sections_[unsigned(place.section)].fileOffset + place.offset; }
  uint64_t addressOf(Place place) const { return sections_[unsigned(place.section)].address + place.offset; }

  // These give the place after what they wrote.
  Place write(Place place, std::span<const std::byte> bytes);
  template <typename T>
  Place put(Place place, const T& value) {
    return write(place, std::as_bytes(std::span(&value, 1)));
  }

  std::span<const std::byte> file() const { return file_; }

 private:
  struct Extent {
    uint32_t size = 0;
    uint32_t alignment = 1;
    uint16_t index = 0;
    uint32_t fileOffset = 0;
    uint32_t address = 0;
  };

  Elf64_Phdr segmentOf(uint32_t type, uint32_t flags, Section first, Section last) const;
  void writeSegmentHeaders();
  void writeSectionHeaders(uint32_t offset);

  std::array<Extent, unsigned(Section::Count)> sections_;
  uint64_t claimed_ = 0;
  std::span<std::byte> file_;
};

}  // namespace wavecc::object
