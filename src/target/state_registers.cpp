#include "target/state_registers.h"

#include "target/graphics_registers.h"

namespace wavecc::target {
namespace {

constexpr BitField kScissorX{0, 15}, kScissorY{16, 15};

RegisterField factorRingHigh(const Chip& chip) {
  return {addressOn(chip, kVgtTfMemoryBaseHi), {0, uint8_t(chip.has(Feature::MergedStages) ? 8 : 0)}};
}

}  // namespace

void setFactorRing(RegisterFile& registers, uint64_t address) {
  registers.setPointer({addressOn(registers.chip(), kVgtTfMemoryBase)}, factorRingHigh(registers.chip()), address);
}

uint64_t factorRing(const RegisterFile& registers) {
  return registers.getPointer({addressOn(registers.chip(), kVgtTfMemoryBase)}, factorRingHigh(registers.chip()));
}

// On gfx12 the second corner is inside, so a scissor that ends at zero must become another empty one.
void scissor::set(RegisterFile& registers, uint32_t name, Rectangle rectangle) {
  if (rectangle.right == 0 || rectangle.bottom == 0) rectangle = {1, 1, 1, 1};
  const uint32_t inward = hasRegroupedState(registers.chip());
  registers.set(name, kScissorX.put(rectangle.left) | kScissorY.put(rectangle.top));
  registers.set(name + 4, kScissorX.put(rectangle.right - inward) | kScissorY.put(rectangle.bottom - inward));
}

scissor::Rectangle scissor::get(const RegisterFile& registers, uint32_t name) {
  const uint32_t first = registers.get(name), last = registers.get(name + 4);
  const uint32_t outward = hasRegroupedState(registers.chip());
  return {kScissorX.get(first), kScissorY.get(first), kScissorX.get(last) + outward, kScissorY.get(last) + outward};
}

}  // namespace wavecc::target
