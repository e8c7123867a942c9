// Packed 16-bit maths. An instruction takes each half of a source from either half of one register, and can negate it.
#include <algorithm>

#include "backend/select/selection.h"
#include "ir/pairwise.h"
#include "isa/constants.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;
using ir::Op;
using ir::Value;

struct PairwiseRow {
  Op op;
  isa::Opcode opcode;
  Op product = Op::Nop;       // That it can absorb,
  isa::Opcode fused = Count;  // and with what.
};

// clang-format off
constexpr PairwiseRow kRows[] = {
    {Op::FAdd, v_pk_add_f16,      Op::FMul, v_pk_fma_f16},
    {Op::FMul, v_pk_mul_f16},
    {Op::Fma,  v_pk_fma_f16},
    {Op::FMin, v_pk_min_f16},
    {Op::FMax, v_pk_max_f16},
    {Op::Add,  v_pk_add_u16,      Op::Mul,  v_pk_mad_u16},
    {Op::Sub,  v_pk_sub_u16},
    {Op::Mul,  v_pk_mul_lo_u16},
    {Op::Shl,  v_pk_lshlrev_b16},
    {Op::UShr, v_pk_lshrrev_b16},
    {Op::SShr, v_pk_ashrrev_i16},
    {Op::UMin, v_pk_min_u16},
    {Op::UMax, v_pk_max_u16},
    {Op::SMin, v_pk_min_i16},
    {Op::SMax, v_pk_max_i16},
};
// clang-format on

// Bit 0 of each mask is for the low result, and bit 1 for the high one.
struct PackedSource {
  Source dword;
  unsigned takesHigh = 0b10;
  unsigned negates = 0;
  Value maker;  // Of `dword`, if its halves are in order and have no other use.
};

PackedSource constantSource(Source both, bool isFloat) {
  const auto low = uint16_t(both.bits());
  const auto code = isa::inlineConstant(low, isFloat ? isa::OperandType::F16 : isa::OperandType::B16);
  // Chips agree only on the low half of an inline constant.
  if (code && low == both.bits() >> 16 && (isFloat || isa::isInlineInteger(*code))) return {Operand::fixed(*code), 0};
  return {both};
}

PackedSource packedSource(Selection& selection, Value value, bool isFloat) {
  const Source plain = selection.use(value);
  if (plain.isConstant()) return constantSource(plain, isFloat);
  const ir::Instruction* collect = selection.peek(value, Op::Collect);
  const auto& uses = selection.ir.useCounts;
  if (!collect) return {.dword = plain, .maker = uses[value] == 1 ? value : Value()};

  std::array<Value, 2> halves;
  unsigned negates = 0;
  for (unsigned i = 0; i < halves.size(); ++i) {
    halves[i] = selection.ir.operands(*collect)[i];
    const ir::Instruction* negation = isFloat ? selection.peek(halves[i], Op::FNeg) : nullptr;
    if (negation) halves[i] = negation->operands[0];
    negates |= unsigned{negation != nullptr} << i;
  }
  const Selection::Field low = selection.fieldOf(halves[0]);
  const Selection::Field high = selection.fieldOf(halves[1]);
  if (!low.dword.operand.sameAs(high.dword.operand)) return {plain};
  PackedSource source = {low.dword, low.byte / 2 | high.byte, negates};
  const ir::Instruction* part = selection.peek(halves[0], Op::Extract);
  if (part && source.takesHigh == 0b10 && uses[value] == 1 && uses[halves[0]] == 1 && uses[halves[1]] == 1 &&
      uses[part->operands[0]] == 2)
    source.maker = part->operands[0];
  return source;
}

Source emitPacked(Selection& selection, isa::Opcode opcode, std::span<const PackedSource> sources) {
  isa::Modifiers modifiers;
  for (unsigned i = 0; i < sources.size(); ++i) {
    modifiers.opsel = modifiers.opsel | (sources[i].takesHigh & 1) << i;
    modifiers.opselHigh = modifiers.opselHigh | (sources[i].takesHigh >> 1) << i;
    modifiers.negate = modifiers.negate | (sources[i].negates & 1) << i;
    modifiers.absolute = modifiers.absolute | (sources[i].negates >> 1) << i;
  }
  if (sources.size() == 2) return selection.vector(opcode, {sources[0].dword, sources[1].dword}, modifiers);
  return selection.vector(opcode, {sources[0].dword, sources[1].dword, sources[2].dword}, modifiers);
}

// The product that a sum can take in from this source, or null.
const ir::Instruction* productBehind(const Selection& selection, const PackedSource& source, Op product) {
  const ir::Instruction* maker = source.maker ? selection.peek(source.maker, Op::Pairwise) : nullptr;
  if (!maker || !selection.hasSameLanes(source.maker)) return nullptr;
  return ir::halfOperationOf(*maker) == product && !maker->flags.has(ir::Flag::Exact) ? maker : nullptr;
}

}  // namespace

Source selectPairwise(Selection& selection, const ir::Instruction& instruction) {
  const Op op = ir::halfOperationOf(instruction);
  const PairwiseRow& row = *std::ranges::find(kRows, op, &PairwiseRow::op);
  const auto sourceOf = [&](Value value) { return packedSource(selection, value, ir::isFloatOp(op)); };
  const unsigned count = ir::info(op).operandCount;
  std::array<PackedSource, 3> sources;
  for (unsigned i = 0; i < count; ++i) sources[i] = sourceOf(instruction.operands[i]);
  if (op >= Op::Shl && op <= Op::SShr) std::swap(sources[0], sources[1]);

  for (unsigned side = 0; side < 2 && row.fused != Count && !instruction.flags.has(ir::Flag::Exact); ++side) {
    const ir::Instruction* product = productBehind(selection, sources[side], row.product);
    if (!product) continue;
    PackedSource first = sourceOf(product->operands[0]);
    first.negates ^= sources[side].negates;
    return emitPacked(selection, row.fused, std::array{first, sourceOf(product->operands[1]), sources[1 - side]});
  }
  return emitPacked(selection, row.opcode, std::span(sources).first(count));
}

}  // namespace wavecc::backend
