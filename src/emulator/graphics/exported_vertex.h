// A vertex as the geometry stage hands it to the rasteriser.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace wavecc::emulator {

using Dwords4 = std::array<uint32_t, 4>;

struct ExportedVertex {
  std::array<Dwords4, 4> positions;     // PA_CL_VS_OUT_CNTL says what those after the first mean.
  std::span<const Dwords4> parameters;  // One that the shader has left out is kUnwritten throughout.
};

}  // namespace wavecc::emulator
