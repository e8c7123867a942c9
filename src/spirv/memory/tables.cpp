#include "spirv/memory/tables.h"

#include <algorithm>
#include <cstring>

namespace wavecc::spirv {
namespace {

using ir::Op;
using ir::Value;

uint64_t entryAt(const ir::Builder& builder, uint32_t byte, ir::Type type) {
  uint64_t bits = 0;
  std::memcpy(&bits, &builder.shader().constantData[byte], ir::bytesOf(type));
  return bits;
}

// Where a few entries have only two values between them, as the corners of a square do, a bit chooses.
Value chooseByBit(ir::Builder& builder, const ir::Address& address, ir::Type type, uint32_t lastOffset) {
  const unsigned shift = std::min(builder.bounds(address.offset).trailingZeros(), 31U);
  const uint32_t last = std::min(lastOffset, builder.bounds(address.offset).largest) >> shift;
  if (last >= 32) return {};
  const uint64_t first = entryAt(builder, address.immediate, type);
  uint64_t other = first;
  uint32_t others = 0;
  for (uint32_t index = 1; index <= last; ++index) {
    const uint64_t entry = entryAt(builder, address.immediate + (index << shift), type);
    if (entry == first) continue;
    if (others && entry != other) return {};
    other = entry;
    others |= 1U << index;
  }
  const Value index = builder.emit(Op::UShr, address.offset, builder.word(shift));
  const Value bit = builder.emit(Op::UBitField, builder.word(others), index, builder.word(1));
  const Value isOther = builder.emit(Op::Ne, bit, builder.word(0));
  const Value usual = builder.constant(type, first);
  return builder.emit(Op::Select, isOther, builder.constant(type, other), usual);
}

}  // namespace

Value lookUp(ir::Builder& builder, const ir::Address& address, ir::Type type, uint32_t end) {
  const uint64_t firstEnd = uint64_t{address.immediate} + ir::bytesOf(type);
  if (firstEnd > end) return builder.load(type, address);
  const std::optional<uint64_t> offset = builder.constantOf(address.offset);
  if (offset == 0) return builder.constant(type, entryAt(builder, address.immediate, type));
  if (!offset && builder.effort() == ir::Effort::Simplify)
    if (const Value chosen = chooseByBit(builder, address, type, uint32_t(end - firstEnd))) return chosen;
  return builder.load(type, address);
}

}  // namespace wavecc::spirv
