// Integer division of 32 and 64 bits, by multiplying with a reciprocal.
//
// All that depends on the divisor alone comes first, and a quotient and a remainder use the same steps, so value
// numbering shares them. Constant divisors follow Granlund and Montgomery (1994) and Robison (2005).
#include <bit>

#include "opt/lower/legalizer.h"
#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;
using enum Op;
__extension__ using Unsigned128 = unsigned __int128;

// Up to here, single precision alone gives the exact quotient.
constexpr uint64_t kLargestFloatDividend = 1U << 20;

// Multiplying by `factor` and shifting right by `shift` divides.
struct Magic {
  Unsigned128 factor;
  unsigned shift;
};

// The factor is rounded up, with the least shift that makes it exact for dividends up to `largest`.
Magic findMagic(uint64_t divisor, uint64_t largest, unsigned leastShift) {
  for (unsigned shift = leastShift;; ++shift) {
    const Unsigned128 power = Unsigned128{1} << shift;
    const Unsigned128 factor = power / divisor + 1;
    if ((factor * divisor - power) * largest < power) return {factor, shift};
  }
}

class Divider {
 public:
  Divider(Legalizer& make, Type type) : make_(make), type_(type), width_(bitsOf(type)) {}

  Value divideUnsigned(Value dividend, Value divisor, bool wantRemainder) {
    if (type_ == Type::B64 && largestOf(dividend) <= UINT32_MAX && largestOf(divisor) <= UINT32_MAX) {
      const Value word = make_(wantRemainder ? URem : UDiv, make_.low(dividend), make_.low(divisor));
      return make_.convert(ZeroExtend, type_, word);
    }
    const uint64_t constant = make_.builder.constantOf(divisor).value_or(0);
    if (std::has_single_bit(constant))
      return wantRemainder ? make_(And, dividend, constant - 1) : make_(UShr, dividend, std::countr_zero(constant));
    if (!constant && (type_ == Type::B64 || largestOf(dividend) > kLargestFloatDividend))
      return byVariable(dividend, divisor, wantRemainder);
    const Value quotient = constant ? byConstant(dividend, constant) : inFloats(dividend, divisor);
    return wantRemainder ? remainderOf(dividend, divisor, quotient) : quotient;
  }

  Value signedQuotient(Value dividend, Value divisor) {
    if (const uint64_t constant = make_.builder.constantOf(divisor).value_or(0)) {
      const int64_t number = signExtend(constant, width_);
      const Value quotient = signedByConstant(dividend, number < 0 ? -uint64_t(number) : constant);
      return number < 0 ? make_(Sub, 0, quotient) : quotient;
    }
    const Value magnitude = divideMagnitudes(dividend, divisor, false);
    return withSignOf(make_(Xor, dividend, divisor), magnitude);
  }

  Value signedRemainder(Value dividend, Value divisor) {
    if (make_.builder.constantOf(divisor)) return remainderOf(dividend, divisor, signedQuotient(dividend, divisor));
    return withSignOf(dividend, divideMagnitudes(dividend, divisor, true));
  }

  Value modulo(Value dividend, Value divisor) {
    const Value remainder = signedRemainder(dividend, divisor);
    const Value opposed = make_(SLt, withSignOf(divisor, remainder), 0);
    return make_(Select, opposed, make_(Add, remainder, divisor), remainder);
  }

 private:
  uint64_t largestOf(Value value) {
    if (type_ == Type::B32) return make_.builder.bounds(value).largest;
    return uint64_t{make_.builder.bounds(make_.high(value)).largest} << 32 |
           make_.builder.bounds(make_.low(value)).largest;
  }

  Value remainderOf(Value dividend, Value divisor, Value quotient) {
    return make_(Sub, dividend, make_(Mul, quotient, divisor));
  }

  Value withSignOf(Value model, Value magnitude) {
    const Value sign = make_(SShr, model, width_ - 1);
    return make_(Sub, make_(Xor, magnitude, sign), sign);
  }

  Value divideMagnitudes(Value dividend, Value divisor, bool wantRemainder) {
    const Value positiveDivisor = make_(SAbs, divisor);
    return divideUnsigned(make_(SAbs, dividend), positiveDivisor, wantRemainder);
  }

  Value byConstant(Value dividend, uint64_t divisor) {
    const uint64_t largest = largestOf(dividend);
    if (divisor > largest / 2) return make_(Select, make_(ULe, divisor, dividend), make_.builder.constant(type_, 1), 0);
    const uint64_t all = lowBits(width_);
    if (const Magic small = findMagic(divisor, largest, 0); small.factor <= all / largest)
      return make_(UShr, make_(Mul, dividend, uint64_t(small.factor)), small.shift);

    Magic magic = findMagic(divisor, largest, width_);
    if (magic.factor > all) {
      if (const int zeros = std::countr_zero(divisor))
        return byConstant(make_(UShr, dividend, zeros), divisor >> zeros);
      // Where rounding up needs one bit too many, rounding down works on the next dividend.
      magic.shift = width_ + std::bit_width(divisor) - 1;
      magic.factor = (Unsigned128{1} << magic.shift) / divisor;
      dividend = make_(UAddSat, dividend, 1);
    }
    return make_(UShr, make_(UMulHigh, dividend, uint64_t(magic.factor)), magic.shift - width_);
  }

  Value signedByConstant(Value dividend, uint64_t divisor) {
    if (divisor == 1) return dividend;
    if (std::has_single_bit(divisor)) {
      const unsigned shift = std::countr_zero(divisor);
      const Value bias = make_(UShr, make_(SShr, dividend, width_ - 1), width_ - shift);
      return make_(SShr, make_(Add, dividend, bias), shift);
    }
    const Magic magic = findMagic(divisor, uint64_t{1} << (width_ - 1), width_);
    Value high = make_(SMulHigh, dividend, uint64_t(magic.factor));
    if (magic.factor >> (width_ - 1)) high = make_(Add, high, dividend);
    const Value floor = make_(SShr, high, magic.shift - width_);
    return make_(Add, floor, make_(UShr, dividend, width_ - 1));
  }

  // The bias outweighs every rounding error, yet cannot carry the product up to the next integer.
  Value inFloats(Value dividend, Value divisor) {
    const Value reciprocal = make_(FMul, make_(FRcp, make_.convert(UToF, type_, divisor)), 1 + 0x1p-21);
    return make_.convert(FToU, type_, make_(FMul, make_.convert(UToF, type_, dividend), reciprocal));
  }

  // At most 2^width / divisor, and close to it.
  Value estimateReciprocal(Value divisor) {
    const Value real = make_.convert(UToF, type_, divisor);
    const Value reciprocal = type_ == Type::B64 ? refinedReciprocal(make_, real) : make_(FRcp, real);
    return make_.convert(FToU, type_, make_(FMul, reciprocal, type_ == Type::B64 ? 0x1p64 - 0x1p16 : 0x1p32 - 0x1p11));
  }

  // One Newton step leaves the reciprocal short by at most 1, if it multiplies the error by the estimate plus one.
  // The quotient is then short by at most 1 too, so it needs one correction rather than the usual two.
  Value byVariable(Value dividend, Value divisor, bool wantRemainder) {
    const Value estimate = estimateReciprocal(divisor);
    const Value error = make_(Mul, estimate, make_(Sub, 0, divisor));
    const Value reciprocal = make_(Add, estimate, make_(UMulHigh, make_(Add, estimate, 1), error));

    const Value quotient = make_(UMulHigh, dividend, reciprocal);
    const Value remainder = remainderOf(dividend, divisor, quotient);
    if (wantRemainder) return make_(UMin, remainder, make_(Sub, remainder, divisor));
    return make_(Add, quotient, make_.convert(ZeroExtend, type_, make_(Select, make_(ULe, divisor, remainder), 1, 0)));
  }

  Legalizer& make_;
  Type type_;
  unsigned width_;
};

}  // namespace

Value lowerDivision(Legalizer& make, const Instruction& instruction) {
  const auto [dividend, divisor, unused] = instruction.operands;
  Divider divider(make, instruction.type);
  switch (instruction.op) {
    case SDiv: return divider.signedQuotient(dividend, divisor);
    case SRem: return divider.signedRemainder(dividend, divisor);
    case SMod: return divider.modulo(dividend, divisor);
    default: return divider.divideUnsigned(dividend, divisor, instruction.op == URem);
  }
}

}  // namespace wavecc::opt
