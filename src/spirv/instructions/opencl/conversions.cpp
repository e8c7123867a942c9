// Conversions that name a direction of rounding, or saturate. The hardware's mode stays at nearest: a directed
// conversion truncates, and then steps to the next float if it lost anything in the direction that rounds away.
#include <cmath>

#include "spirv/instructions/opencl/opencl.h"
#include "support/bits.h"

namespace wavecc::spirv::opencl {
namespace {

using enum spv::Op;
using ir::Op;
using Mode = spv::FPRoundingMode;

constexpr double kLargestHalf = 65504;

struct Integers {
  ir::Type type;
  bool isSigned;

  unsigned magnitudeBits() const { return ir::bitsOf(type) - isSigned; }
  uint64_t greatest() const { return lowBits(magnitudeBits()); }
  uint64_t least() const { return isSigned ? ~greatest() : 0; }
};

unsigned precisionOf(ir::Type type) { return type == ir::Type::B16 ? 11 : type == ir::Type::B32 ? 24 : 53; }

Real stepAway(Real truncated, Truth isInexact, Truth isNegative, Mode mode) {
  if (mode == Mode::RTZ) return truncated;
  return Real(Bits(truncated) +
              zeroOrOne(isInexact & (mode == Mode::RTN ? isNegative : !isNegative), truncated.type()));
}

Bits resizeInteger(Bits x, bool isSigned, Integers to, bool saturates) {
  const Integers from{x.type(), isSigned};
  if (saturates && isSigned && (!to.isSigned || to.type < from.type)) x = apply(Op::SMax, x, to.least());
  if (saturates && to.magnitudeBits() < from.magnitudeBits())
    x = apply(isSigned ? Op::SMin : Op::UMin, x, to.greatest());
  return isSigned ? signExtend(x, to.type) : zeroExtend(x, to.type);
}

// At 32 bits, the hardware saturates.
Bits floatToInteger(Real x, Integers to, Mode mode, bool saturates) {
  x = convert(x, std::max(x.type(), ir::Type::B32));
  if (mode != Mode::RTZ) x = apply(mode == Mode::RTE ? Op::FRoundEven : mode == Mode::RTP ? Op::FCeil : Op::FFloor, x);
  const Bits whole(
      {x.site, x.builder().convert(to.isSigned ? Op::FToS : Op::FToU, std::max(to.type, ir::Type::B32), x.value)});
  if (to.type < ir::Type::B64 || !saturates) return resizeInteger(whole, to.isSigned, to, saturates);
  const double limit = std::ldexp(1, int(to.magnitudeBits()));
  const Bits low = select(isNan(x), whole.like(0), to.least());
  return select(x >= limit, to.greatest(), select(x > (to.isSigned ? -limit : 0.0), whole, low));
}

Real integerToFloat(Bits x, bool isSigned, ir::Type type, Mode mode) {
  const auto nearest = [&](Op op, Bits integer) {
    return Real({x.site, x.builder().convert(op, type, integer.value)});
  };
  if (mode == Mode::RTE || x.width() <= precisionOf(type)) return nearest(isSigned ? Op::SToF : Op::UToF, x);

  const Bits magnitude = isSigned ? apply(Op::SAbs, x) : x;
  const Bits excess = apply(Op::SMax, x.width() - precisionOf(type) - apply(Op::LeadingZeros, magnitude), 0);
  Bits kept = magnitude >> excess << excess;
  if (type == ir::Type::B16) kept = apply(Op::UMin, kept, uint64_t(kLargestHalf));
  const Truth isNegative = isSigned ? x < 0 : Truth{{x.site, x.builder().boolean(false)}};
  const Real size = stepAway(nearest(Op::UToF, kept), kept != magnitude, isNegative, mode);
  return select(isNegative, -size, size);
}

Mode modeOf(const Context& context, const Instruction& in, Mode usual) {
  const uint32_t mode =
      context.module.decoration(in.result(), spv::Decoration::FPRoundingMode).value_or(uint32_t(usual));
  if (mode > uint32_t(Mode::RTN)) in.invalid("there is no FPRoundingMode {}", mode);
  return Mode(mode);
}

Term convertComponent(const Site& site, Term x, ir::Type type) {
  const auto& [context, in] = site;
  const bool saturates = context.module.decoration(in.result(), spv::Decoration::SaturatedConversion).has_value();
  switch (in.opcode()) {
    case OpConvertFToU: return floatToInteger(Real(x), {type, false}, modeOf(context, in, Mode::RTZ), saturates);
    case OpConvertFToS: return floatToInteger(Real(x), {type, true}, modeOf(context, in, Mode::RTZ), saturates);
    case OpConvertUToF: return integerToFloat(Bits(x), false, type, modeOf(context, in, Mode::RTE));
    case OpConvertSToF: return integerToFloat(Bits(x), true, type, modeOf(context, in, Mode::RTE));
    case OpUConvert: return resizeInteger(Bits(x), false, {type, false}, saturates);
    case OpSConvert: return resizeInteger(Bits(x), true, {type, true}, saturates);
    case OpSatConvertSToU: return resizeInteger(Bits(x), true, {type, false}, true);
    case OpSatConvertUToS: return resizeInteger(Bits(x), false, {type, true}, true);
    default: return narrow(Real(x), type, modeOf(context, in, Mode::RTE));
  }
}

}  // namespace

Real narrow(Real x, ir::Type type, Mode mode) {
  const Real nearest = convert(x, type);
  if (mode == Mode::RTE || type >= x.type()) return nearest;
  const Real back = convert(nearest, x.type());
  const Real truncated(Bits(nearest) - zeroOrOne(fabs(back) > fabs(x), type));
  return stepAway(truncated, differs(back, x), x < 0.0, mode);
}

// The name ends in the rounding, and the last letter of the parameters says what the source is.
void readConversionCall(const Site& site, std::string_view name, std::string_view parameters) {
  constexpr std::string_view kSuffixes[] = {"_rte", "_rtz", "_rtp", "_rtn"};  // By FPRoundingMode.
  const auto& [context, in] = site;
  Mode mode = Mode::RTE;
  for (unsigned i = 0; i < std::size(kSuffixes); ++i)
    if (name.ends_with(kSuffixes[i])) mode = Mode(i);
  const Type& type = context.resultType(in, Category::Float);
  const bool takesFloats = context.object(in, 4).type->category == Category::Float;
  const Object source = context.numbers(in, 4, takesFloats ? Category::Float : Category::Integer, type.scalarCount);
  const bool isSigned = std::string_view("acsil").find(parameters.back()) != std::string_view::npos;
  context.define(in, type, [&](uint32_t i) {
    const Term x{&site, source[i]};
    return (takesFloats ? narrow(Real(x), type.scalar, mode) : integerToFloat(Bits(x), isSigned, type.scalar, mode))
        .value;
  });
}

void readConversion(const Site& site) {
  const auto& [context, in] = site;
  const spv::Op opcode = in.opcode();
  const bool takesFloats = opcode == OpConvertFToU || opcode == OpConvertFToS || opcode == OpFConvert;
  const bool givesFloats = opcode == OpConvertUToF || opcode == OpConvertSToF || opcode == OpFConvert;
  const Type& type = context.resultType(in, givesFloats ? Category::Float : Category::Integer);
  const Object source = context.numbers(in, 3, takesFloats ? Category::Float : Category::Integer, type.scalarCount);
  context.define(in, type, [&](uint32_t i) { return convertComponent(site, {&site, source[i]}, type.scalar).value; });
}

}  // namespace wavecc::spirv::opencl
