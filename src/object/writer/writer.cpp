#include "object/writer/writer.h"

#include <algorithm>

#include "object/stored_format.h"
#include "object/writer/elf_image.h"
#include "object/writer/metadata_writer.h"
#include "support/bits.h"

namespace wavecc::object {
namespace {

// The code suits neither mode: an access may overwrite its own address, and a 16-bit load keeps the other half.
uint32_t elfFlagsOf(const target::Chip& chip) {
  constexpr uint32_t kXnackOff = 0x200, kSramEccOff = 0x800;
  return chip.elfMachine | (chip.has(target::Feature::Xnack) ? kXnackOff : 0) |
         (chip.has(target::Feature::SramEcc) ? kSramEccOff : 0);
}

using enum Section;

constexpr uint32_t kCodeAlignment = 256;
constexpr uint32_t kMostDynamicEntries = 9;
constexpr char kNoteOwner[8] = "AMDGPU";

// The hash function of the System V ABI.
uint32_t hashOf(std::string_view name) {
  uint32_t hash = 0;
  for (const unsigned char c : name) {
    hash = (hash << 4) + c;
    hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }
  return hash;
}

class Writer {
 public:
  Writer(const Contents& contents, Arena& arena)
      : contents_(contents),
        arena_(arena),
        metadata_(writeMetadata(contents, arena)),
        kernels_(arena),
        variables_(arena, uint32_t(contents.variables.size())),
        symbols_(arena, 1),
        names_(arena, 1) {}

  std::span<const std::byte> run() {
    claimKernels();
    claimVariables();
    claimTables();
    image_.layOut(elfFlagsOf(contents_.chip), arena_);

    writeNote();
    writeSymbols();
    writeHashTable();
    writeDynamicSection();
    for (uint32_t i = 0; i < kernels_.size(); ++i) writeKernel(contents_.kernels[i], kernels_[i]);
    writeVariables();
    return image_.file();
  }

 private:
  struct Export {
    uint32_t name;
    uint8_t type;
    Place place;
    uint32_t bytes;
  };
  struct KernelPlaces {
    Place descriptor;
    Place code;
    uint32_t words;  // With what fills the gap after it.
  };
  struct VariablePlace {
    Place place;
    uint32_t symbol;
    bool holdsPointer;
    bool needsSymbol;
  };

  uint32_t addSymbol(std::string_view name, std::string_view suffix, uint8_t type, Place place, size_t bytes) {
    symbols_.push({names_.size(), type, place, uint32_t(bytes)});
    names_.append(name);
    names_.append(suffix);
    names_.push(0);
    return symbols_.size() - 1;
  }

  void claimKernels() {
    for (const KernelEntry& kernel : contents_.kernels) {
      const auto words = uint32_t(kernel.code.size());
      const bool isLast = &kernel == &contents_.kernels.back();
      const uint32_t padded = isLast ? words + uint32_t(kernel.padding.size()) : roundUp(words, kCodeAlignment / 4);
      const KernelPlaces places =
          kernels_.push({image_.claim(Constants, sizeof(StoredDescriptor), sizeof(StoredDescriptor)),
                         image_.claim(Code, uint64_t{4} * padded, kCodeAlignment), padded});
      addSymbol(kernel.name, {}, STT_FUNC, places.code, kernel.code.size_bytes());
      addSymbol(kernel.name, kDescriptorSuffix, STT_OBJECT, places.descriptor, sizeof(StoredDescriptor));
    }
  }

  void claimVariables() {
    for (const PointerEntry& pointer : contents_.pointers) {
      variables_[pointer.holder].holdsPointer = true;
      // Only a 64-bit relocation can count from the start of the image.
      if (pointer.bytes == 4) variables_[pointer.target].needsSymbol = true;
    }
    for (uint32_t i = 0; i < variables_.size(); ++i) {
      const VariableEntry& variable = contents_.variables[i];
      VariablePlace& own = variables_[i];
      const Section section = own.holdsPointer            ? Data
                              : !variable.writable        ? Constants
                              : variable.contents.empty() ? Zeros
                                                          : Data;
      // Scalar loads read whole dwords.
      own.place =
          image_.claim(section, (uint64_t{std::max(variable.bytes, 1U)} + 3) / 4 * 4, std::max(variable.alignment, 4U));
      if (!variable.name.empty()) {
        own.symbol = addSymbol(variable.name, {}, STT_OBJECT, own.place, variable.bytes);
      } else if (own.needsSymbol) {
        own.symbol = addSymbol("variable.", std::to_string(i), STT_OBJECT, own.place, variable.bytes);
      }
    }
  }

  void claimTables() {
    image_.claim(Note, sizeof(Elf64_Nhdr) + sizeof kNoteOwner + roundUp(metadata_.size(), 4), 4);
    for (const Section table : {DynamicSymbols, Symbols}) image_.claim(table, symbols_.size() * sizeof(Elf64_Sym), 8);
    for (const Section table : {DynamicNames, Names}) image_.claim(table, names_.size());
    image_.claim(Hash, (2 + 2 * uint64_t{symbols_.size()}) * sizeof(Elf64_Word), 4);
    image_.claim(Relocations, contents_.pointers.size() * sizeof(Elf64_Rela), 8);
    image_.claim(Dynamic, kMostDynamicEntries * sizeof(Elf64_Dyn), 8);
  }

  void writeNote() {
    const Elf64_Nhdr header{uint32_t(std::strlen(kNoteOwner)) + 1, metadata_.size(), kMetadataNote};
    image_.write(image_.put(image_.put({Note}, header), kNoteOwner), metadata_);
  }

  // ROCm's loader reads .symtab, and other tools read .dynsym.
  void writeSymbols() {
    for (uint32_t i = 1; i < symbols_.size(); ++i) {
      const Export& symbol = symbols_[i];
      const Elf64_Sym entry{.st_name = symbol.name,
                            .st_info = uint8_t(ELF64_ST_INFO(STB_GLOBAL, symbol.type)),
                            .st_other = STV_PROTECTED,
                            .st_shndx = image_.indexOf(symbol.place.section),
                            .st_value = image_.addressOf(symbol.place),
                            .st_size = symbol.bytes};
      for (const Section table : {DynamicSymbols, Symbols}) image_.put(Place{table} + i * sizeof entry, entry);
    }
    for (const Section table : {DynamicNames, Names}) image_.write({table}, std::as_bytes(std::span(names_)));
  }

  // There are as many buckets as symbols.
  void writeHashTable() {
    const uint32_t count = symbols_.size();
    Vector<Elf64_Word> words(arena_, 2 + 2 * count);
    words[0] = words[1] = count;
    for (uint32_t i = 1; i < count; ++i) {
      Elf64_Word& bucket = words[2 + hashOf(&names_[symbols_[i].name]) % count];
      words[2 + count + i] = bucket;
      bucket = i;
    }
    image_.write({Hash}, std::as_bytes(std::span(words)));
  }

  void writeDynamicSection() {
    Place place{Dynamic};
    const auto add = [&](Elf64_Sxword tag, uint64_t value) { place = image_.put(place, Elf64_Dyn{tag, {value}}); };
    add(DT_SYMTAB, image_.addressOf({DynamicSymbols}));
    add(DT_SYMENT, sizeof(Elf64_Sym));
    add(DT_STRTAB, image_.addressOf({DynamicNames}));
    add(DT_STRSZ, names_.size());
    add(DT_HASH, image_.addressOf({Hash}));
    if (contents_.pointers.empty()) return;
    add(DT_RELA, image_.addressOf({Relocations}));
    add(DT_RELASZ, image_.sizeOf(Relocations));
    add(DT_RELAENT, sizeof(Elf64_Rela));
  }

  void writeKernel(KernelEntry& kernel, const KernelPlaces& places) {
    const KernelDescriptor& descriptor = kernel.descriptor;
    image_.put(places.descriptor,
               StoredDescriptor{.ldsBytes = descriptor.ldsBytes,
                                .scratchBytesPerLane = descriptor.scratchBytesPerLane,
                                .kernargBytes = descriptor.kernargBytes,
                                .codeOffset = image_.addressOf(places.code) - image_.addressOf(places.descriptor),
                                .rsrc3 = descriptor.rsrc3,
                                .rsrc1 = descriptor.rsrc1,
                                .rsrc2 = descriptor.rsrc2,
                                .properties = descriptor.properties.bits()});

    const auto wordAt = [&](size_t index) { return places.code + 4 * index; };
    kernel.fileOffset = image_.fileOffsetOf(places.code);
    image_.write(places.code, std::as_bytes(kernel.code));
    const uint32_t filler = kernel.padding.empty() ? 0 : kernel.padding[0];  // Before RDNA, there may be none.
    for (size_t word = kernel.code.size(); word < places.words; ++word) image_.put(wordAt(word), filler);
    for (const CodeReference& reference : kernel.references) {
      const uint64_t distance =
          image_.addressOf(variables_[reference.variable].place) - image_.addressOf(wordAt(reference.fromWord));
      image_.put(wordAt(reference.lowWord), uint32_t(distance));
      image_.put(wordAt(reference.highWord), uint32_t(distance >> 32));
    }
  }

  void writeVariables() {
    for (uint32_t i = 0; i < variables_.size(); ++i) {
      const std::span<const uint8_t> contents = contents_.variables[i].contents;
      if (!contents.empty()) image_.write(variables_[i].place, std::as_bytes(contents));
    }
    Place entry{Relocations};
    for (const PointerEntry& pointer : contents_.pointers) {
      const uint64_t holder = image_.addressOf(variables_[pointer.holder].place + pointer.offset);
      const VariablePlace& target = variables_[pointer.target];
      entry = image_.put(entry, pointer.bytes == 4
                                    ? Elf64_Rela{holder, ELF64_R_INFO(target.symbol, kAbsolute32Low), pointer.addend}
                                    : Elf64_Rela{holder, ELF64_R_INFO(0, kRelative64),
                                                 int64_t(image_.addressOf(target.place) + uint64_t(pointer.addend))});
    }
  }

  const Contents& contents_;
  Arena& arena_;
  Vector<std::byte> metadata_;
  ElfImage image_;
  Vector<KernelPlaces> kernels_;
  Vector<VariablePlace> variables_;
  Vector<Export> symbols_;  // The first is the null one.
  Vector<char> names_;
};

}  // namespace

std::span<const std::byte> writeCodeObject(const Contents& contents, Arena& arena) {
  return Writer(contents, arena).run();
}

}  // namespace wavecc::object
