// A whole program as text that llvm-mc assembles to the same bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "target/chip.h"

namespace wavecc::isa {

// Lets a caller put lines of its own, such as source lines, between instructions.
class Annotator {
 public:
  virtual ~Annotator() = default;
  // Appends whole lines, which come before the instruction at `byteOffset`. A comment starts with ';'.
  virtual void annotate(uint32_t byteOffset, std::string& text) = 0;
};

struct DisassemblyOptions {
  size_t executableWords = SIZE_MAX;  // The words after these are constant data.
  Annotator* annotator = nullptr;
  std::string_view labelPrefix = ".L";  // Programs that share a file need one each.
  bool showWords = false;               // Ends each line with a comment that gives its offset and words.
};

// Words that are no known instruction, or that the assembler would encode otherwise, appear as `.long`.
std::string disassemble(const target::Chip& chip, unsigned waveSize, std::span<const uint32_t> words,
                        const DisassemblyOptions& options = {});

// What to give llvm-mc as -mattr, beside -triple=amdgcn and -mcpu, for that text.
std::string assemblerFeatures(const target::Chip& chip, unsigned waveSize);

}  // namespace wavecc::isa
