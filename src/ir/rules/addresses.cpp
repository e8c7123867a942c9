#include "ir/rules/addresses.h"

#include <algorithm>

#include "ir/rules/lane_offsets.h"

namespace wavecc::ir::rules {
namespace {

// A value as `rest + constant`. A constant has no rest.
struct Sum {
  Value rest;
  uint64_t constant = 0;
};

Sum splitSum(const Builder& builder, Value value) {
  const Instruction& source = builder[value];
  if (source.op == Op::Const) return {{}, source.constant()};
  if ((source.op != Op::Add && source.op != Op::Or) || builder[source.operands[1]].op != Op::Const) return {value};
  const Sum sum = {source.operands[0], builder[source.operands[1]].constant()};
  const bool disjoint = source.type == Type::B32 && (builder.bounds(sum.rest).possibleOnes & sum.constant) == 0;
  return source.op == Op::Add || disjoint ? sum : Sum{value};
}

bool canWrap(const Builder& builder, Value offset, uint64_t addend) {
  return offset && builder.bounds(offset).largest + addend > UINT32_MAX;
}

void setOffset(Builder& builder, Instruction& access, Value offset) {
  access.operands[1] = offset ? offset : builder.word(0);
}

// The B32 that a B64 is the zero extension of, or none.
Value narrowed(const Builder& builder, Value wide) {
  const Instruction& source = builder[wide];
  if (source.op != Op::ZeroExtend && source.op != Op::Collect) return {};
  const std::span<const Value> parts = builder.function().operands(source);
  const bool extends = source.op == Op::ZeroExtend || (parts.size() == 2 && builder.constantOf(parts[1]) == 0);
  return extends && builder.typeOf(parts[0]) == Type::B32 ? parts[0] : Value();
}

void simplifyGlobal(Builder& builder, Instruction& access) {
  const auto absorb = [&](uint64_t constant) {
    const auto total = int64_t(constant + uint64_t(int64_t{int32_t(access.immediate)}));
    // The offset of each piece that the access may be split into must fit too.
    const bool fits = total >= INT32_MIN && total <= INT32_MAX - int32_t(bytesOf(Type::B512));
    if (fits) access.immediate = uint32_t(total);
    return fits;
  };
  if (builder.shader().stage == Stage::Kernel && builder.constantOf(access.offset()) == 0)
    if (const auto [base, offset] = splitLaneOffset(builder, access.base()); offset)
      access.operands = {base, offset, access.data()};
  if (const Sum sum = splitSum(builder, access.base()); sum.rest && absorb(sum.constant)) access.operands[0] = sum.rest;

  const Instruction base = builder[access.base()];
  if (const auto constant = builder.constantOf(access.offset()); constant && base.op == Op::Add) {
    for (unsigned i = 0; i < 2; ++i) {
      const Value offset = narrowed(builder, base.operands[i]);
      if (!offset || !absorb(*constant)) continue;
      access.operands = {base.operands[1 - i], offset, access.data()};
      break;
    }
  }
  const Sum sum = splitSum(builder, access.offset());
  if (sum.constant && !canWrap(builder, sum.rest, sum.constant) && absorb(sum.constant))
    setOffset(builder, access, sum.rest);
  access.flags -= Flag::NoWrap;
}

// What the start of each space is known to be aligned to. A Vulkan buffer may start at any multiple of four.
uint32_t baseAlignment(const Builder& builder, const Instruction& access) {
  if (access.space != Space::Local) return access.space == Space::Shared ? 16 : 4;
  return builder.shader().locals[uint32_t(builder[access.base()].constant())].alignment;
}

}  // namespace

void simplifyAddress(Builder& builder, Instruction& access) {
  if (access.space == Space::Generic) return;
  if (access.space == Space::Global) {
    simplifyGlobal(builder, access);
    return;
  }

  // A negative immediate would only have to be added back.
  const Sum sum = splitSum(builder, access.offset());
  if (sum.constant && int32_t(access.immediate + sum.constant) >= 0) {
    if (canWrap(builder, sum.rest, sum.constant)) access.flags -= Flag::NoWrap;
    access.immediate += uint32_t(sum.constant);
    setOffset(builder, access, sum.rest);
  }
  if (!canWrap(builder, access.offset(), access.immediate)) access.flags |= Flag::NoWrap;

  const uint32_t ones =
      builder.bounds(access.offset()).possibleOnes | access.immediate | baseAlignment(builder, access);
  access.alignmentLog2 = std::max<unsigned>(access.alignmentLog2, std::countr_zero(ones)) & 0xf;
}

}  // namespace wavecc::ir::rules
