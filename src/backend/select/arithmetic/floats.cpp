// Floating-point arithmetic and conversions.
#include <algorithm>

#include "backend/select/selection.h"
#include "ir/evaluate.h"

namespace wavecc::backend {

using enum isa::Opcode;
using ir::Op;
using ir::Type;
using ir::Value;

namespace {

struct FloatRow {
  Op op;
  std::array<isa::Opcode, 3> opcodes;  // For a float of 16, 32 and 64 bits.
};

// clang-format off
constexpr FloatRow kRows[] = {
    {Op::FAdd,       {v_add_f16,           v_add_f32,           v_add_f64}},
    {Op::FMul,       {v_mul_f16,           v_mul_f32,           v_mul_f64}},
    {Op::Fma,        {v_fma_f16,           v_fma_f32,           v_fma_f64}},
    {Op::FMin,       {v_min_f16,           v_min_f32,           v_min_f64}},
    {Op::FMax,       {v_max_f16,           v_max_f32,           v_max_f64}},
    {Op::FFloor,     {v_floor_f16,         v_floor_f32,         v_floor_f64}},
    {Op::FCeil,      {v_ceil_f16,          v_ceil_f32,          v_ceil_f64}},
    {Op::FTrunc,     {v_trunc_f16,         v_trunc_f32,         v_trunc_f64}},
    {Op::FRoundEven, {v_rndne_f16,         v_rndne_f32,         v_rndne_f64}},
    {Op::FFract,     {v_fract_f16,         v_fract_f32,         v_fract_f64}},
    {Op::FRcp,       {v_rcp_f16,           v_rcp_f32,           v_rcp_f64}},
    {Op::FRsq,       {v_rsq_f16,           v_rsq_f32,           v_rsq_f64}},
    {Op::FSqrt,      {v_sqrt_f16,          v_sqrt_f32,          Count}},
    {Op::FExp2,      {v_exp_f16,           v_exp_f32,           Count}},
    {Op::FLog2,      {v_log_f16,           v_log_f32,           Count}},
    {Op::FSinTurns,  {v_sin_f16,           v_sin_f32,           Count}},
    {Op::FCosTurns,  {v_cos_f16,           v_cos_f32,           Count}},
    {Op::FLdexp,     {v_ldexp_f16,         v_ldexp_f32,         v_ldexp_f64}},
    {Op::FMantissa,  {v_frexp_mant_f16,    v_frexp_mant_f32,    v_frexp_mant_f64}},
    {Op::FExponent,  {v_frexp_exp_i16_f16, v_frexp_exp_i32_f32, v_frexp_exp_i32_f64}},
    {Op::CubeFace,   {Count,               v_cubeid_f32,        Count}},
    {Op::CubeS,      {Count,               v_cubesc_f32,        Count}},
    {Op::CubeT,      {Count,               v_cubetc_f32,        Count}},
    {Op::CubeMajor,  {Count,               v_cubema_f32,        Count}},
    {Op::UToF,       {Count,               v_cvt_f32_u32,       v_cvt_f64_u32}},
    {Op::SToF,       {Count,               v_cvt_f32_i32,       v_cvt_f64_i32}},
    {Op::FToU,       {Count,               v_cvt_u32_f32,       v_cvt_u32_f64}},
    {Op::FToS,       {Count,               v_cvt_i32_f32,       v_cvt_i32_f64}},
};
// clang-format on

constexpr auto kOpcodesOfOp = [] {
  std::array<std::array<isa::Opcode, 3>, ir::kOpCount> table;
  table.fill({Count, Count, Count});
  for (const FloatRow& row : kRows) table[unsigned(row.op)] = row.opcodes;
  return table;
}();

constexpr isa::Opcode kFromByte[] = {v_cvt_f32_ubyte0, v_cvt_f32_ubyte1, v_cvt_f32_ubyte2, v_cvt_f32_ubyte3};
constexpr uint32_t kOne = 0x3f800000;

// A float, with the sign operations that an instruction can apply to it.
struct Term {
  Value value;
  bool negate = false;
  bool absolute = false;
};

[[gnu::always_inline]] inline Term stripSigns(const Selection& selection, Term term) {
  for (unsigned i = 0; i < kMostNegations; ++i) {
    if (const ir::Instruction* negation = selection.peek(term.value, Op::FNeg)) {
      term = {negation->operands[0], term.negate != !term.absolute, term.absolute};
    } else if (const ir::Instruction* magnitude = selection.peek(term.value, Op::FAbs)) {
      term = {magnitude->operands[0], term.negate, true};
    } else {
      break;
    }
  }
  return term;
}

Source withSigns(Source source, Term term) {
  source.negate = term.negate;
  source.absolute = term.absolute;
  return source;
}

Source halfSource(const Selection& selection, Term term) {
  const Selection::Field field = selection.fieldOf(term.value);
  Source source = withSigns(field.dword, term);
  source.highHalf = field.byte == 2;
  return source;
}

Source sourceOf(const Selection& selection, Term term) {
  term = stripSigns(selection, term);
  const bool canPickHalf =
      selection[term.value].type == Type::B16 && selection.function.chip.has(target::Feature::True16);
  if (canPickHalf && selection.isVgpr(selection.use(term.value))) return halfSource(selection, term);
  return withSigns(selection.use(term.value), term);
}

// The 16-bit float that a 32-bit term was converted from, if any.
Term narrowOrigin(const Selection& selection, Term term) {
  if (const Op op = selection[term.value].op; op != Op::FConvert && op != Op::FNeg && op != Op::FAbs) return {};
  // Only the conversion itself is sure to flush a 16-bit denormal.
  if (!selection.ir.shader->floatMode.keepDenormals16And64 || !isa::hasOpcode(selection.function.chip, v_fma_mix_f32))
    return {};
  term = stripSigns(selection, term);
  const ir::Instruction* conversion = selection.peek(term.value, Op::FConvert);
  if (!conversion || selection[conversion->operands[0]].type != Type::B16) return {};
  const Term narrow = stripSigns(selection, {conversion->operands[0], term.negate, term.absolute});
  return has(selection[narrow.value].op, ir::Trait::Placeless) ? Term() : narrow;
}

// a * b + c at 32 bits, reading 16-bit sources directly. A missing b is 1, and a missing c is -0.
Source selectMixed(Selection& selection, const std::array<Term, 3>& terms, isa::Modifiers modifiers,
                   isa::Opcode opcode = v_fma_mix_f32, Operand result = {}) {
  std::array<Source, 3> sources = {Source(), constant(kOne), withSigns(constant(0), {.negate = true})};
  for (unsigned i = 0; i < terms.size(); ++i) {
    if (!terms[i].value) continue;
    const Term narrow = narrowOrigin(selection, terms[i]);
    sources[i] = narrow.value ? halfSource(selection, narrow) : sourceOf(selection, terms[i]);
    // The assembler takes a literal here as 16 bits wide, whatever the source's width.
    if (sources[i].isConstant()) sources[i].operand = selection.inSgprsOrInline(sources[i]);
    modifiers.opselHigh = modifiers.opselHigh | bool(narrow.value) << i;
  }
  return selection.vector(opcode, {sources[0], sources[1], sources[2]}, modifiers, result);
}

// Whether every use of a product is a sum nearby, so that the multiply goes if each absorbs it.
bool feedsOnlySums(const Selection& selection, Value product) {
  constexpr uint32_t kMostUses = 4;
  constexpr uint32_t kWindow = 32;
  const ir::Function& function = selection.ir;
  uint32_t missing = function.useCounts[product];
  if (missing > kMostUses || !selection.hasSameLanes(product) || !selection.isVgpr(selection.use(product)))
    return false;
  const auto isTerm = [&](Value value) {
    return value == product ||
           (function[value].op == Op::FNeg && function[value].operands[0] == product && function.useCounts[value] == 1);
  };
  for (const Value next : IdRange(product + 1, Value(std::min(product.index() + kWindow, function.size())))) {
    const ir::Instruction& user = function[next];
    if (has(user.op, ir::Trait::Structure)) break;
    if (user.op == Op::FAdd && !user.flags.has(ir::Flag::Exact) &&
        isTerm(user.operands[0]) != isTerm(user.operands[1]) && --missing == 0)
      return true;
  }
  return false;
}

// v_mad_f32 rounds twice and flushes denormals. Where it exists, it is the quicker or the shorter instruction.
bool prefersUnfused(const Selection& selection, const ir::Instruction& instruction) {
  const ir::Shader& shader = *selection.ir.shader;
  const bool mustFuse =
      instruction.op == Op::Fma && (instruction.flags.has(ir::Flag::Exact) || shader.stage == ir::Stage::Kernel);
  return !selection.function.chip.has(target::Feature::FusedAccumulate) && instruction.type == Type::B32 &&
         !shader.floatMode.keepDenormals32 && !mustFuse;
}

bool mayContract(const Selection& selection, const ir::Instruction& sum) {
  return !sum.flags.has(ir::Flag::Exact) && (sum.type != Type::B32 || prefersUnfused(selection, sum) ||
                                             selection.function.chip.has(target::Feature::FastFma));
}

// Sees a sum, a product or both as a * b + c.
std::array<Term, 3> multiplyAddTerms(const Selection& selection, const ir::Instruction& instruction) {
  const auto& [a, b, c] = instruction.operands;
  if (instruction.op != Op::FAdd) return {Term{a}, Term{b}, Term{c}};
  // A product that has no other use comes first.
  for (unsigned attempt = mayContract(selection, instruction) ? 4 : 0; attempt-- > 0;) {
    const unsigned side = attempt % 2;
    const Value addend = instruction.operands[side];
    const Term term = stripSigns(selection, {addend});
    const ir::Instruction* product = selection.peek(term.value, Op::FMul);
    if (!product || product->flags.has(ir::Flag::Exact)) continue;
    if (attempt < 2 ? !feedsOnlySums(selection, term.value)
                    : !selection.absorb(term.value, Op::FMul) || selection.ir.useCounts[addend] > 1)
      continue;
    return {Term{product->operands[0], term.negate, term.absolute}, Term{product->operands[1], false, term.absolute},
            Term{instruction.operands[1 - side]}};
  }
  return {Term{a}, Term(), Term{b}};
}

Source selectMultiplyAdd(Selection& selection, const ir::Instruction& instruction, isa::Modifiers modifiers) {
  const std::array<Term, 3> terms = multiplyAddTerms(selection, instruction);
  const auto isNarrow = [&](Term term) { return term.value && narrowOrigin(selection, term).value; };
  if (instruction.type == Type::B32 && std::ranges::any_of(terms, isNarrow))
    return selectMixed(selection, terms, modifiers);

  const Source a = sourceOf(selection, terms[0]);
  if (terms[1].value && terms[2].value)
    return selection.vector(prefersUnfused(selection, instruction) ? v_mad_f32 : floatOpcode(Op::Fma, instruction.type),
                            {a, sourceOf(selection, terms[1]), sourceOf(selection, terms[2])}, modifiers);
  const Source b = sourceOf(selection, terms[terms[1].value ? 1 : 2]);
  return selection.vector(floatOpcode(instruction.op, instruction.type), {a, b}, modifiers);
}

Source selectSign(Selection& selection, const ir::Instruction& instruction) {
  const Source whole = selection.use(instruction.operands[0]);
  const Source top = whole.slice(whole.size() - 1);
  const uint32_t signBit = instruction.type == Type::B16 ? 0x8000 : 0x80000000;
  const bool negates = instruction.op == Op::FNeg;
  const Source bits = constant(negates ? signBit : signBit - 1);
  const bool inVgprs = selection.isVgpr(whole);
  const Source changed = inVgprs ? selection.vector(negates ? v_xor_b32 : v_and_b32, {bits, top})
                                 : selection.scalar(negates ? s_xor_b32 : s_and_b32, {top, bits});
  if (whole.size() == 1) return changed;
  return selection.copy(inVgprs ? Bank::Vector : Bank::Scalar, std::array{whole.slice(0), changed});
}

// Whether a multiply-add may round straight to 16 bits for this instruction, in place of a conversion.
bool mayNarrowInMix(const Selection& selection, const ir::Instruction& conversion) {
  const ir::FloatMode& mode = selection.ir.shader->floatMode;
  return conversion.op == Op::FConvert && conversion.type == Type::B16 && !conversion.flags.has(ir::Flag::Exact) &&
         selection[conversion.operands[0]].type == Type::B32 && selection.ir.shader->stage != ir::Stage::Kernel &&
         mode.keepDenormals16And64 && !mode.mustFlush && !mode.roundToZero32 && !mode.roundToZero16And64 &&
         isa::hasOpcode(selection.function.chip, v_fma_mixlo_f16);
}

// The sum or product that only this conversion reads, or null.
const ir::Instruction* arithmeticBehind(const Selection& selection, const ir::Instruction& conversion) {
  const Op op = selection[conversion.operands[0]].op;
  const ir::Instruction* inner =
      op >= Op::FAdd && op <= Op::Fma ? selection.absorb(conversion.operands[0], op) : nullptr;
  return inner && !inner->flags.has(ir::Flag::Exact) ? inner : nullptr;
}

Source selectConvert(Selection& selection, const ir::Instruction& instruction) {
  if (mayNarrowInMix(selection, instruction))
    if (const ir::Instruction* inner = arithmeticBehind(selection, instruction))
      return selectMixed(selection, multiplyAddTerms(selection, *inner), kNoModifiers, v_fma_mixlo_f16);
  const Value operand = instruction.operands[0];
  const Type from = selection[operand].type;
  const Source source = floatSource(selection, operand);
  if (from == Type::B32 && instruction.type != Type::B32)
    return selection.vector(instruction.type == Type::B16 ? v_cvt_f16_f32 : v_cvt_f64_f32, {source});
  if (from == Type::B32 || instruction.type != Type::B32) failToSelect(instruction);
  if (from == Type::B64) return selection.vector(v_cvt_f32_f64, {source});

  const Term narrow = narrowOrigin(selection, {selection.position()});
  if (narrow.value && !source.highHalf && selection.fieldOf(narrow.value).byte)
    return selectMixed(selection, {Term{selection.position()}}, kNoModifiers);
  return selection.vector(v_cvt_f32_f16, {source});
}

// The dword and the place in it of an integer that is one unsigned byte.
std::optional<Selection::Field> asByte(const Selection& selection, Value value) {
  const auto constantOf = [&](Value operand) { return selection.ir.constantOf(operand).value_or(UINT32_MAX); };
  if (const ir::Instruction* extension = selection.peek(value, Op::ZeroExtend))
    if (selection[extension->operands[0]].type == Type::B8) return selection.fieldOf(extension->operands[0]);
  if (const ir::Instruction* masked = selection.peek(value, Op::And); masked && constantOf(masked->operands[1]) == 0xff)
    return {{selection.use(masked->operands[0]), 0}};
  if (const ir::Instruction* shift = selection.peek(value, Op::UShr); shift && constantOf(shift->operands[1]) == 24)
    return {{selection.use(shift->operands[0]), 3}};
  if (const ir::Instruction* field = selection.peek(value, Op::UBitField); field && constantOf(field->operands[2]) == 8)
    if (const uint64_t offset = constantOf(field->operands[1]); offset % 8 == 0 && offset < 32)
      return {{selection.use(field->operands[0]), unsigned(offset / 8)}};
  return std::nullopt;
}

Source selectFromInteger(Selection& selection, const ir::Instruction& instruction) {
  const Value integer = instruction.operands[0];
  const isa::Opcode opcode = floatOpcode(instruction.op, instruction.type);
  if (opcode == Count || selection[integer].type != Type::B32) failToSelect(instruction);
  if (const auto byte = instruction.type == Type::B32 ? asByte(selection, integer) : std::nullopt)
    return selection.vector(kFromByte[byte->byte], {byte->dword});
  return selection.vector(opcode, {selection.use(integer)});
}

// In IEEE mode, which kernels run in, a signalling NaN would win over a number.
Source quietSource(Selection& selection, Value value) {
  const Source source = floatSource(selection, value);
  const ir::Shader& shader = *selection.ir.shader;
  if (shader.stage != ir::Stage::Kernel || !shader.floatMode.keepSpecialValues ||
      !selection.function.chip.has(target::Feature::IeeeModeBit))
    return source;
  const ir::Instruction& maker = selection[stripSigns(selection, {value}).value];
  if (maker.op == Op::Const || (maker.op >= Op::FAdd && maker.op <= Op::SToF && maker.op != Op::FExponent))
    return source;
  return selection.vector(floatOpcode(Op::FMax, maker.type), {source, source});
}

Source flush(Selection& selection, Type type, Source number) {
  const ir::FloatMode& mode = selection.ir.shader->floatMode;
  if (!mode.mustFlush || mode.keepsDenormals(ir::bitsOf(type)) ||
      !selection.function.chip.has(target::Erratum::UnflushedMinimum))
    return number;
  const Source one = Source::constant(ir::floatBits(type, 1.0), ir::dwordsOf(type));
  return selection.vector(floatOpcode(Op::FMul, type), {one, number});
}

// Whether the minimum of a maximum clamps to a range, and so is the median. Of a NaN, both give the lower limit.
bool isClamp(const Selection& selection, const ir::Instruction& outer, const ir::Instruction& inner) {
  const std::optional<uint64_t> high = selection.ir.constantOf(outer.operands[1]);
  const std::optional<uint64_t> low = selection.ir.constantOf(inner.operands[1]);
  return outer.op == Op::FMin && high && low && !selection.ir.shader->floatMode.keepSpecialValues &&
         ir::floatValue(Type::B32, *low) < ir::floatValue(Type::B32, *high);
}

// The instruction that does two minima or maxima together, or Count.
isa::Opcode fusedOrdering(const Selection& selection, const ir::Instruction& outer, const ir::Instruction& inner) {
  const bool isMinimum = outer.op == Op::FMin;
  if (inner.op == outer.op) return isMinimum ? v_min3_f32 : v_max3_f32;
  if (isa::hasOpcode(selection.function.chip, v_maxmin_f32)) return isMinimum ? v_maxmin_f32 : v_minmax_f32;
  return isClamp(selection, outer, inner) ? v_med3_f32 : Count;
}

Source selectMinimumOrMaximum(Selection& selection, const ir::Instruction& instruction) {
  for (unsigned side = 0; side < 2 && instruction.type == Type::B32; ++side) {
    const Op op = selection[instruction.operands[side]].op;
    const ir::Instruction* inner =
        op == Op::FMin || op == Op::FMax ? selection.absorb(instruction.operands[side], op) : nullptr;
    const isa::Opcode opcode = inner ? fusedOrdering(selection, instruction, *inner) : Count;
    if (opcode == Count) continue;
    return selection.vector(opcode,
                            {quietSource(selection, inner->operands[0]), quietSource(selection, inner->operands[1]),
                             quietSource(selection, instruction.operands[1 - side])});
  }
  return selection.vector(
      floatOpcode(instruction.op, instruction.type),
      {quietSource(selection, instruction.operands[0]), quietSource(selection, instruction.operands[1])});
}

Source selectSaturate(Selection& selection, const ir::Instruction& instruction) {
  isa::Modifiers clamps;
  clamps.clamp = true;
  const Value operand = instruction.operands[0];
  const Op inner = selection[operand].op;
  if (inner >= Op::FAdd && inner <= Op::Fma && selection.absorb(operand, inner))
    return selectMultiplyAdd(selection, selection[operand], clamps);
  const Source source = floatSource(selection, operand);
  return selection.vector(floatOpcode(Op::FMax, instruction.type), {source, source}, clamps);
}

// Of an infinity or a NaN, the mantissa is the number itself and the exponent is zero.
Source keepNonFinite(Selection& selection, const ir::Instruction& instruction, Operand result) {
  constexpr uint32_t kFiniteClasses = 0x1f8;
  const Source number = selection.use(instruction.operands[0]);
  const Operand isFinite =
      selection.vector(number.size() == 1 ? v_cmp_class_f32 : v_cmp_class_f64, {number, constant(kFiniteClasses)});
  std::array<Source, 2> dwords;
  for (unsigned i = 0; i < result.size; ++i)
    dwords[i] = selection.vector(
        v_cndmask_b32, {instruction.op == Op::FMantissa ? number.slice(i) : constant(0), result.slice(i), isFinite});
  return selection.copy(Bank::Vector, std::span(dwords).first(result.size));
}

Source selectUnary(Selection& selection, const ir::Instruction& instruction) {
  const Type type = selection[instruction.operands[0]].type;
  const isa::Opcode opcode = floatOpcode(instruction.op, type);
  const bool toInteger = instruction.op == Op::FToU || instruction.op == Op::FToS;
  if (opcode == Count || (toInteger && instruction.type != Type::B32)) failToSelect(instruction);

  const target::Chip& chip = selection.function.chip;
  Source source = floatSource(selection, instruction.operands[0]);
  if (instruction.op == Op::FLdexp) return selection.vector(opcode, {source, selection.use(instruction.operands[1])});
  if ((instruction.op == Op::FSinTurns || instruction.op == Op::FCosTurns) &&
      chip.has(target::Erratum::LimitedSineDomain))
    source = selection.vector(floatOpcode(Op::FFract, type), {source});
  const Operand result = selection.vector(opcode, {source});
  if ((instruction.op == Op::FMantissa || instruction.op == Op::FExponent) &&
      chip.has(target::Erratum::NonFiniteMantissa))
    return keepNonFinite(selection, instruction, result);
  if (opcode == v_frexp_exp_i16_f16) return selection.vector(v_bfe_i32, {result, constant(0), constant(16)});
  // What is computed from a uniform integer can go on in the scalar unit.
  return toInteger && selection.isUniform(selection.position()) ? selection.inSgprs(result) : result;
}

}  // namespace

isa::Opcode floatOpcode(Op op, Type type) {
  if (type < Type::B16 || type > Type::B64) return Count;
  return kOpcodesOfOp[unsigned(op)][unsigned(type) - unsigned(Type::B16)];
}

Source narrowIntoHighHalf(Selection& selection, Value low, Value high) {
  const ir::Instruction& conversion = selection[high];
  if (!mayNarrowInMix(selection, conversion) || !selection.absorb(high, Op::FConvert) ||
      !selection.absorb(low, Op::FConvert))
    return {};
  const ir::Instruction* inner = arithmeticBehind(selection, conversion);
  if (!inner && selection.function.chip.has(target::Feature::Sdwa)) return {};  // The conversion can go there itself.
  const Operand pair = selection.use(low).operand;
  const std::array terms =
      inner ? multiplyAddTerms(selection, *inner) : std::array<Term, 3>{{{conversion.operands[0]}}};
  selectMixed(selection, terms, kNoModifiers, v_fma_mixhi_f16, pair);
  // It keeps the low half, so it reads its result too.
  selection.function.operands.push(pair);
  ++selection.function.instructions.back().sourceCount;
  return pair;
}

Source floatSource(Selection& selection, Value value) { return sourceOf(selection, {value}); }

Source selectFloat(Selection& selection, const ir::Instruction& instruction) {
  switch (instruction.op) {
    case Op::FAdd:
    case Op::FMul:
    case Op::Fma: return selectMultiplyAdd(selection, instruction, kNoModifiers);
    case Op::FDiv: return selectDoubleDivision(selection, instruction);
    case Op::FNeg:
    case Op::FAbs: return selectSign(selection, instruction);
    case Op::FMin:
    case Op::FMax: return flush(selection, instruction.type, selectMinimumOrMaximum(selection, instruction));
    case Op::FSaturate: return flush(selection, instruction.type, selectSaturate(selection, instruction));
    case Op::FConvert: return selectConvert(selection, instruction);
    case Op::UToF:
    case Op::SToF: return selectFromInteger(selection, instruction);
    case Op::CubeFace:
    case Op::CubeS:
    case Op::CubeT:
    case Op::CubeMajor: {
      const auto& [x, y, z] = instruction.operands;
      return selection.vector(floatOpcode(instruction.op, instruction.type),
                              {floatSource(selection, x), floatSource(selection, y), floatSource(selection, z)});
    }
    case Op::FDot2: {
      isa::Modifiers modifiers;
      modifiers.opselHigh = 0b111;
      const auto& [a, b, sum] = instruction.operands;
      return selection.vector(v_dot2_f32_f16, {selection.use(a), selection.use(b), selection.use(sum)}, modifiers);
    }
    default:
      if (instruction.op > Op::FToS) failToSelect(instruction);
      return selectUnary(selection, instruction);
  }
}

}  // namespace wavecc::backend
