// How the components of a texel lie in VGPRs.
#pragma once

#include "emulator/wave/wave.h"
#include "target/formats/texel.h"

namespace wavecc::emulator {

struct TexelRegisters {
  isa::Operand first = isa::Operand::None;
  uint8_t components = 0;  // A bit for each one that is there. They follow each other without gaps.
  bool is16Bit = false;
  bool startsInHighHalf = false;

  // `format` says whether 16 bits are a float or an integer. Components that are not there read as zero.
  target::Texel read(Wave& wave, uint32_t lane, target::Format format) const;
  void write(Wave& wave, uint32_t lane, target::Format format, const target::Texel& texel) const;
};

}  // namespace wavecc::emulator
