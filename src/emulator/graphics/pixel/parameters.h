// Turns the parameters that three vertices export into what a pixel shader interpolates, as SPI_PS_INPUT_CNTL says.
#pragma once

#include "emulator/graphics/pixel/quad.h"

namespace wavecc::emulator {

class ParameterMap {
 public:
  explicit ParameterMap(const target::RegisterFile& registers);

  void fill(const RasterPrimitive& primitive, Setup& setup) const;

 private:
  ParameterVertices spriteCoordinate(uint32_t channel) const;

  uint32_t interpolation_;  // SPI_INTERP_CONTROL_0.
  std::vector<uint32_t> controls_;
};

}  // namespace wavecc::emulator
