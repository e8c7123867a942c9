// LLVM's assembler, as an outside authority on encodings and a way to write test programs.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "target/chip.h"

namespace wavecc::harness {

// The words of the .text section that llvm-mc-22 makes of `text`. If it objects, throws with its messages.
std::vector<uint32_t> assemble(const target::Chip& chip, unsigned waveSize, std::string_view text);

}  // namespace wavecc::harness
