#include "spirv/instructions/opencl/terms.h"

#include "spirv/instructions/scalar_math.h"

namespace wavecc::spirv::opencl {
namespace {

using ir::Op;

Term emit(const Term& model, Op op, Value a, Value b = {}, Value c = {}) {
  return {model.site, model.builder().emit(op, a, b, c, ir::isFloatOp(op) ? ir::Flag::Exact : ir::Flags())};
}

template <typename Kind>
Value valueOf(const Kind& operand, const Kind& model) {
  return (operand.site ? operand : model.like(operand.literal)).value;
}

Bits word(const Term& model, Bits operand) {
  if (operand.site) return zeroExtend(operand, ir::Type::B32);
  return Bits({model.site, model.builder().word(uint32_t(operand.literal))});
}

}  // namespace

Truth operator&(Truth a, Truth b) { return {emit(a, Op::And, a.value, b.value)}; }
Truth operator|(Truth a, Truth b) { return {emit(a, Op::Or, a.value, b.value)}; }
Truth operator^(Truth a, Truth b) { return {emit(a, Op::Xor, a.value, b.value)}; }
Truth operator!(Truth a) { return {emit(a, Op::Not, a.value)}; }

Bits apply(Op op, Bits a) { return Bits(emit(a, op, a.value)); }

Bits apply(Op op, Bits a, Bits b) {
  if (op >= Op::Shl && op <= Op::SShr) return Bits(emit(a, op, a.value, word(a, b).value));
  const Bits& model = a.site ? a : b;
  return Bits(emit(model, op, valueOf(a, model), valueOf(b, model)));
}

Bits select(Truth condition, Bits a, Bits b) {
  const Bits model = a.site ? a : b.site ? b : word(condition, a);
  const Value first = valueOf(a, model);
  return Bits(emit(model, Op::Select, condition.value, first, valueOf(b, model)));
}

Bits zeroOrOne(Truth condition, ir::Type type) {
  return Bits({condition.site, spirv::zeroOrOne(condition.builder(), condition.value, type)});
}

Bits zeroExtend(Bits a, ir::Type type) { return Bits({a.site, resize(a.builder(), a.value, type)}); }

Bits signExtend(Bits a, ir::Type type) {
  return Bits({a.site, resize(a.builder(), a.value, type, Signedness::Signed)});
}

Bits join(Bits low, Bits high) { return Bits({low.site, low.builder().collect(low.value, high.value)}); }

Bits upperHalf(Bits a) {
  return Bits({a.site, a.builder().extract(ir::typeOfBits(a.width() / 2), a.value, a.width() / 16)});
}

Real apply(Op op, Real a) { return Real(emit(a, op, a.value)); }

Real apply(Op op, Real a, Real b) {
  const Real& model = a.site ? a : b;
  return Real(emit(model, op, valueOf(a, model), valueOf(b, model)));
}

Real fma(Real a, Real b, Real c) {
  const Real& model = a.site ? a : b;
  const Value first = valueOf(a, model);
  const Value second = valueOf(b, model);
  return Real(emit(model, Op::Fma, first, second, valueOf(c, model)));
}

Real select(Truth condition, Real a, Real b) {
  const Real& model = a.site ? a : b;
  return Real(emit(model, Op::Select, condition.value, valueOf(a, model), valueOf(b, model)));
}

Real ldexp(Real x, Bits power) { return Real(emit(x, Op::FLdexp, x.value, word(x, power).value)); }

Real copySign(Real magnitude, Real sign) {
  const FloatMath math(sign.site->context, sign.site->in);
  return Real({sign.site, math.copySign(valueOf(magnitude, sign), sign.value)});
}

Real convert(Real x, ir::Type type) {
  return Real({x.site, FloatMath(x.site->context, x.site->in).exact().convert(x.value, type)});
}

Real toReal(Bits signedInteger, ir::Type type) {
  return Real({signedInteger.site, signedInteger.builder().convert(Op::SToF, type, signedInteger.value)});
}

Bits toInteger(Real x) { return Bits({x.site, x.builder().convert(Op::FToS, ir::Type::B32, x.value)}); }

Real polynomial(Real x, std::span<const double> coefficients) {
  Real sum = coefficients[0];
  for (const double coefficient : coefficients.subspan(1)) sum = fma(sum, x, coefficient);
  return sum;
}

}  // namespace wavecc::spirv::opencl
