// Reads the values of an image instruction's address, in the order that isa/image.h gives.
#pragma once

#include "emulator/texture/sampler.h"
#include "isa/image.h"

namespace wavecc::emulator {

class ImageAddress {
 public:
  explicit ImageAddress(const isa::Instruction& instruction);

  // For instructions without a sampler.
  uint32_t level(Wave& wave, uint32_t lane) const;
  TexelPosition position(Wave& wave, uint32_t lane) const;

  SampleRequest request(Wave& wave, uint32_t lane, const Surface& surface, const Sampler& sampler) const;

 private:
  static constexpr unsigned kMostDwords = 12;

  uint32_t dword(Wave& wave, uint32_t lane, unsigned index) const { return wave.lane(registers_[index], lane); }

  // Coordinates and what follows them, which may be packed.
  uint32_t integerAt(Wave& wave, uint32_t lane, unsigned index) const;
  float floatAt(Wave& wave, uint32_t lane, unsigned index) const;

  SampleRequest place(Wave& wave, uint32_t lane, const Surface& surface) const;
  float lodFromQuad(Wave& wave, uint32_t lane, const Surface& surface, const Sampler& sampler) const;

  isa::ImageControl control_;
  isa::ImageParts parts_;
  unsigned axes_;
  unsigned coordinates_;
  unsigned firstCoordinate_;
  std::array<isa::Operand, kMostDwords> registers_ = {};
};

}  // namespace wavecc::emulator
