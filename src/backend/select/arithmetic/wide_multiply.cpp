// A 64-bit sum with a product of two 32-bit numbers, which is how each lane finds an element of an array.
#include "backend/select/selection.h"

namespace wavecc::backend {
namespace {

using ir::Op;
using ir::Value;

constexpr uint64_t kLargestShift = 30;

struct Product {
  Source a, b;
  bool isSigned;
};

// The halves of a B64 that lowering has joined.
std::span<const Value> halvesOf(const Selection& selection, Value pair) {
  const ir::Instruction* collect = selection.peek(pair, Op::Collect);
  if (!collect || selection.ir.operands(*collect).size() != 2) return {};
  return selection.ir.operands(*collect);
}

bool isSignOf(const Selection& selection, Value sign, Value number) {
  const auto isConstant = [&](Value value, uint64_t bits) { return selection.ir.constantOf(value) == bits; };
  if (const ir::Instruction* shift = selection.peek(sign, Op::SShr))
    return shift->operands[0] == number && isConstant(shift->operands[1], 31);
  // The rules take the sign of a shifted value from the value itself.
  const ir::Instruction* field = selection.peek(sign, Op::SBitField);
  const ir::Instruction* shifted = selection.peek(number, Op::Shl);
  return field && shifted && field->operands[0] == shifted->operands[0] && isConstant(field->operands[2], 1) &&
         isConstant(field->operands[1], 31 - selection.ir.constantOf(shifted->operands[1]).value_or(32));
}

std::optional<Product> asShiftedExtension(const Selection& selection, const ir::Instruction& shift) {
  const uint64_t count = selection.ir.constantOf(shift.operands[1]).value_or(UINT64_MAX);
  const std::span<const Value> halves = halvesOf(selection, shift.operands[0]);
  if (count > kLargestShift || halves.empty()) return std::nullopt;
  const bool isSigned = isSignOf(selection, halves[1], halves[0]);
  if (!isSigned && selection.ir.constantOf(halves[1]) != 0) return std::nullopt;
  return Product{selection.use(halves[0]), constant(1U << count), isSigned};
}

std::optional<Product> asProduct(const Selection& selection, Value value) {
  if (const ir::Instruction* shift = selection.peek(value, Op::Shl)) return asShiftedExtension(selection, *shift);
  const std::span<const Value> halves = halvesOf(selection, value);
  if (halves.empty()) return std::nullopt;
  const bool isSigned = selection[halves[1]].op == Op::SMulHigh;
  const ir::Instruction* low = selection.peek(halves[0], Op::Mul);
  const ir::Instruction* high = selection.peek(halves[1], isSigned ? Op::SMulHigh : Op::UMulHigh);
  if (!low || !high || low->operands != high->operands) return std::nullopt;
  return Product{selection.use(low->operands[0]), selection.use(low->operands[1]), isSigned};
}

}  // namespace

Source selectWideMultiplyAdd(Selection& selection, const ir::Instruction& sum) {
  if (!isa::hasOpcode(selection.function.chip, isa::Opcode::v_mad_u64_u32)) return {};
  for (unsigned side = 0; side < 2; ++side) {
    const Value term = sum.operands[side];
    // A product from before a loop, or from the scalar unit, is cheaper to add than to make again.
    if (!selection.hasSameLanes(term) || !selection.isVgpr(selection.use(term))) continue;
    if (const std::optional<Product> product = asProduct(selection, term))
      return selection.vector(product->isSigned ? isa::Opcode::v_mad_i64_i32 : isa::Opcode::v_mad_u64_u32,
                              {product->a, product->b, selection.use(sum.operands[1 - side])});
  }
  return {};
}

}  // namespace wavecc::backend
