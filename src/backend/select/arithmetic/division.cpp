// The correctly rounded division of doubles.
#include "backend/select/selection.h"

namespace wavecc::backend {

using enum isa::Opcode;

namespace {

Operand oneIfAllOnes(Selection& selection, Source dword) {
  if (selection.function.chip.has(target::Feature::IntegerClamp))
    return selection.vector(v_sub_nc_u32, {dword, constant(UINT32_MAX - 1)}, isa::Modifiers{.clamp = true});
  return selection.vector(v_cndmask_b32,
                          {constant(0), constant(1), selection.vector(v_cmp_eq_u32, {constant(UINT32_MAX), dword})});
}

}  // namespace

// Newton's steps, between instructions that move the operands clear of overflow and round the quotient only once.
Source selectDoubleDivision(Selection& selection, const ir::Instruction& instruction) {
  if (instruction.type != ir::Type::B64) failToSelect(instruction);
  // v_div_scale must name one register twice.
  const auto inRegisters = [&](ir::Value value) {
    const Source source = selection.use(value);
    const bool mayBeScalar = selection.function.chip.limits.scalarSourcesPerValu > 1;
    return source.operand.isVirtual() && mayBeScalar ? source.operand : selection.inVgprs(source);
  };
  const Operand dividend = inRegisters(instruction.operands[0]);
  const Operand divisor = inRegisters(instruction.operands[1]);
  const Source scaledDivisor = selection.vector(v_div_scale_f64, {divisor, divisor, dividend});
  Source negatedDivisor = scaledDivisor;
  negatedDivisor.negate = true;
  const auto shortfall = [&](Source factor, Source product) {
    return selection.vector(v_fma_f64, {negatedDivisor, factor, product});
  };
  Operand reciprocal = selection.vector(v_rcp_f64, {scaledDivisor});
  for (int step = 0; step < 2; ++step) {
    const Operand error = shortfall(reciprocal, Source::constant(std::bit_cast<uint64_t>(1.0), 2));
    reciprocal = selection.vector(v_fma_f64, {reciprocal, error, reciprocal});
  }
  // If the significand is all ones, the steps end in a tie and may lose the last bit. No other divisor has a low dword
  // of ones and a reciprocal with one of zeros.
  const Operand lastBit = oneIfAllOnes(selection, scaledDivisor.slice(0));
  const Source low = selection.vector(v_max_u32, {reciprocal.slice(0), lastBit});
  reciprocal = selection.copy(Bank::Vector, std::array{low, Source(reciprocal.slice(1))});
  const Operand scaledDividend = selection.vector(v_div_scale_f64, {dividend, divisor, dividend});
  Operand hasMoved = selection.lastCarry();
  if (selection.function.chip.has(target::Erratum::DivisionScaleCondition)) {
    const Operand keptDivisor = selection.vector(v_cmp_eq_u32, {divisor.slice(1), scaledDivisor.slice(1)});
    const Operand keptDividend = selection.vector(v_cmp_eq_u32, {dividend.slice(1), scaledDividend.slice(1)});
    hasMoved = selection.scalar(selection.masks.differ, {keptDivisor, keptDividend});
  }
  const Operand estimate = selection.vector(v_mul_f64, {scaledDividend, reciprocal});
  const Operand residue = shortfall(estimate, scaledDividend);
  const Operand quotient = selection.newVgprs(2);
  selection.append(v_div_fmas_f64, {quotient}, {residue, reciprocal, estimate, hasMoved});
  return selection.vector(v_div_fixup_f64, {quotient, divisor, dividend});
}

}  // namespace wavecc::backend
