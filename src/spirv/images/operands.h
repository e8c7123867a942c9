// The optional operands that end an image instruction.
#pragma once

#include "spirv/memory/access.h"

namespace wavecc::spirv {

struct ImageOperands {
  // The words that hold their ids, or 0. The second gradient follows the first.
  uint32_t bias = 0, lod = 0, gradients = 0, offset = 0, fourOffsets = 0, sample = 0, minLod = 0;
  AccessOptions options;
  std::optional<bool> isSigned;  // Overrides the image's type.
};

// `word` is where their mask would be.
ImageOperands readImageOperands(const Instruction& in, uint32_t word);

}  // namespace wavecc::spirv
