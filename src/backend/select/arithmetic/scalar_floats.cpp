// Uniform float arithmetic on the scalar unit, which frees the vector unit and its registers.
#include <algorithm>

#include "backend/select/selection.h"

namespace wavecc::backend {

using enum isa::Opcode;
using ir::Op;
using ir::Type;
using ir::Value;

namespace {

struct ScalarFloatRow {
  Op op;
  isa::Opcode half, single;  // By the type of the first operand.
};

// clang-format off
constexpr ScalarFloatRow kRows[] = {
    {Op::FAdd,       s_add_f16,     s_add_f32},
    {Op::FMul,       s_mul_f16,     s_mul_f32},
    {Op::Fma,        s_fmac_f16,    s_fmac_f32},
    {Op::FMin,       s_min_f16,     s_min_f32},
    {Op::FMax,       s_max_f16,     s_max_f32},
    {Op::FFloor,     s_floor_f16,   s_floor_f32},
    {Op::FCeil,      s_ceil_f16,    s_ceil_f32},
    {Op::FTrunc,     s_trunc_f16,   s_trunc_f32},
    {Op::FRoundEven, s_rndne_f16,   s_rndne_f32},
    {Op::FConvert,   s_cvt_f32_f16, s_cvt_f16_f32},
    {Op::UToF,       Count,         s_cvt_f32_u32},
    {Op::SToF,       Count,         s_cvt_f32_i32},
    {Op::FToU,       Count,         s_cvt_u32_f32},
    {Op::FToS,       Count,         s_cvt_i32_f32},
    // These run on the vector unit, from an SGPR to an SGPR.
    {Op::FRcp,       Count,         v_s_rcp_f32},
    {Op::FRsq,       Count,         v_s_rsq_f32},
    {Op::FSqrt,      Count,         v_s_sqrt_f32},
    {Op::FExp2,      Count,         v_s_exp_f32},
    {Op::FLog2,      Count,         v_s_log_f32},
};
// clang-format on

// The sum is made in a copy of the addend, which the allocator removes if that dies here.
Source multiplyAdd(Selection& selection, Type type, Source a, Source b, Source c) {
  const Operand sum = selection.copy(Bank::Scalar, c);
  if (a.isConstant()) std::swap(a, b);
  const Operand first = selection.inSgprs(a);
  selection.scalar(type == Type::B16 ? s_fmac_f16 : s_fmac_f32, {first, b, sum}, sum);
  return sum;
}

Source selectSum(Selection& selection, const ir::Instruction& sum, isa::Opcode opcode) {
  for (unsigned side = 2; side-- > 0;) {
    const Source other = selection.use(sum.operands[1 - side]);
    const Value term = sum.operands[side];
    const ir::Instruction& inner = selection[term];
    if (!selection.isOnlyUsedHere(term)) continue;
    if (inner.op == Op::FNeg)
      return selection.scalar(sum.type == Type::B16 ? s_sub_f16 : s_sub_f32, {other, selection.use(inner.operands[0])});
    if (inner.op == Op::FMul && !(inner.flags | sum.flags).has(ir::Flag::Exact))
      return multiplyAdd(selection, sum.type, selection.use(inner.operands[0]), selection.use(inner.operands[1]),
                         other);
  }
  return selection.scalar(opcode, {selection.use(sum.operands[0]), selection.use(sum.operands[1])});
}

}  // namespace

isa::Opcode scalarFloatOpcode(const Selection& selection, const ir::Instruction& instruction) {
  if (!selection.function.chip.has(target::Feature::ScalarFloats)) return Count;
  const ScalarFloatRow* row = std::ranges::find(kRows, instruction.op, &ScalarFloatRow::op);
  if (row == std::end(kRows)) return Count;
  const Type type = selection[instruction.operands[0]].type;
  if (type > Type::B32 || instruction.type > Type::B32) return Count;
  // The vector form quiets a signalling NaN first.
  const ir::Shader& shader = *selection.ir.shader;
  if ((row->op == Op::FMin || row->op == Op::FMax) && shader.stage == ir::Stage::Kernel &&
      shader.floatMode.keepSpecialValues && selection.function.chip.has(target::Feature::IeeeModeBit))
    return Count;
  const isa::Opcode opcode = type == Type::B16 ? row->half : row->single;
  return opcode != Count && isa::hasOpcode(selection.function.chip, opcode) ? opcode : Count;
}

Source selectScalarFloat(Selection& selection, const ir::Instruction& instruction) {
  const isa::Opcode opcode = scalarFloatOpcode(selection, instruction);
  if (opcode == Count || !selection.hasScalarOperands(instruction)) return {};
  const auto& [a, b, c] = instruction.operands;
  if (instruction.op == Op::FAdd) return selectSum(selection, instruction, opcode);
  if (instruction.op == Op::Fma)
    return multiplyAdd(selection, instruction.type, selection.use(a), selection.use(b), selection.use(c));
  if (isa::info(opcode).has(isa::Trait::Transcendental)) return selection.vector(opcode, {floatSource(selection, a)});
  if (opcode == s_cvt_f32_f16)
    if (const Selection::Field field = selection.fieldOf(a); field.byte == 2 && !selection.isVgpr(field.dword))
      return selection.scalar(s_cvt_hi_f32_f16, {field.dword});
  return b ? selection.scalar(opcode, {selection.use(a), selection.use(b)})
           : selection.scalar(opcode, {selection.use(a)});
}

}  // namespace wavecc::backend
