#include "object/code_object.h"

#include <elf.h>

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "object/byte_reader.h"
#include "object/metadata.h"
#include "object/stored_format.h"

namespace wavecc::object {
namespace {

constexpr uint32_t kLargestKernarg = 1 << 20;
// Headers and symbols may all name the same bytes, which would make a small file take quadratic time and memory.
constexpr uint64_t kMostReadsOfEachByte = 16;
// A linker leaves a few pages between segments, and puts zero-filled data last.
constexpr uint64_t kMostGapBytes = 1 << 20;

struct RelocationType {
  uint32_t number;
  uint8_t shift;
  uint8_t bytes;
};

// The linker has resolved those that are relative to the program counter.
constexpr RelocationType kRelocationTypes[] = {
    {kAbsolute32Low, 0, 4}, {kAbsolute32High, 32, 4}, {kAbsolute64, 0, 8}, {kRelative64, 0, 8}};

class ElfReader {
 public:
  explicit ElfReader(std::span<const std::byte> file)
      : file_(file), header_(file_.read<Elf64_Ehdr>(0, "the ELF header")) {}

  CodeObject read() {
    readHeader();
    for (uint32_t i = 0; i < header_.e_phnum; ++i) {
      const auto segment = file_.part(header_.e_phoff, header_.e_phnum * sizeof(Elf64_Phdr), "the segment table")
                               .read<Elf64_Phdr>(i * sizeof(Elf64_Phdr), "a segment header");
      if (segment.p_type == PT_LOAD) loadSegment(segment);
      if (segment.p_type == PT_NOTE) readNotes(segment);
    }
    for (uint32_t i = 0; i < header_.e_shnum; ++i) {
      const Elf64_Shdr section = sectionAt(i);
      if (section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM) readSymbols(section);
      if (section.sh_type == SHT_RELA && (section.sh_flags & SHF_ALLOC)) readRelocations(section);
    }
    sortSymbols();
    for (const Symbol& symbol : object_.symbols)
      if (symbol.isFunction) spend(image().part(symbol.address, symbol.size, "a function"));
    if (!hasMetadata_) failInvalid(Origin::Unknown, "the code object has no metadata note");
    addKernels();
    return std::move(object_);
  }

 private:
  ByteReader spend(ByteReader part) {
    bytesRead_ += part.size();
    if (bytesRead_ > kMostReadsOfEachByte * file_.size())
      failInvalid(Origin::Unknown, "the code object is damaged: its parts overlap many times over");
    return part;
  }

  void readHeader() {
    if (header_.e_ident[EI_CLASS] != ELFCLASS64 || header_.e_ident[EI_DATA] != ELFDATA2LSB ||
        header_.e_machine != EM_AMDGPU || header_.e_ident[EI_OSABI] != kAmdHsaAbi)
      failInvalid(Origin::Unknown, "the ELF file is not an AMDHSA code object");
    if (header_.e_type != ET_DYN)
      failUnsupported(Origin::Unknown, "the code object is not linked: pass it through ld.lld -shared");
    object_.version = header_.e_ident[EI_ABIVERSION] + kVersionOfAbiZero;
    if (object_.version != 5 && object_.version != 6)
      failUnsupported(Origin::Unknown, "code object version {} is not supported, only 5 and 6", object_.version);

    const uint8_t machine = uint8_t(header_.e_flags);
    const auto chip = std::ranges::find(target::chips(), machine, &target::Chip::elfMachine);
    if (chip == target::chips().end())
      failUnsupported(Origin::Unknown, "the code object is for an unsupported GPU (ELF machine {:#x})", machine);
    object_.chip = &*chip;
  }

  void loadSegment(const Elf64_Phdr& segment) {
    const ByteReader contents = spend(file_.part(segment.p_offset, segment.p_filesz, "a segment"));
    if (segment.p_filesz > segment.p_memsz) failInvalid(Origin::Unknown, "a segment is smaller than its contents");
    if (segment.p_vaddr > kLargestImage || segment.p_memsz > kLargestImage - segment.p_vaddr)
      failUnsupported(Origin::Unknown, "the code object's segments span more than {} bytes", kLargestImage);
    object_.loadedBytes = std::max(object_.loadedBytes, segment.p_vaddr + segment.p_memsz);
    if (contents.size() == 0) return;
    const uint64_t end = segment.p_vaddr + contents.size();
    if (end > file_.size() + kMostGapBytes)
      failUnsupported(Origin::Unknown, "the gaps between the code object's segments pass {} bytes", kMostGapBytes);
    object_.image.resize(std::max(object_.image.size(), end));
    std::ranges::copy(contents.bytes(), object_.image.data() + segment.p_vaddr);
  }

  // A byte of metadata may become many, so each is read only once.
  void readNotes(const Elf64_Phdr& segment) {
    const ByteReader notes = file_.part(segment.p_offset, segment.p_filesz, "a note segment");
    noteBytes_ += notes.size();
    if (noteBytes_ > file_.size()) failInvalid(Origin::Unknown, "the code object is damaged: its notes overlap");
    const auto padded = [](uint64_t size) { return (size + 3) & ~uint64_t{3}; };
    for (uint64_t offset = 0; offset < notes.size();) {
      const auto note = notes.read<Elf64_Nhdr>(offset, "a note's header");
      const ByteReader name = notes.part(offset + sizeof note, note.n_namesz, "a note's name");
      offset += sizeof note + padded(note.n_namesz);
      if (note.n_type == kMetadataNote && name.text().starts_with("AMDGPU")) {
        // Linking several objects leaves one note from each.
        Metadata metadata = readMetadata(notes.part(offset, note.n_descsz, "the metadata"));
        for (KernelMetadata& each : metadata.kernels) metadata_.push_back(std::move(each));
        for (std::string& each : metadata.printfFormats) object_.printfFormats.push_back(std::move(each));
        hasMetadata_ = true;
      }
      offset += padded(note.n_descsz);
    }
  }

  Elf64_Shdr sectionAt(uint64_t index) const {
    return file_.part(header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr), "the section table")
        .read<Elf64_Shdr>(index * sizeof(Elf64_Shdr), "a section header");
  }

  ByteReader contentsOf(const Elf64_Shdr& section) const {
    return file_.part(section.sh_offset, section.sh_size, "a section");
  }

  std::string_view nameOf(const Elf64_Sym& symbol, const Elf64_Shdr& table) const {
    return contentsOf(sectionAt(table.sh_link)).string(symbol.st_name, "a symbol's name");
  }

  ByteReader image() const { return ByteReader(object_.image); }

  void readSymbols(const Elf64_Shdr& table) {
    const ByteReader entries = spend(contentsOf(table));
    for (uint64_t offset = 0; offset < entries.size(); offset += sizeof(Elf64_Sym)) {
      const auto symbol = entries.read<Elf64_Sym>(offset, "a symbol");
      const unsigned type = ELF64_ST_TYPE(symbol.st_info);
      if ((type != STT_FUNC && type != STT_OBJECT) || symbol.st_shndx == SHN_UNDEF || symbol.st_shndx >= SHN_LORESERVE)
        continue;
      const std::string_view name = nameOf(symbol, table);
      if (symbol.st_value > object_.loadedBytes || symbol.st_size > object_.loadedBytes - symbol.st_value)
        failInvalid(Origin::Unknown, "the symbol '{}' lies outside the code object's segments", name);
      spend(ByteReader(std::as_bytes(std::span(name))));
      object_.symbols.push_back({std::string(name), symbol.st_value, symbol.st_size, type == STT_FUNC});
    }
  }

  // Exported symbols are in both tables.
  void sortSymbols() {
    std::vector<Symbol>& symbols = object_.symbols;
    const auto key = [](const Symbol& symbol) { return std::tie(symbol.address, symbol.name); };
    std::ranges::sort(symbols, {}, key);
    symbols.erase(std::ranges::unique(symbols, {}, key).begin(), symbols.end());
  }

  void readRelocations(const Elf64_Shdr& section) {
    const ByteReader entries = spend(contentsOf(section));
    for (uint64_t offset = 0; offset < entries.size(); offset += sizeof(Elf64_Rela)) {
      const auto entry = entries.read<Elf64_Rela>(offset, "a relocation");
      const uint32_t number = ELF64_R_TYPE(entry.r_info);
      if (number == 0) continue;
      const auto* type = std::ranges::find(kRelocationTypes, number, &RelocationType::number);
      if (type == std::end(kRelocationTypes))
        failUnsupported(Origin::Unknown, "the code object has a relocation of the unsupported type {}", number);
      image().part(entry.r_offset, type->bytes, "a relocated word");
      const uint64_t target = addressOfSymbol(sectionAt(section.sh_link), ELF64_R_SYM(entry.r_info)) + entry.r_addend;
      object_.relocations.push_back({entry.r_offset, target, type->shift, type->bytes});
    }
  }

  uint64_t addressOfSymbol(const Elf64_Shdr& table, uint64_t index) const {
    if (index == 0) return 0;
    const auto symbol = contentsOf(table).read<Elf64_Sym>(index * sizeof(Elf64_Sym), "a relocation's symbol");
    if (symbol.st_shndx == SHN_UNDEF)
      failUnsupported(Origin::Unknown, "the code object needs the undefined symbol '{}'", nameOf(symbol, table));
    return symbol.st_value;
  }

  void addKernels() {
    std::map<std::string_view, uint64_t> addresses;
    for (const Symbol& symbol : object_.symbols) addresses.emplace(symbol.name, symbol.address);
    for (auto& [kernel, descriptorSymbol] : metadata_) {
      const auto descriptor = addresses.find(descriptorSymbol);
      if (descriptor == addresses.end())
        failInvalid(Origin::Unknown, "kernel '{}' lacks its descriptor '{}'", kernel.name, descriptorSymbol);
      addKernel(std::move(kernel), descriptor->second);
    }
  }

  void addKernel(Kernel kernel, uint64_t descriptorAddress) {
    const auto stored = image().read<StoredDescriptor>(descriptorAddress, "a kernel descriptor");
    kernel.descriptorAddress = descriptorAddress;
    kernel.codeAddress = descriptorAddress + stored.codeOffset;
    kernel.descriptor = {stored.ldsBytes,
                         stored.scratchBytesPerLane,
                         stored.kernargBytes,
                         stored.rsrc1,
                         stored.rsrc2,
                         stored.rsrc3,
                         EnumSet<KernelProperty, uint16_t>::fromBits(stored.properties)};
    image().part(kernel.codeAddress, 4, "a kernel's code");

    if (stored.kernargBytes > kLargestKernarg)
      failUnsupported(Origin::Unknown, "kernel '{}' has over {} bytes of arguments", kernel.name, kLargestKernarg);
    for (const KernelArgument& argument : kernel.arguments) {
      if (uint64_t{argument.offset} + argument.size > stored.kernargBytes)
        failInvalid(Origin::Unknown, "an argument of kernel '{}' lies outside its argument block", kernel.name);
      if (!std::has_single_bit(argument.pointeeAlignment))
        failInvalid(Origin::Unknown, "an argument of kernel '{}' has an alignment that is no power of 2", kernel.name);
    }
    object_.kernels.push_back(std::move(kernel));
  }

  ByteReader file_;
  Elf64_Ehdr header_;
  CodeObject object_;
  std::vector<KernelMetadata> metadata_;
  bool hasMetadata_ = false;
  uint64_t bytesRead_ = 0;
  uint64_t noteBytes_ = 0;
};

}  // namespace

const Kernel* CodeObject::findKernel(std::string_view name) const {
  const auto kernel = std::ranges::find(kernels, name, &Kernel::name);
  return kernel == kernels.end() ? nullptr : &*kernel;
}

std::vector<uint32_t> CodeObject::codeOf(const Symbol& function) const {
  std::vector<uint32_t> words(function.size / 4);
  std::ranges::copy(ByteReader(image).part(function.address, words.size() * 4, "a function").bytes(),
                    reinterpret_cast<std::byte*>(words.data()));
  return words;
}

bool isElf(std::span<const std::byte> file) { return ByteReader(file).text().starts_with(ELFMAG); }

CodeObject readCodeObject(std::span<const std::byte> file) {
  if (!isElf(file)) failInvalid(Origin::Unknown, "the file is not a code object: it lacks the ELF signature");
  return ElfReader(file).read();
}

void relocate(const CodeObject& object, std::span<std::byte> image, uint64_t address) {
  for (const Relocation& relocation : object.relocations) {
    const uint64_t value = (address + relocation.target) >> relocation.shift;
    std::memcpy(image.data() + relocation.place, &value, relocation.bytes);
  }
}

}  // namespace wavecc::object
