// The conditions of the rules, and the words that they may use.
#include <algorithm>
#include <cmath>

#include "ir/evaluate.h"
#include "ir/rules/rules.h"
#include "support/bits.h"

namespace wavecc::ir::rules {
namespace {

// What is known of a value that a variable matched.
class Known {
 public:
  Known(const Function& function, Value value) : function_(function), value_(value) {}

  unsigned width() const { return bitsOf(function_[value_].type); }
  uint64_t ones() const { return width() > 32 ? ofWide() : function_.bounds[value_].possibleOnes & lowBits(width()); }
  uint64_t largest() const {
    return width() > 32 ? ofWide() : std::min<uint64_t>(function_.bounds[value_].largest, ones());
  }

  bool lacks(uint64_t bits) const { return (ones() & bits) == 0; }
  bool fits(uint64_t bitCount) const { return largest() <= lowBits(unsigned(bitCount)); }
  bool isNatural() const { return fits(width() - 1); }
  bool canBe(uint64_t constant) const { return constant <= largest() && (constant & ~ones()) == 0; }

  // Without overflow.
  bool canAdd(uint64_t constant) const { return constant <= lowBits(width()) - largest(); }
  bool canMultiply(uint64_t constant) const {
    uint64_t product = 0;
    return !__builtin_mul_overflow(largest(), constant, &product) && product <= lowBits(width());
  }
  // Without a carry into that bit.
  bool canAddBelow(uint64_t constant, uint64_t bit) const {
    const uint64_t mask = lowBits(unsigned(bit));
    return std::min(ones() & mask, largest()) <= (~constant & mask);
  }

  // An argument or a push constant, or a product of a few.
  bool isParameter(unsigned depth = 2) const {
    const Instruction& source = function_[value_];
    const auto operand = [&](unsigned index) { return Known(function_, source.operands[index]); };
    if (source.op == Op::Mul) return depth && operand(0).isParameter(depth - 1) && operand(1).isParameter(depth - 1);
    return source.op == Op::Argument || source.space == Space::PushConstant;
  }

  // Testing a loop's counter in place of its next value would keep both alive.
  bool isCounter() const { return function_[value_].op == Op::LoopPhi; }

 private:
  uint64_t ofWide() const {
    const Instruction& source = function_[value_];
    if (source.op == Op::ZeroExtend) return function_.bounds[source.operands[0]].possibleOnes;
    return source.op == Op::Const ? source.constant() : UINT64_MAX;
  }

  const Function& function_;
  Value value_;
};

bool isPowerOfTwo(uint64_t bits) { return std::has_single_bit(bits); }
bool isLowMask(uint64_t bits) { return bits && (bits & (bits + 1)) == 0; }
bool divides(uint64_t divisor, uint64_t number) { return divisor && number % divisor == 0; }
unsigned bitWidth(uint64_t bits) { return std::bit_width(bits); }

// A float so near to 1 that the product of two such is a normal number.
bool isModerate(uint64_t bits, unsigned width) {
  const double magnitude = std::fabs(floatValue(typeOfBits(width), bits));
  const double limit = width == 16 ? 0x1p7 : 0x1p60;
  return magnitude <= limit && magnitude * limit >= 1;
}

bool isFloatPowerOfTwo(uint64_t bits, unsigned width) {
  int exponent = 0;
  return std::fabs(std::frexp(floatValue(typeOfBits(width), bits), &exponent)) == 0.5;
}

}  // namespace

bool conditionHolds(unsigned rule, const Match& match) {
  const Function& function = match.function;
  const Known x(function, match.variables[0]), y(function, match.variables[1]), z(function, match.variables[2]);
  const auto constant = [&](Value value) { return value ? function[value].constant() : 0; };
  const uint64_t c = constant(match.constants[0]), d = constant(match.constants[1]), e = constant(match.constants[2]);

  // The widths of the first operand, and of the result or of what is compared.
  const unsigned innerWidth = bitsOf(function[match.root.operands[0]].type);
  const unsigned width = match.root.type == Type::Bool ? innerWidth : bitsOf(match.root.type);
  const uint64_t all = lowBits(width);
  const unsigned waveSize = function.shader->waveSize;

  const bool saturates = match.flags.has(Flag::Saturate);
  const bool inexact = !match.flags.has(Flag::Exact) && !function.shader->floatMode.mustFlush;
  // The rule may also disregard NaN, infinity and the sign of zero.
  const bool ordinary = inexact && !function.shader->floatMode.keepSpecialValues;

  constexpr unsigned kFirst = __COUNTER__ + 1;
  switch (rule) {
#define RULE(pattern, replacement, ...) \
  case __COUNTER__ - kFirst: return std::array{__VA_OPT__(bool(__VA_ARGS__), ) true}[0];
#include "ir/rules/all.def"
    default: return false;
  }
}

}  // namespace wavecc::ir::rules
