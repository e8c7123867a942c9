// Integers of 8, 16 and 64 bits, in terms of 32-bit operations.
#include "opt/lower/legalizer.h"
#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;
using enum Op;

// How a narrow operation's operands must be widened.
Op extensionFor(Op op) {
  // clang-format off
  switch (op) {
    case SShr: case SMulHigh: case SDiv: case SRem: case SMod: case SMin: case SMax: case SAbs: case SAddSat: case SLt:
    case SLe:
      return SignExtend;
    case And: case Or: case Xor: case Not: case Shl: case BitSelect: case BitReverse: case Add: case Sub: case Mul:
      return AnyExtend;
    default:
      return ZeroExtend;
  }
  // clang-format on
}

Value widened(Legalizer& make, Op op, unsigned width, Value a, Value b, Value c) {
  switch (op) {
    case Shl:
    case UShr:
    case SShr: return make(op, a, make(And, b, width - 1));
    case BitReverse: return make(UShr, make(BitReverse, a), 32 - width);
    case LeadingZeros: return make(LeadingZeros, make(Shl, a, 32 - width));
    case UMulHigh:
    case SMulHigh: return make(UShr, make(Mul, a, b), width);
    case UAddSat: return make(UMin, make(Add, a, b), lowBits(width));
    case SAddSat: return make(SMin, make(SMax, make(Add, a, b), ~lowBits(width - 1)), lowBits(width - 1));
    default: return make(op, a, b, c);
  }
}

Value wholeProduct(Legalizer& make, Value a, Value b) {
  const Value low = make(Mul, a, b);
  return make.join(low, make(UMulHigh, a, b));
}

bool isSignExtended(Legalizer& make, Value pair) {
  if (const std::optional<uint64_t> bits = make.builder.constantOf(pair)) return int64_t(*bits) == int32_t(*bits);
  const Instruction high = make.builder[make.high(pair)];
  return high.op == SShr && high.operands[0] == make.low(pair) && make.builder.constantOf(high.operands[1]) == 31;
}

Value multiply(Legalizer& make, Value a, Value b) {
  const Value low = make(Mul, make.low(a), make.low(b));
  if (isSignExtended(make, a) && isSignExtended(make, b))
    return make.join(low, make(SMulHigh, make.low(a), make.low(b)));
  Value high = make(UMulHigh, make.low(a), make.low(b));
  high = make(Add, high, make(Mul, make.low(a), make.high(b)));
  return make.join(low, make(Add, high, make(Mul, make.high(a), make.low(b))));
}

// Long multiplication. No sum here can overflow.
Value multiplyHigh(Legalizer& make, Value a, Value b) {
  const auto plus = [&](Value pair, Value word) { return make(Add, pair, make.convert(ZeroExtend, Type::B64, word)); };
  const Value carry = make(UMulHigh, make.low(a), make.low(b));
  const Value first = plus(wholeProduct(make, make.high(a), make.low(b)), carry);
  const Value second = plus(wholeProduct(make, make.low(a), make.high(b)), make.low(first));
  const Value top = plus(wholeProduct(make, make.high(a), make.high(b)), make.high(first));
  return plus(top, make.high(second));
}

Value isNegative(Legalizer& make, Value pair) { return make(SLt, make.high(pair), 0); }

Value signedMultiplyHigh(Legalizer& make, Value a, Value b) {
  Value high = multiplyHigh(make, a, b);
  high = make(Sub, high, make(Select, isNegative(make, a), b, 0));
  return make(Sub, high, make(Select, isNegative(make, b), a, 0));
}

// A count of -1, for an empty half, stays the largest.
Value countZeros(Legalizer& make, Op op, Value near, Value far) {
  const Value beyond = make(Or, make(op, far), 32);
  return make(UMin, make(op, near), beyond);
}

Value byHalves(Legalizer& make, const Instruction& instruction) {
  std::array<Value, 2> halves;
  for (unsigned half = 0; half < 2; ++half) {
    Instruction part = {.op = instruction.op, .type = Type::B32};
    for (unsigned i = 0; i < info(part.op).operandCount; ++i)
      part.operands[i] = make.builder.extract(Type::B32, instruction.operands[i], 4 * half);
    halves[half] = make.emit(part);
  }
  return make.collect(halves);
}

}  // namespace

Value lowerNarrowInteger(Legalizer& make, const Instruction& instruction) {
  const unsigned width = bitsOf(make.typeOf(instruction.operands[0]));
  std::array<Value, 3> operands;
  for (unsigned i = 0; i < info(instruction.op).operandCount; ++i)
    operands[i] = make.convert(extensionFor(instruction.op), Type::B32, instruction.operands[i]);
  const Value result = widened(make, instruction.op, width, operands[0], operands[1], operands[2]);
  return instruction.type == Type::Bool ? result : make.builder.extract(instruction.type, result);
}

Value lowerWideInteger(Legalizer& make, const Instruction& instruction) {
  const auto [a, b, c] = instruction.operands;
  switch (instruction.op) {
    case Mul: return multiply(make, a, b);
    case UMulHigh: return multiplyHigh(make, a, b);
    case SMulHigh: return signedMultiplyHigh(make, a, b);
    case UMin: return make(Select, make(ULt, a, b), a, b);
    case UMax: return make(Select, make(ULt, a, b), b, a);
    case SMin: return make(Select, make(SLt, a, b), a, b);
    case SMax: return make(Select, make(SLt, a, b), b, a);
    case SAbs: return make(Select, isNegative(make, a), make(Sub, 0, a), a);
    case BitReverse: return make.join(make(BitReverse, make.high(a)), make(BitReverse, make.low(a)));
    case PopCount: return make(Add, make(PopCount, make.low(a)), make(PopCount, make.high(a)));
    case TrailingZeros: return countZeros(make, TrailingZeros, make.low(a), make.high(a));
    case LeadingZeros: return countZeros(make, LeadingZeros, make.high(a), make.low(a));
    default: return byHalves(make, instruction);
  }
}

Value lowerSaturatingAdd(Legalizer& make, const Instruction& instruction) {
  const auto [a, b, unused] = instruction.operands;
  const Type type = instruction.type;
  const Value sum = make(Add, a, b);
  if (instruction.op == UAddSat) return make(Select, make(ULt, sum, a), -1, sum);
  const uint64_t largest = lowBits(bitsOf(type) - 1);
  const Value negative = type == Type::B64 ? isNegative(make, b) : make(SLt, b, 0);
  const Value limit = make(Select, negative, make.builder.constant(type, largest + 1), largest);
  return make(Select, make(Xor, negative, make(SLt, sum, a)), limit, sum);
}

Value lowerExtension(Legalizer& make, const Instruction& instruction) {
  const Value word = make.convert(instruction.op, Type::B32, instruction.operands[0]);
  if (instruction.type == Type::B16) return make.builder.extract(Type::B16, word);
  return make.join(word, instruction.op == SignExtend ? make(SShr, word, 31) : make.builder.word(0));
}

}  // namespace wavecc::opt
