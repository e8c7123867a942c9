#include "ir/folding/regroup.h"

#include <algorithm>

#include "ir/builder.h"

namespace wavecc::ir {
namespace {

constexpr unsigned kMostParts = bytesOf(Type::B512);

Value extractFromParts(Builder& builder, const Instruction& extract, std::span<const Value> parts) {
  const uint32_t begin = extract.immediate;
  const uint32_t end = begin + bytesOf(extract.type);
  std::array<Value, kMostParts> pieces;
  unsigned count = 0;
  uint32_t partBegin = 0;
  for (const Value part : parts) {
    const uint32_t partEnd = partBegin + bytesOf(builder.typeOf(part));
    const uint32_t first = std::max(begin, partBegin);
    const uint32_t last = std::min(end, partEnd);
    if (first < last) {
      const Type type = typeOfBits(8 * (last - first));
      if (type == Type::Void) return {};
      pieces[count++] = builder.extract(type, part, first - partBegin);
    }
    partBegin = partEnd;
  }
  return builder.collect({pieces.data(), count});
}

Value collectConstants(Builder& builder, Type type, std::span<const Value> parts) {
  uint64_t bits = 0;
  unsigned shift = 0;
  for (const Value part : parts) {
    if (builder[part].op == Op::Const) {
      bits |= builder[part].constant() << shift;
    } else if (builder[part].op != Op::Undef) {
      return {};
    }
    shift += bitsOf(builder.typeOf(part));
  }
  return builder.constant(type, bits);
}

// Parts that were neighbours in one value are a run of that value.
Value collectNeighbours(Builder& builder, Type type, std::span<const Value> parts) {
  const Instruction first = builder[parts[0]];
  if (first.immediate % std::min(bytesOf(type), 4U)) return {};
  uint32_t offset = first.immediate;
  for (const Value part : parts) {
    const Instruction& piece = builder[part];
    if (piece.op != Op::Extract || piece.operands[0] != first.operands[0] || piece.immediate != offset) return {};
    offset += bytesOf(piece.type);
  }
  return builder.extract(type, first.operands[0], first.immediate);
}

}  // namespace

Value foldExtract(Builder& builder, const Instruction& extract) {
  const Instruction& whole = builder[extract.operands[0]];
  if (whole.type == extract.type) return extract.operands[0];
  switch (whole.op) {
    case Op::Undef: return builder.undefined(extract.type);
    case Op::Extract: return builder.extract(extract.type, whole.operands[0], whole.immediate + extract.immediate);
    case Op::Collect: return extractFromParts(builder, extract, builder.function().operands(whole));
    default: return {};
  }
}

Value foldCollect(Builder& builder, const Instruction& collect) {
  const std::span<const Value> parts = builder.function().operands(collect);
  switch (builder[parts[0]].op) {
    case Op::Undef:
      if (std::ranges::all_of(parts, [&](Value part) { return builder[part].op == Op::Undef; }))
        return builder.undefined(collect.type);
      [[fallthrough]];
    case Op::Const: return collect.type <= Type::B64 ? collectConstants(builder, collect.type, parts) : Value();
    case Op::Extract: return collectNeighbours(builder, collect.type, parts);
    default: return {};
  }
}

}  // namespace wavecc::ir
