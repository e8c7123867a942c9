#include "object/writer/elf_image.h"

#include <algorithm>
#include <string_view>

#include "object/stored_format.h"
#include "support/bits.h"
#include "support/diagnostic.h"

namespace wavecc::object {
namespace {

using enum Section;

constexpr uint32_t kVersion = 5;
constexpr uint32_t kPageBytes = 4096;
constexpr uint16_t kSegmentCount = 6;
constexpr uint32_t kHeaderBytes = sizeof(Elf64_Ehdr) + kSegmentCount * sizeof(Elf64_Phdr);

struct SectionRow {
  std::string_view name;
  uint32_t type;
  uint8_t flags;
  uint8_t page;  // How many pages its address lies past its place in the file, which keeps segments apart.
  uint8_t entryBytes;
  Section link = Count;
};

// clang-format off
constexpr SectionRow kSections[] = {
    {".note",     SHT_NOTE,     SHF_ALLOC,                 0, 0},
    {".dynsym",   SHT_DYNSYM,   SHF_ALLOC,                 0, sizeof(Elf64_Sym),  DynamicNames},
    {".hash",     SHT_HASH,     SHF_ALLOC,                 0, sizeof(Elf64_Word), DynamicSymbols},
    {".dynstr",   SHT_STRTAB,   SHF_ALLOC,                 0, 0},
    {".rela.dyn", SHT_RELA,     SHF_ALLOC,                 0, sizeof(Elf64_Rela), DynamicSymbols},
    {".rodata",   SHT_PROGBITS, SHF_ALLOC,                 0, 0},
    {".text",     SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, 1, 0},
    {".dynamic",  SHT_DYNAMIC,  SHF_ALLOC | SHF_WRITE,     2, sizeof(Elf64_Dyn),  DynamicNames},
    {".data",     SHT_PROGBITS, SHF_ALLOC | SHF_WRITE,     2, 0},
    {".bss",      SHT_NOBITS,   SHF_ALLOC | SHF_WRITE,     2, 0},
    {".symtab",   SHT_SYMTAB,   0,                         0, sizeof(Elf64_Sym),  Names},
    {".strtab",   SHT_STRTAB,   0,                         0, 0},
    {".shstrtab", SHT_STRTAB,   0,                         0, 0},
};
// clang-format on
static_assert(std::size(kSections) == unsigned(Count));

}  // namespace

Place ElfImage::claim(Section section, uint64_t bytes, uint32_t alignment) {
  if (alignment > kPageBytes)
    failUnsupported(Origin::Unknown, "a variable is aligned to {} bytes, but a code object only to {}", alignment,
                    kPageBytes);
  claimed_ += bytes + alignment;
  if (claimed_ > kLargestImage - uint64_t{kPageBytes} * unsigned(Count))
    failUnsupported(Origin::Unknown, "the code object would span more than {} bytes", kLargestImage);
  Extent& extent = sections_[unsigned(section)];
  const uint32_t offset = roundUp(extent.size, alignment);
  extent.size = offset + uint32_t(bytes);
  extent.alignment = std::max(extent.alignment, alignment);
  return {section, offset};
}

Place ElfImage::write(Place place, std::span<const std::byte> bytes) {
  std::ranges::copy(bytes, file_.data() + fileOffsetOf(place));
  return place + bytes.size();
}

void ElfImage::layOut(uint32_t flags, Arena& arena) {
  claim(SectionNames, 1);
  for (unsigned i = 0; i < sections_.size(); ++i)
    if (sections_[i].size) claim(SectionNames, kSections[i].name.size() + 1);

  uint32_t end = kHeaderBytes;
  uint16_t count = 1;
  for (unsigned i = 0; i < sections_.size(); ++i) {
    Extent& extent = sections_[i];
    extent.fileOffset = end = roundUp(end, extent.alignment);
    if (kSections[i].flags & SHF_ALLOC) extent.address = end + kSections[i].page * kPageBytes;
    if (kSections[i].type != SHT_NOBITS) end += extent.size;
    if (extent.size) extent.index = count++;
  }
  const uint32_t table = roundUp(end, alignof(Elf64_Shdr));
  const size_t bytes = table + count * sizeof(Elf64_Shdr);
  file_ = {arena.allocate<std::byte>(bytes), bytes};
  std::ranges::fill(file_, std::byte{0});

  const Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT,
                                      kAmdHsaAbi, kVersion - kVersionOfAbiZero},
                          .e_type = ET_DYN,
                          .e_machine = EM_AMDGPU,
                          .e_version = EV_CURRENT,
                          .e_phoff = sizeof header,
                          .e_shoff = table,
                          .e_flags = flags,
                          .e_ehsize = sizeof header,
                          .e_phentsize = sizeof(Elf64_Phdr),
                          .e_phnum = kSegmentCount,
                          .e_shentsize = sizeof(Elf64_Shdr),
                          .e_shnum = count,
                          .e_shstrndx = indexOf(SectionNames)};
  std::memcpy(file_.data(), &header, sizeof header);
  writeSegmentHeaders();
  writeSectionHeaders(table);
}

Elf64_Phdr ElfImage::segmentOf(uint32_t type, uint32_t flags, Section first, Section last) const {
  const Extent& start = sections_[unsigned(first)];
  const Extent& end = sections_[unsigned(last)];
  const uint32_t bytes = end.address + end.size - start.address;
  return {.p_type = type,
          .p_flags = flags,
          .p_offset = start.fileOffset,
          .p_vaddr = start.address,
          .p_paddr = start.address,
          .p_filesz = last == Zeros ? bytes - end.size : bytes,
          .p_memsz = bytes,
          .p_align = type == PT_LOAD ? kPageBytes : start.alignment};
}

void ElfImage::writeSegmentHeaders() {
  constexpr uint32_t kStart = sizeof(Elf64_Ehdr);
  constexpr uint32_t kBytes = kHeaderBytes - kStart;
  const uint32_t readOnly = fileOffsetOf({Constants, sizeOf(Constants)});
  const std::array<Elf64_Phdr, kSegmentCount> segments = {
      Elf64_Phdr{PT_PHDR, PF_R, kStart, kStart, kStart, kBytes, kBytes, alignof(Elf64_Phdr)},
      Elf64_Phdr{PT_LOAD, PF_R, 0, 0, 0, readOnly, readOnly, kPageBytes},
      segmentOf(PT_LOAD, PF_R | PF_X, Code, Code),
      segmentOf(PT_LOAD, PF_R | PF_W, Dynamic, Zeros),
      segmentOf(PT_DYNAMIC, PF_R | PF_W, Dynamic, Dynamic),
      segmentOf(PT_NOTE, PF_R, Note, Note)};
  std::memcpy(file_.data() + kStart, segments.data(), kBytes);
}

void ElfImage::writeSectionHeaders(uint32_t offset) {
  Place name{SectionNames, 1};
  for (unsigned i = 0; i < sections_.size(); ++i) {
    const Extent& extent = sections_[i];
    const SectionRow& row = kSections[i];
    if (!extent.size) continue;
    const Elf64_Shdr header{.sh_name = name.offset,
                            .sh_type = row.type,
                            .sh_flags = row.flags,
                            .sh_addr = extent.address,
                            .sh_offset = extent.fileOffset,
                            .sh_size = extent.size,
                            .sh_link = row.link == Count ? 0U : indexOf(row.link),
                            .sh_info = row.type == SHT_SYMTAB || row.type == SHT_DYNSYM,  // Only the null one is local.
                            .sh_addralign = extent.alignment,
                            .sh_entsize = row.entryBytes};
    std::memcpy(file_.data() + offset + extent.index * sizeof header, &header, sizeof header);
    name = write(name, std::as_bytes(std::span(row.name))) + 1;
  }
}

}  // namespace wavecc::object
