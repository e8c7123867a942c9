// The registers that say where colour, depth and stencil go: CB_COLORn_* and those of the depth block. A target is
// described as a sampled image is, and lies in memory as image_layout.h says. Before gfx9 these registers
// describe tiles, which that layout lacks, so those chips are given gfx9's.
#pragma once

#include <cstdint>
#include <optional>

#include "target/image_descriptors.h"
#include "target/register_file.h"

namespace wavecc::target {

// The view's first level is drawn to. The layers of a 3D image are its slices.
using RenderTarget = std::optional<ImageDescription>;

// Depth is R16Unorm or R32Float, and stencil R8Uint. If there are both, only their addresses and formats differ.
struct DepthStencilTarget {
  RenderTarget depth;
  RenderTarget stencil;
};

// The swizzle is the format's own, such as that of BGRA. Throws an Error for what the hardware cannot draw to.
void setColourTarget(RegisterFile& registers, uint32_t index, const RenderTarget& target);
void setDepthStencilTarget(RegisterFile& registers, const DepthStencilTarget& target);

// These throw an Error for values that no description stands for.
RenderTarget describeColourTarget(const RegisterFile& registers, uint32_t index);
DepthStencilTarget describeDepthStencilTarget(const RegisterFile& registers);

}  // namespace wavecc::target
