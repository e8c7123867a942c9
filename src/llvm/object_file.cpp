#include "llvm/object_file.h"

#include <elf.h>

#include <cstring>

#include "llvm/symbols.h"
#include "support/diagnostic.h"

namespace wavecc::llvm {
namespace {

constexpr uint32_t kAbsoluteLow = 1, kAbsoluteHigh = 2;  // R_AMDGPU_ABS32_LO and _HI.

template <typename Record>
std::vector<Record> recordsIn(std::string_view bytes) {
  std::vector<Record> records(bytes.size() / sizeof(Record));
  bytes.copy(reinterpret_cast<char*>(records.data()), records.size() * sizeof(Record));
  return records;
}

std::string_view nameAt(std::string_view table, size_t offset) {
  const std::string_view rest = table.substr(offset);
  return rest.substr(0, rest.find('\0'));
}

}  // namespace

ObjectFile::ObjectFile(std::string_view file) {
  const Elf64_Ehdr header = recordsIn<Elf64_Ehdr>(file.substr(0, sizeof(Elf64_Ehdr))).at(0);
  const auto sections = recordsIn<Elf64_Shdr>(file.substr(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)));
  const auto contentsOf = [&](const Elf64_Shdr& section) { return file.substr(section.sh_offset, section.sh_size); };
  // LLVM keeps the names of sections and of symbols in one table.
  const std::string_view names = contentsOf(sections.at(header.e_shstrndx));
  const auto contents = [&](std::string_view name) {
    for (const Elf64_Shdr& section : sections)
      if (nameAt(names, section.sh_name) == name) return contentsOf(section);
    return std::string_view();
  };

  const auto symbols = recordsIn<Elf64_Sym>(contents(".symtab"));
  for (const Elf64_Sym& symbol : symbols)
    if (nameAt(names, symbol.st_name) == kFunctionSymbol)
      code = recordsIn<uint32_t>(contents(".text").substr(0, symbol.st_size));
  settings = recordsIn<Setting>(contents(".AMDGPU.config"));
  if (settings.empty() || !contents(".rela.text").empty())
    failInternal(Origin::Unknown, "LLVM's object file has an unknown form");

  for (const Elf64_Rel& each : recordsIn<Elf64_Rel>(contents(".rel.text"))) {
    const auto type = uint32_t(ELF64_R_TYPE(each.r_info));
    const Relocation relocation{nameAt(names, symbols.at(ELF64_R_SYM(each.r_info)).st_name),
                                uint32_t(each.r_offset / 4), type == kAbsoluteHigh};
    const bool isOurs = relocation.symbol == kConstantsSymbol || relocation.symbol.starts_with(kVariablePrefix);
    if (!isOurs || (type != kAbsoluteLow && type != kAbsoluteHigh) || code.at(relocation.word) != 0)
      failUnsupported(Origin::Unknown, "LLVM's code needs a relocation of type {} for '{}'", type, relocation.symbol);
    relocations.push_back(relocation);
  }
}

}  // namespace wavecc::llvm
