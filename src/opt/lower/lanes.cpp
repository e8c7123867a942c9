// Operations across lanes on booleans, and on integers of 8, 16 and 64 bits.
#include "opt/lower/legalizer.h"
#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;
using enum Op;

Value byDwords(Legalizer& make, const Instruction& instruction) {
  std::array<Value, dwordsOf(Type::B512)> words;
  for (unsigned i = 0; i < dwordsOf(instruction.type); ++i)
    words[i] = make.repeat(instruction, make.builder.extract(Type::B32, instruction.operands[0], 4 * i));
  return make.collect({words.data(), dwordsOf(instruction.type)});
}

// Counts the lanes that could change the result.
Value combineBooleans(Legalizer& make, const Instruction& instruction) {
  const auto [op, clusterSize, padding] = instruction.reduction();
  const Value input = instruction.operands[0];
  Value lanes = make(Ballot, op == And ? make(Not, input) : input);
  if (instruction.op != Reduce) {
    lanes = make(LanesBelow, lanes);
  } else {
    if (make.builder.shader().waveSize == 32) lanes = make.low(lanes);
    if (clusterSize < make.builder.shader().waveSize) {
      const Value first = make(And, make.builder.emit(LaneId), -clusterSize);
      lanes = make(And, make.low(make(UShr, lanes, first)), lowBits(clusterSize));
    }
    if (op == Xor) lanes = make(PopCount, lanes);
  }
  const Value result = make(op == And ? Eq : Ne, op == Xor ? make(And, lanes, 1) : lanes, 0);
  return instruction.op == InclusiveScan ? make(op, result, input) : result;
}

// Minima and maxima work in the top bits, where the 32-bit identities are right for the narrow type too.
Value combineNarrow(Legalizer& make, const Instruction& instruction) {
  const Op op = instruction.reduction().op;
  const unsigned shift = op == UMin || op == UMax || op == SMin || op == SMax ? 32 - bitsOf(instruction.type) : 0;
  const Value word = make(Shl, make.convert(AnyExtend, Type::B32, instruction.operands[0]), shift);
  return make.builder.extract(instruction.type, make.repeat(instruction, word), shift / 8);
}

// Pieces of 24 bits leave room for the carries of a whole wave.
Value sumPairs(Legalizer& make, const Instruction& instruction) {
  Value total = make.builder.constant(Type::B64, 0);
  for (unsigned shift = 0; shift < 64; shift += 24) {
    const Value piece = make(And, make.low(make(UShr, instruction.operands[0], shift)), lowBits(24));
    total = make(Add, total, make(Shl, make.convert(ZeroExtend, Type::B64, make.repeat(instruction, piece)), shift));
  }
  return total;
}

uint64_t identityOfPairs(Op op) {
  switch (op) {
    case Mul: return 1;
    case UMin: return UINT64_MAX;
    case SMin: return INT64_MAX;
    case SMax: return INT64_MIN;
    default: return 0;
  }
}

Value combineLaneByLane(Legalizer& make, const Instruction& instruction) {
  const auto [op, clusterSize, padding] = instruction.reduction();
  Builder& builder = make.builder;
  const Value self = builder.emit(LaneId);
  const Variable total = builder.declare(Type::B64);
  const Variable waiting = builder.declare(Type::B64);
  builder.write(total, builder.constant(Type::B64, identityOfPairs(op)));
  builder.write(waiting, make(Ballot, builder.boolean(true)));

  const ScopeId loop = builder.beginLoop(Hint::Never);
  const Value lanes = builder.read(waiting);
  const Value lane = make(TrailingZeros, lanes);
  const Value before = builder.read(total);
  const Value after = make(op, before, make(ReadLane, instruction.operands[0], lane));
  const Value counts = instruction.op == Reduce ? make(ULt, make(Xor, lane, self), clusterSize)
                                                : make(instruction.op == InclusiveScan ? ULe : ULt, lane, self);
  builder.write(total, make(Select, counts, after, before));
  builder.write(waiting, make(And, lanes, make(Sub, lanes, 1)));
  builder.exitIf(loop, make(Eq, builder.read(waiting), 0));
  builder.end();
  return builder.read(total);
}

}  // namespace

Value lowerLaneMove(Legalizer& make, const Instruction& instruction) {
  const Value input = instruction.operands[0];
  if (instruction.type == Type::Bool) return make(Ne, make.repeat(instruction, make(Select, input, 1, 0)), 0);
  if (instruction.type > Type::B32) return byDwords(make, instruction);

  // The new bits must be uniform too, for a promise about them to hold.
  const Value word = make.convert(instruction.op == AssumeUniform ? ZeroExtend : AnyExtend, Type::B32, input);
  return make.builder.extract(instruction.type, make.repeat(instruction, word));
}

Value lowerReduction(Legalizer& make, const Instruction& instruction) {
  if (instruction.type == Type::Bool) return combineBooleans(make, instruction);
  if (instruction.type < Type::B32) return combineNarrow(make, instruction);
  switch (instruction.reduction().op) {
    case And:
    case Or:
    case Xor: return byDwords(make, instruction);
    case Add: return sumPairs(make, instruction);
    default: return combineLaneByLane(make, instruction);
  }
}

}  // namespace wavecc::opt
