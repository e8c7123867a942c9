// The parts of LLVM's relocatable ELF file that make a program.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace wavecc::llvm {

struct ObjectFile {
  // A literal that takes one half of a symbol's value.
  struct Relocation {
    std::string_view symbol;
    uint32_t word;
    bool isHigh;
  };
  struct Setting {
    uint32_t address;  // Of a register, or a small number for a statistic.
    uint32_t value;
  };

  explicit ObjectFile(std::string_view file);

  std::vector<uint32_t> code;
  std::vector<Relocation> relocations;
  std::vector<Setting> settings;  // RSRC1 is first.
};

}  // namespace wavecc::llvm
