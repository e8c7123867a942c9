// OpenCL's images. One is the address of a wavecc_kernel_image, and its type does not say what its texels hold: each
// instruction's own types do.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

// It takes a call too, which must be one of get_image_channel_order.
void readKernelImage(Context& context, const Instruction& in);
void readConstantSampler(Context& context, const Instruction& in);

}  // namespace wavecc::spirv
