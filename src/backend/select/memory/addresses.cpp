#include "backend/select/memory/addresses.h"

#include <utility>

#include "backend/scratch.h"
#include "target/registers.h"

namespace wavecc::backend {
namespace {

using ir::Space;
using target::Erratum;
using target::Feature;

constexpr uint32_t kLargestPairOffset = 255;

}  // namespace

// The hardware adds a scalar offset, and anything in scratch, without wrapping at 32 bits.
bool Addressing::cannotWrap(uint32_t immediate) const {
  return access_.flags.has(ir::Flag::NoWrap) ||
         selection_.ir.bounds[access_.offset()].largest <= UINT32_MAX - immediate;
}

Addressing::Sum Addressing::sumOf(int64_t immediate) const {
  const Source base = selection_.use(access_.base());
  const Source offset = selection_.use(access_.offset());
  if (offset.isConstant()) return {base, {}, immediate + int64_t(offset.bits())};
  return {base, offset, immediate};
}

void Addressing::moveDistanceToBase(Sum& sum, int64_t kept) {
  if (sum.distance != kept) sum.base = add64(selection_, sum.base, Source::constant(uint64_t(sum.distance - kept), 2));
  sum.distance = kept;
}

void Addressing::moveOffsetToBase(Sum& sum) {
  if (!sum.offset) return;
  if (selection_.isVgpr(sum.base)) {
    const Operand low = selection_.vector(isa::Opcode::v_add_co_u32, {sum.base.slice(0), sum.offset});
    const Operand carry = selection_.lastCarry();
    const Operand high = selection_.vector(isa::Opcode::v_add_co_ci_u32, {constant(0), sum.base.slice(1), carry});
    sum.base = selection_.copy(Bank::Vector, std::array<Source, 2>{low, high});
  } else {
    sum.base = add64(selection_, sum.base, selection_.copy(Bank::Scalar, std::array{sum.offset, constant(0)}));
  }
  sum.offset = {};
}

// The low bits of each part are dropped before the parts are added.
Address Addressing::scalarGlobal(isa::OffsetRange range, int64_t immediate) {
  Sum sum = sumOf(immediate);
  if (sum.distance < 0 || sum.distance > INT32_MAX || sum.distance % 4) moveDistanceToBase(sum, 0);
  if (selection_.ir.bounds[access_.offset()].possibleOnes % 4) moveOffsetToBase(sum);

  const auto distance = uint32_t(sum.distance);
  if (!range.contains(distance) || (sum.offset && !chip_.has(Feature::BothScalarOffsets))) {
    if (!sum.offset) return {selection_.inSgprs(sum.base), {}, selection_.inSgprs(constant(distance))};
    if (cannotWrap(distance))
      return {selection_.inSgprs(sum.base), {}, selection_.offsetBy(selection_.inSgprs(sum.offset), distance)};
    moveDistanceToBase(sum, 0);
  }
  return {
      selection_.inSgprs(sum.base), {}, sum.offset ? selection_.inSgprs(sum.offset) : Operand(), int32_t(sum.distance)};
}

Address Addressing::scalarBuffer(isa::OffsetRange range, uint32_t immediate) {
  const Source offset = selection_.use(access_.offset());
  if (offset.isConstant()) {
    const uint32_t total = uint32_t(offset.bits()) + immediate;
    if (range.contains(total) && total % 4 == 0) return {descriptor(), {}, {}, int32_t(total)};
    return {descriptor(), {}, selection_.inSgprs(constant(total))};
  }
  if (chip_.has(Feature::BothScalarOffsets) && range.contains(immediate) && immediate % 4 == 0 && cannotWrap(immediate))
    return {descriptor(), {}, selection_.inSgprs(offset), int32_t(immediate)};
  return {descriptor(), {}, selection_.offsetBy(selection_.inSgprs(offset), immediate)};
}

Address Addressing::buffer(isa::OffsetRange range, uint32_t immediate) {
  const Source offset = selection_.use(access_.offset());
  const bool isConstant = offset.isConstant();
  if (isConstant) immediate += uint32_t(offset.bits());
  uint32_t near = immediate & uint32_t(range.highest);
  const uint32_t far = immediate - near;
  const Operand zero = selection_.asBufferOffset(constant(0));

  if (chip_.has(Erratum::UncheckedScalarOffset)) {
    if (isConstant) return {descriptor(), far ? selection_.inVgprs(constant(far)) : Operand(), zero, int32_t(near)};
    return {descriptor(), selection_.offsetBy(selection_.inVgprs(offset), far), zero, int32_t(near)};
  }
  if (isConstant) return {descriptor(), {}, selection_.asBufferOffset(constant(far)), int32_t(near)};
  if (!selection_.isVgpr(offset)) {
    if (!cannotWrap(immediate)) near = 0;
    return {descriptor(), {}, selection_.offsetBy(selection_.inSgprs(offset), immediate - near), int32_t(near)};
  }
  if (far && cannotWrap(immediate))
    return {descriptor(), offset.operand, selection_.inSgprs(constant(far)), int32_t(near)};
  return {descriptor(), selection_.offsetBy(offset.operand, far), zero, int32_t(near)};
}

Address Addressing::global(isa::OffsetRange range, int64_t immediate) {
  Sum sum = sumOf(immediate);
  if (!range.contains(sum.distance)) moveDistanceToBase(sum, sum.distance & range.highest);
  if (selection_.isVgpr(sum.base)) {
    moveOffsetToBase(sum);
    return {{}, sum.base.operand, {}, int32_t(sum.distance)};
  }
  if (!sum.offset) sum.offset = selection_.loopZero ? selection_.loopZero : constant(0);
  return {selection_.inSgprs(sum.base), selection_.inVgprs(sum.offset), {}, int32_t(sum.distance)};
}

// A buffer without an end starts at a base on which the lanes agree, or else at zero, and each lane adds 64 bits.
Address Addressing::globalAsBuffer(isa::OffsetRange range, int64_t immediate) {
  Sum sum = sumOf(immediate);
  const bool hasScalarOffset = sum.offset && !selection_.isVgpr(sum.offset);
  const int64_t near = sum.distance & range.highest;
  if (sum.distance < 0 || sum.distance > INT32_MAX || hasScalarOffset) moveDistanceToBase(sum, near);
  const Operand scalar = selection_.asBufferOffset(hasScalarOffset ? std::exchange(sum.offset, {})
                                                                   : constant(uint32_t(sum.distance - near)));
  const uint32_t format = target::rawBufferDescriptor(chip_, 0, 0)[3];
  if (!selection_.isVgpr(sum.base))
    return {selection_.endlessBuffer(sum.base, format), sum.offset.operand, scalar, int32_t(near)};
  moveOffsetToBase(sum);
  return {selection_.endlessBuffer(Source::constant(0, 2), format), sum.base.operand, scalar, int32_t(near)};
}

Address Addressing::flat(int64_t immediate) {
  Sum sum = sumOf(immediate);
  moveOffsetToBase(sum);
  moveDistanceToBase(sum, 0);
  return {{}, sum.base.operand};
}

// `largestImmediate` is one less than a power of two.
Address Addressing::shared(uint32_t largestImmediate, uint32_t immediate) {
  const Source offset = selection_.use(access_.offset());
  if (offset.isConstant()) immediate += uint32_t(offset.bits());
  const bool mayFold = !chip_.has(Erratum::NegativeLdsBase) || offset.isConstant() || cannotWrap(immediate);
  const uint32_t near = mayFold ? immediate & largestImmediate : 0;
  const uint32_t far = immediate - near;
  const Source sum = offset.operand.isVirtual() ? selection_.offsetBy(offset.operand, far) : constant(far);
  return {{}, selection_.inVgprs(sum), {}, int32_t(near)};
}

Address Addressing::scratch(uint32_t immediate) {
  const Source offset = selection_.use(access_.offset());
  if (offset.isConstant()) immediate += uint32_t(offset.bits());
  const uint32_t near = offset.isConstant() || cannotWrap(immediate) ? immediate & largestScratchOffset(chip_) : 0;
  const uint32_t far = immediate - near;
  if (!offset.operand.isVirtual())
    return {far ? selection_.inSgprs(constant(scratchBase(chip_, far))) : Operand(), {}, {}, int32_t(near)};
  const Operand sum = selection_.offsetBy(offset.operand, far);
  if (selection_.isVgpr(sum) || hasScratchBuffer(chip_)) return {{}, selection_.inVgprs(sum), {}, int32_t(near)};
  return {sum, {}, {}, int32_t(near)};
}

Address Addressing::ofPair(unsigned byte, unsigned elementBytes) {
  const uint32_t immediate = access_.immediate + byte;
  const uint32_t total = immediate + uint32_t(selection_.ir.constantOf(access_.offset()).value_or(0));
  const bool isLast = total / elementBytes % (kLargestPairOffset + 1) == kLargestPairOffset;
  Address where = shared(total % elementBytes || isLast ? 0 : (kLargestPairOffset + 1) * elementBytes - 1, immediate);
  const int32_t first = where.immediate / int32_t(elementBytes);
  where.immediate = first | (first + 1) << 8;
  return where;
}

Address Addressing::of(isa::Opcode opcode, unsigned byte) {
  const isa::OffsetRange range = isa::offsetRange(chip_, opcode);
  const uint32_t immediate = access_.immediate + byte;
  const int64_t distance = int64_t{int32_t(access_.immediate)} + byte;  // A global address does not wrap at 32 bits.
  const bool isGlobal = access_.space == Space::Global;
  switch (isa::info(opcode).encoding) {
    case isa::Encoding::Smem: return isGlobal ? scalarGlobal(range, distance) : scalarBuffer(range, immediate);
    case isa::Encoding::Mubuf: return isGlobal ? globalAsBuffer(range, distance) : buffer(range, immediate);
    case isa::Encoding::Global: return global(range, distance);
    case isa::Encoding::Flat: return flat(distance);
    case isa::Encoding::Scratch: return scratch(immediate);
    default: return shared(uint32_t(range.highest), immediate);
  }
}

}  // namespace wavecc::backend
