#include "target/register_file.h"

#include "support/diagnostic.h"
#include "target/graphics_registers.h"

namespace wavecc::target {
namespace {

struct Range {
  uint32_t address;
  uint32_t count;
};
// Shader, context, user-configuration, and the configuration that gfx6 has in the place of the last.
constexpr Range kRanges[] = {{0xb000, 1024}, {0x28000, 1024}, {0x30000, 2048}, {0x8800, 128}};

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

void RegisterFile::set(uint32_t name, uint32_t value) { set(RegisterField{addressOn(*chip_, name)}, value); }

void RegisterFile::set(RegisterField field, uint32_t value) {
  if (value > field.bits.largest())
    failUnsupported(Origin::Unknown, "{} is too large for its field of register {:#x}", value, field.address);
  if (field.bits.width == 0) return;
  const uint32_t index = indexOf(field.address);
  values_[index] = (values_[index] & ~field.bits.put(~0U)) | field.bits.put(value);
  isSet_[index] = true;
}

void RegisterFile::setPointer(RegisterField low, RegisterField high, uint64_t pointer) {
  if (pointer % 256 != 0) failInvalid(Origin::Unknown, "register {:#x} takes only multiples of 256", low.address);
  set(low, uint32_t(pointer >> 8));
  set(high, uint8_t(pointer >> 40));
}

bool RegisterFile::has(uint32_t name) const { return isSet_[indexOf(addressOn(*chip_, name))]; }

uint32_t RegisterFile::get(uint32_t name) const { return get(RegisterField{addressOn(*chip_, name)}); }

uint32_t RegisterFile::get(RegisterField field) const {
  if (field.bits.width == 0) return 0;
  const uint32_t index = indexOf(field.address);
  if (!isSet_[index]) failInvalid(Origin::Unknown, "register {:#x} is needed, but has never been set", field.address);
  return field.bits.get(values_[index]);
}

uint64_t RegisterFile::getPointer(RegisterField low, RegisterField high) const {
  return signExtend(uint64_t{get(low)} << 8 | uint64_t{get(high)} << 40, 48);
}

}  // namespace wavecc::target
