// Integer arithmetic, on the scalar unit and on the vector unit.
#include "backend/select/selection.h"
#include "isa/constants.h"

namespace wavecc::backend {

using enum isa::Opcode;
using ir::Op;
using ir::Type;
using ir::Value;

namespace {

struct IntegerRow {
  Op op;
  isa::Opcode scalar, vector;
  isa::Opcode scalar64 = Count, vector64 = Count;
};

// clang-format off
constexpr IntegerRow kRows[] = {
    {Op::And,           s_and_b32,       v_and_b32},
    {Op::Or,            s_or_b32,        v_or_b32},
    {Op::Xor,           s_xor_b32,       v_xor_b32},
    {Op::Not,           s_not_b32,       v_not_b32},
    {Op::Shl,           s_lshl_b32,      v_lshlrev_b32, s_lshl_b64, v_lshlrev_b64},
    {Op::UShr,          s_lshr_b32,      v_lshrrev_b32, s_lshr_b64, v_lshrrev_b64},
    {Op::SShr,          s_ashr_i32,      v_ashrrev_i32, s_ashr_i64, v_ashrrev_i64},
    {Op::UBitField,     s_bfe_u32,       v_bfe_u32},
    {Op::SBitField,     s_bfe_i32,       v_bfe_i32},
    {Op::BitSelect,     Count,           v_bfi_b32},
    {Op::BitReverse,    s_brev_b32,      v_bfrev_b32},
    {Op::PopCount,      s_bcnt1_i32_b32, v_bcnt_u32_b32},
    {Op::TrailingZeros, s_ctz_i32_b32,   v_ctz_i32_b32},
    {Op::LeadingZeros,  s_clz_i32_u32,   v_clz_i32_u32},
    {Op::Add,           s_add_u32,       v_add_nc_u32},
    {Op::Sub,           s_sub_u32,       v_sub_nc_u32},
    {Op::Mul,           s_mul_i32,       v_mul_lo_u32},
    {Op::UMulHigh,      s_mul_hi_u32,    v_mul_hi_u32},
    {Op::SMulHigh,      s_mul_hi_i32,    v_mul_hi_i32},
    {Op::UMin,          s_min_u32,       v_min_u32},
    {Op::UMax,          s_max_u32,       v_max_u32},
    {Op::SMin,          s_min_i32,       v_min_i32},
    {Op::SMax,          s_max_i32,       v_max_i32},
    {Op::SAbs,          s_abs_i32,       v_max_i32},
    {Op::UAddSat,       Count,           v_add_nc_u32},
    {Op::SAddSat,       Count,           v_add_nc_i32},
    {Op::UDot4,         Count,           v_dot4_u32_u8},
    {Op::SDot4,         Count,           v_dot4_i32_i8},
    {Op::SUDot4,        Count,           v_dot4_i32_iu8},
    {Op::UDot2,         Count,           v_dot2_u32_u16},
    {Op::SDot2,         Count,           v_dot2_i32_i16},
};

// outer(inner(a, b), c) as one instruction.
struct Fusion {
  Op outer, inner;
  isa::Opcode opcode;
};

constexpr Fusion kFusions[] = {
    {Op::Add,  Op::Shl,  v_lshl_add_u32},
    {Op::Add,  Op::Add,  v_add3_u32},
    {Op::Add,  Op::Xor,  v_xad_u32},
    {Op::Shl,  Op::Add,  v_add_lshl_u32},
    {Op::Or,   Op::Shl,  v_lshl_or_b32},
    {Op::Or,   Op::And,  v_and_or_b32},
    {Op::Or,   Op::Or,   v_or3_b32},
    {Op::Xor,  Op::Xor,  v_xor3_b32},
    {Op::UMin, Op::UMin, v_min3_u32},
    {Op::UMax, Op::UMax, v_max3_u32},
    {Op::SMin, Op::SMin, v_min3_i32},
    {Op::SMax, Op::SMax, v_max3_i32},
    {Op::UMin, Op::UMax, v_maxmin_u32},
    {Op::UMax, Op::UMin, v_minmax_u32},
    {Op::SMin, Op::SMax, v_maxmin_i32},
    {Op::SMax, Op::SMin, v_minmax_i32},
};
// clang-format on

constexpr isa::Opcode kShiftAndAdd[] = {s_lshl1_add_u32, s_lshl2_add_u32, s_lshl3_add_u32, s_lshl4_add_u32};

constexpr auto kRowOfOp = [] {
  std::array<IntegerRow, ir::kOpCount> rows;
  rows.fill({Op::Nop, Count, Count});
  for (const IntegerRow& row : kRows) rows[unsigned(row.op)] = row;
  return rows;
}();

constexpr uint32_t kLargest24Bits = (1U << 24) - 1;

bool isShift(Op op) { return op >= Op::Shl && op <= Op::SShr; }

bool fitsSigned24Bits(const Selection& selection, Value value) {
  const ir::Instruction& instruction = selection[value];
  switch (instruction.op) {
    case Op::Const: return uint32_t(instruction.constant()) + (1U << 23) <= kLargest24Bits;
    case Op::SignExtend: return true;
    case Op::SBitField: return selection.ir.constantOf(instruction.operands[2]).value_or(31) % 32 <= 24;
    case Op::SShr: return selection.ir.constantOf(instruction.operands[1]).value_or(0) % 32 >= 8;
    default: return selection.ir.bounds[value].largest <= kLargest24Bits / 2;
  }
}

// The 24-bit multiplies are four times as fast as the full one, and can add too.
isa::Opcode shortMultiply(const Selection& selection, const ir::Instruction& product, bool adds) {
  const Value a = product.operands[0];
  const Value b = product.operands[1];
  if (selection.ir.bounds[a].largest <= kLargest24Bits && selection.ir.bounds[b].largest <= kLargest24Bits)
    return adds ? v_mad_u32_u24 : v_mul_u32_u24;
  if (fitsSigned24Bits(selection, a) && fitsSigned24Bits(selection, b)) return adds ? v_mad_i32_i24 : v_mul_i32_i24;
  return Count;
}

// The instruction that does `outer` and the operation `inner` together, or Count.
isa::Opcode fusedOpcode(const Selection& selection, Op outer, const ir::Instruction& inner) {
  if (outer == Op::Add && inner.op == Op::Mul) return shortMultiply(selection, inner, true);
  for (const Fusion& fusion : kFusions)
    if (fusion.outer == outer && fusion.inner == inner.op && isa::hasOpcode(selection.function.chip, fusion.opcode))
      return fusion.opcode;
  return Count;
}

Source selectFused(Selection& selection, const ir::Instruction& outer) {
  const unsigned sides = has(outer.op, ir::Trait::Commutative) ? 2 : 1;
  for (unsigned side = sides; side-- > 0;) {
    const Value value = outer.operands[side];
    const ir::Instruction* inner = selection.absorb(value, selection[value].op);
    if (!inner) continue;
    const Source other = selection.use(outer.operands[1 - side]);
    if (const isa::Opcode opcode = fusedOpcode(selection, outer.op, *inner); opcode != Count)
      return selection.vector(opcode, {selection.use(inner->operands[0]), selection.use(inner->operands[1]), other});
    if (outer.op == Op::Add && inner->op == Op::PopCount)
      return selection.vector(v_bcnt_u32_b32, {selection.use(inner->operands[0]), other});
    if (outer.op == Op::And && inner->op == Op::Not)
      return selection.vector(v_bfi_b32, {selection.use(inner->operands[0]), constant(0), other});
  }
  return {};
}

Source selectScalarFused(Selection& selection, const ir::Instruction& outer) {
  for (unsigned side = 0; side < 2; ++side) {
    const ir::Instruction& inner = selection[outer.operands[side]];
    if (!selection.isOnlyUsedHere(outer.operands[side])) continue;
    const Source other = selection.use(outer.operands[1 - side]);
    if (outer.op == Op::Add && inner.op == Op::Shl) {
      const uint64_t count = selection.ir.constantOf(inner.operands[1]).value_or(0);
      if (count >= 1 && count <= 4 && isa::hasOpcode(selection.function.chip, s_lshl1_add_u32))
        return selection.scalar(kShiftAndAdd[count - 1], {selection.use(inner.operands[0]), other});
    } else if (outer.op != Op::Add && inner.op == Op::Not) {
      return selection.scalar(outer.op == Op::And ? s_and_not1_b32 : s_or_not1_b32,
                              {other, selection.use(inner.operands[0])});
    }
  }
  return {};
}

Source selectDot(Selection& selection, const ir::Instruction& dot, isa::Opcode opcode) {
  isa::Modifiers modifiers;
  modifiers.opselHigh = 0b111;
  modifiers.clamp = dot.flags.has(ir::Flag::Saturate);
  if (dot.op == Op::SUDot4 || (dot.op == Op::SDot4 && !isa::hasOpcode(selection.function.chip, opcode))) {
    // In this opcode the negate bits say which sources are signed.
    opcode = v_dot4_i32_iu8;
    modifiers.negate = dot.op == Op::SDot4 ? 0b11 : 0b01;
  }
  const auto& [a, b, sum] = dot.operands;
  return selection.vector(opcode, {selection.use(a), selection.use(b), selection.use(sum)}, modifiers);
}

}  // namespace

isa::Opcode binaryVectorOpcode(Op op, Type type) {
  if (op >= Op::FAdd) return floatOpcode(op, type);
  return type == Type::B32 ? kRowOfOp[unsigned(op)].vector : Count;
}

Source add64(Selection& selection, Source a, Source b, bool subtracts) {
  std::array<Source, 2> halves;
  if (selection.isVgpr(a) || selection.isVgpr(b)) {
    halves[0] = selection.vector(subtracts ? v_sub_co_u32 : v_add_co_u32, {a.slice(0), b.slice(0)});
    const Operand carry = selection.lastCarry();
    halves[1] = selection.vector(subtracts ? v_sub_co_ci_u32 : v_add_co_ci_u32, {a.slice(1), b.slice(1), carry});
    return selection.copy(Bank::Vector, halves);
  }
  // A wide constant would need a pair of SGPRs first.
  const auto isAtHand = [](Source term) { return !term.isConstant() || term.bits() <= isa::kLargestInlineInteger; };
  if (isa::hasOpcode(selection.function.chip, s_add_nc_u64) && isAtHand(a) && isAtHand(b))
    return selection.scalar(subtracts ? s_sub_nc_u64 : s_add_nc_u64, {a, b});
  halves[0] = selection.scalar(subtracts ? s_sub_u32 : s_add_u32, {a.slice(0), b.slice(0)});
  halves[1] = selection.scalar(subtracts ? s_subb_u32 : s_addc_u32, {a.slice(1), b.slice(1)});
  return selection.copy(Bank::Scalar, halves);
}

Source selectScalarInteger(Selection& selection, const ir::Instruction& instruction) {
  const IntegerRow& row = kRowOfOp[unsigned(instruction.op)];
  const auto& [a, b, c] = instruction.operands;
  const Type type = selection[a].type;
  if (type == Type::B64 && (instruction.op == Op::Add || instruction.op == Op::Sub))
    return add64(selection, selection.use(a), selection.use(b), instruction.op == Op::Sub);
  const isa::Opcode opcode = type == Type::B32 ? row.scalar : type == Type::B64 ? row.scalar64 : Count;
  if (opcode == Count || !isa::hasOpcode(selection.function.chip, opcode)) return {};

  switch (instruction.op) {
    case Op::UBitField:
    case Op::SBitField: {
      const auto offset = selection.ir.constantOf(b);
      const auto width = selection.ir.constantOf(c);
      if (!offset || !width) return {};
      return selection.scalar(opcode, {selection.use(a), constant(uint32_t(*width % 32 << 16 | *offset % 32))});
    }
    case Op::Add:
    case Op::And:
    case Op::Or:
      if (const Source fused = selectScalarFused(selection, instruction)) return fused;
      break;
    default: break;
  }
  if (!b) return selection.scalar(opcode, {selection.use(a)});
  return selection.scalar(opcode, {selection.use(a), selection.use(b)});
}

Source selectVectorInteger(Selection& selection, const ir::Instruction& instruction) {
  const Op op = instruction.op;
  const IntegerRow& row = kRowOfOp[unsigned(op)];
  const unsigned count = ir::info(op).operandCount;
  const Type type = selection[instruction.operands[0]].type;
  const Source a = selection.use(instruction.operands[0]);
  const Source b = count > 1 ? selection.use(instruction.operands[1]) : Source();
  if (type == Type::B64 && op == Op::Add)
    if (const Source fused = selectWideMultiplyAdd(selection, instruction)) return fused;
  if (type == Type::B64 && (op == Op::Add || op == Op::Sub)) return add64(selection, a, b, op == Op::Sub);
  isa::Opcode opcode = type == Type::B32 ? row.vector : type == Type::B64 ? row.vector64 : Count;
  if (opcode == Count) failToSelect(instruction);

  if (op >= Op::UDot4) return selectDot(selection, instruction, opcode);
  if (count == 3) return selection.vector(opcode, {a, b, selection.use(instruction.operands[2])});
  if (op == Op::PopCount) return selection.vector(opcode, {a, constant(0)});
  if (op == Op::SAbs) return selection.vector(opcode, {a, selection.vector(v_sub_nc_u32, {constant(0), a})});
  if (count == 1) return selection.vector(opcode, {a});

  if (type == Type::B32)
    if (const Source fused = selectFused(selection, instruction)) return fused;
  if (isShift(op)) return selection.vector(opcode, {b, a});
  if (op == Op::Mul)
    if (const isa::Opcode shorter = shortMultiply(selection, instruction, false); shorter != Count) opcode = shorter;
  isa::Modifiers modifiers;
  modifiers.clamp = op == Op::UAddSat || op == Op::SAddSat;
  return selection.vector(opcode, {a, b}, modifiers);
}

}  // namespace wavecc::backend
