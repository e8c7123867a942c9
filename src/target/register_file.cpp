#include "target/register_file.h"

#include "support/bits.h"
#include "support/diagnostic.h"

namespace wavecc::target {
namespace {

struct Range {
  uint32_t address;
  uint32_t count;
};
constexpr Range kRanges[] = {{0xb000, 1024}, {0x28000, 1024}, {0x30000, 2048}};

}  // namespace

uint32_t RegisterFile::indexOf(uint32_t address) {
  uint32_t first = 0;
  for (const Range range : kRanges) {
    if (const uint32_t index = (address - range.address) / 4; index < range.count && address % 4 == 0)
      return first + index;
    first += range.count;
  }
  failInvalid(Origin::Unknown, "there is no graphics register at {:#x}", address);
}

void RegisterFile::set(uint32_t address, uint32_t value) {
  const uint32_t index = indexOf(address);
  values_[index] = value;
  isSet_[index] = true;
}

void RegisterFile::setPointer(uint32_t low, uint32_t high, uint64_t pointer) {
  if (pointer % 256 != 0) failInvalid(Origin::Unknown, "register {:#x} takes only multiples of 256", low);
  set(low, uint32_t(pointer >> 8));
  set(high, uint8_t(pointer >> 40));
}

bool RegisterFile::has(uint32_t address) const { return isSet_[indexOf(address)]; }

uint32_t RegisterFile::get(uint32_t address) const {
  const uint32_t index = indexOf(address);
  if (!isSet_[index]) failInvalid(Origin::Unknown, "register {:#x} is needed, but has never been set", address);
  return values_[index];
}

uint64_t RegisterFile::getPointer(uint32_t low, uint32_t high) const {
  return signExtend(uint64_t{get(low)} << 8 | uint64_t{get(high)} << 40, 48);
}

}  // namespace wavecc::target
