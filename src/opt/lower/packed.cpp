// Dot products and pairwise operations, for chips that lack the instruction.
#include "ir/pairwise.h"
#include "opt/lower/legalizer.h"

namespace wavecc::opt {
namespace {

using namespace ir;
using enum Op;

// Of the fields that lie at `shift` in the first two operands.
Value fieldProduct(Legalizer& make, const Instruction& dot, unsigned shift, unsigned width) {
  const Value first = make(dot.op == UDot4 || dot.op == UDot2 ? UBitField : SBitField, dot.operands[0], shift, width);
  const Value second = make(dot.op == SDot4 || dot.op == SDot2 ? SBitField : UBitField, dot.operands[1], shift, width);
  return make(Mul, first, second);
}

Value dotOfBytes(Legalizer& make, const Instruction& dot) {
  const bool saturates = dot.flags.has(Flag::Saturate);
  Value sum = saturates ? make.builder.word(0) : dot.operands[2];
  for (unsigned shift = 0; shift < 32; shift += 8) sum = make(Add, sum, fieldProduct(make, dot, shift, 8));
  return saturates ? make(dot.op == UDot4 ? UAddSat : SAddSat, sum, dot.operands[2]) : sum;
}

// Flipping the top bit of an unsigned byte gives a signed one that is 128 less.
Value mixedDotBySigned(Legalizer& make, const Instruction& dot) {
  constexpr uint32_t kTopBits = 0x80808080;
  const auto [a, b, addend] = dot.operands;
  const bool saturates = dot.flags.has(Flag::Saturate);
  const Value shifted = make(SDot4, a, make(Xor, b, kTopBits), saturates ? make.builder.word(0) : addend);
  const Value sum = make(Sub, shifted, make(SDot4, a, kTopBits, 0));
  return saturates ? make(SAddSat, sum, addend) : sum;
}

Value dotOfShorts(Legalizer& make, const Instruction& dot) {
  const Value addend = dot.operands[2];
  const Value first = fieldProduct(make, dot, 0, 16);
  const Value second = fieldProduct(make, dot, 16, 16);
  if (!dot.flags.has(Flag::Saturate)) return make(Add, make(Add, first, addend), second);
  if (dot.op == UDot2) return make(UAddSat, make(UAddSat, first, addend), second);

  // The products sum to 2^31 at most, which alone does not fit.
  const Value sum = make(Add, first, second);
  const Value excess = make(Select, make(Eq, sum, INT32_MIN), 1, 0);
  return make(SAddSat, make(SAddSat, make(Sub, sum, excess), addend), excess);
}

// A float holds the product of two halves exactly, so the back end may fuse it or not.
Value dotOfHalves(Legalizer& make, const Instruction& dot) {
  Value sum = dot.operands[2];
  for (const unsigned offset : {0, 2}) {
    const auto factor = [&](unsigned index) {
      return make.convert(FConvert, Type::B32, make.builder.extract(Type::B16, dot.operands[index], offset));
    };
    const Value product = make.emit({.op = FMul, .type = Type::B32, .operands = {factor(0), factor(1)}});
    sum = make.emit({.op = FAdd, .type = Type::B32, .operands = {product, sum}});
  }
  return sum;
}

}  // namespace

Value lowerDotProduct(Legalizer& make, const Instruction& instruction) {
  if (instruction.op == FDot2) return dotOfHalves(make, instruction);
  if (instruction.op == UDot2 || instruction.op == SDot2) return dotOfShorts(make, instruction);
  return make.chip.has(target::Feature::DotProducts) ? mixedDotBySigned(make, instruction)
                                                     : dotOfBytes(make, instruction);
}

Value lowerPairwise(Legalizer& make, const Instruction& instruction) {
  std::array<Value, 2> results;
  for (unsigned half = 0; half < results.size(); ++half) {
    Instruction part = {.op = halfOperationOf(instruction), .type = Type::B16, .flags = instruction.flags};
    for (unsigned i = 0; i < info(part.op).operandCount; ++i)
      part.operands[i] = make.builder.extract(Type::B16, instruction.operands[i], 2 * half);
    if (part.op >= Shl && part.op <= SShr) part.operands[1] = make.convert(ZeroExtend, Type::B32, part.operands[1]);
    results[half] = make.emit(part);
  }
  return make.collect(results);
}

}  // namespace wavecc::opt
