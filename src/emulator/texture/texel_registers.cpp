#include "emulator/texture/texel_registers.h"

namespace wavecc::emulator {
namespace {

using Halves = std::array<uint16_t, 4>;

target::Format formatOfHalves(target::Format format) {
  switch (info(format).type) {
    case target::NumericType::Uint: return target::Format::Rgba16Uint;
    case target::NumericType::Sint: return target::Format::Rgba16Sint;
    default: return target::Format::Rgba16Float;
  }
}

// Calls `visit` with each component that is there, its register, and its part of that register.
template <typename Visit>
void forEachComponent(const TexelRegisters& registers, Wave& wave, uint32_t lane, Visit visit) {
  const uint8_t width = registers.is16Bit ? 16 : 32;
  unsigned bit = registers.startsInHighHalf ? 16 : 0;
  for (unsigned i = 0; i < 4; ++i) {
    if (!(registers.components >> i & 1)) continue;
    visit(i, wave.lane(registers.first + bit / 32, lane), BitField{uint8_t(bit % 32), width});
    bit += width;
  }
}

}  // namespace

target::Texel TexelRegisters::read(Wave& wave, uint32_t lane, target::Format format) const {
  target::Texel texel = {};
  forEachComponent(*this, wave, lane, [&](unsigned i, uint32_t word, BitField part) { texel[i] = part.get(word); });
  if (!is16Bit) return texel;
  const Halves halves = {uint16_t(texel[0]), uint16_t(texel[1]), uint16_t(texel[2]), uint16_t(texel[3])};
  return target::unpackTexel(formatOfHalves(format), std::as_bytes(std::span(halves)).data());
}

void TexelRegisters::write(Wave& wave, uint32_t lane, target::Format format, const target::Texel& texel) const {
  Halves halves = {};
  if (is16Bit) target::packTexel(formatOfHalves(format), texel, std::as_writable_bytes(std::span(halves)).data());
  forEachComponent(*this, wave, lane, [&](unsigned i, uint32_t& word, BitField part) {
    word = (word & ~part.put(~0U)) | part.put(is16Bit ? halves[i] : texel[i]);
  });
}

}  // namespace wavecc::emulator
