// IR values with operators, so that a numerical formula reads as it would in C.
//
// A literal takes the width of the term beside it. Floats are exact: no rule fuses or reorders what is written.
#pragma once

#include <concepts>
#include <initializer_list>
#include <limits>

#include "spirv/context.h"

namespace wavecc::spirv::opencl {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// The instruction that a formula stands for.
struct Site {
  Context& context;
  const Instruction& in;
};

struct Term {
  const Site* site = nullptr;  // Null in a literal.
  Value value;

  ir::Builder& builder() const { return site->context.builder; }
  ir::Type type() const { return builder().typeOf(value); }
  unsigned width() const { return ir::bitsOf(type()); }
};

struct Truth : Term {};

// An integer. Its operators take it as signed, except for the shift to the right.
struct Bits : Term {
  Bits() = default;
  explicit Bits(Term term) : Term(term) {}
  Bits(std::integral auto number) : literal(uint64_t(number)) {}

  Bits like(uint64_t bits) const { return Bits({site, builder().constant(type(), bits)}); }

  uint64_t literal = 0;
};

struct Real : Term {
  Real() = default;
  explicit Real(Term term) : Term(term) {}
  Real(std::floating_point auto number) : literal(number) {}

  Real like(double number) const { return Real({site, builder().floating(type(), number)}); }
  bool isDouble() const { return type() == ir::Type::B64; }

  double literal = 0;
};

Truth operator&(Truth a, Truth b);
Truth operator|(Truth a, Truth b);
Truth operator^(Truth a, Truth b);
Truth operator!(Truth a);

// Any operation whose operands have one width, apart from the count of a shift.
Bits apply(ir::Op op, Bits a);
Bits apply(ir::Op op, Bits a, Bits b);
inline Bits operator+(Bits a, Bits b) { return apply(ir::Op::Add, a, b); }
inline Bits operator-(Bits a, Bits b) { return apply(ir::Op::Sub, a, b); }
inline Bits operator*(Bits a, Bits b) { return apply(ir::Op::Mul, a, b); }
inline Bits operator&(Bits a, Bits b) { return apply(ir::Op::And, a, b); }
inline Bits operator|(Bits a, Bits b) { return apply(ir::Op::Or, a, b); }
inline Bits operator^(Bits a, Bits b) { return apply(ir::Op::Xor, a, b); }
inline Bits operator<<(Bits a, Bits count) { return apply(ir::Op::Shl, a, count); }
inline Bits operator>>(Bits a, Bits count) { return apply(ir::Op::UShr, a, count); }
inline Truth operator==(Bits a, Bits b) { return {apply(ir::Op::Eq, a, b)}; }
inline Truth operator!=(Bits a, Bits b) { return {apply(ir::Op::Ne, a, b)}; }
inline Truth operator<(Bits a, Bits b) { return {apply(ir::Op::SLt, a, b)}; }
inline Truth below(Bits a, Bits b) { return {apply(ir::Op::ULt, a, b)}; }
inline Truth isOdd(Bits a) { return (a & 1) != 0; }
Bits select(Truth condition, Bits a, Bits b);  // Two literals are B32.
Bits zeroOrOne(Truth condition, ir::Type type);
Bits zeroExtend(Bits a, ir::Type type);  // These two truncate as well.
Bits signExtend(Bits a, ir::Type type);
Bits join(Bits low, Bits high);
Bits upperHalf(Bits a);
inline Bits signBit(const Term& like) { return Bits(like).like(uint64_t{1} << (like.width() - 1)); }

Real apply(ir::Op op, Real a);
Real apply(ir::Op op, Real a, Real b);
Real fma(Real a, Real b, Real c);
inline Real operator-(Real a) { return a.site ? apply(ir::Op::FNeg, a) : Real(-a.literal); }
inline Real operator+(Real a, Real b) { return apply(ir::Op::FAdd, a, b); }
inline Real operator-(Real a, Real b) { return a + -b; }
inline Real operator*(Real a, Real b) { return apply(ir::Op::FMul, a, b); }
inline Real operator/(Real a, Real b) { return apply(ir::Op::FDiv, a, b); }
inline Truth operator==(Real a, Real b) { return {apply(ir::Op::FEq, a, b)}; }
inline Truth operator<(Real a, Real b) { return {apply(ir::Op::FLt, a, b)}; }
inline Truth operator<=(Real a, Real b) { return {apply(ir::Op::FLe, a, b)}; }
inline Truth operator>(Real a, Real b) { return b < a; }
inline Truth operator>=(Real a, Real b) { return b <= a; }
inline Truth differs(Real a, Real b) { return {apply(ir::Op::FNe, a, b)}; }  // False for NaN.
inline Real fabs(Real x) { return apply(ir::Op::FAbs, x); }
inline Real rint(Real x) { return apply(ir::Op::FRoundEven, x); }
inline Real trunc(Real x) { return apply(ir::Op::FTrunc, x); }
inline Real mantissa(Real x) { return apply(ir::Op::FMantissa, x); }
inline Bits exponent(Real x) { return Bits(apply(ir::Op::FExponent, x)); }
inline Truth isNan(Real x) { return {(!Truth{apply(ir::Op::FEq, x, x)})}; }
inline Truth isInfinite(Real x) { return fabs(x) == kInfinity; }
inline Truth isFinite(Real x) { return fabs(x) < kInfinity; }
inline Truth hasSignBit(Real x) { return Bits(x) < 0; }
Real select(Truth condition, Real a, Real b);  // One of the two must be a term.
Real ldexp(Real x, Bits power);
Real copySign(Real magnitude, Real sign);
Real convert(Real x, ir::Type type);
Real toReal(Bits signedInteger, ir::Type type);
Bits toInteger(Real x);                                         // A B32, which saturates.
Real polynomial(Real x, std::span<const double> coefficients);  // The highest power comes first.

// A term that control flow may change.
template <typename Kind>
class Mutable {
 public:
  explicit Mutable(Kind first) : site_(first.site), variable_(first.builder().declare(first.type())) { set(first); }

  void set(Kind term) { site_->context.builder.write(variable_, term.value); }
  Kind get() const { return Kind({site_, site_->context.builder.read(variable_)}); }

 private:
  const Site* site_;
  ir::Variable variable_;
};

}  // namespace wavecc::spirv::opencl
