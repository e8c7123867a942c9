// Operations across the lanes of a wave, and what else the wave provides.
#include "backend/lane_patterns.h"
#include "ir/evaluate.h"
#include "ir/matrix.h"
#include "llvm/symbols.h"
#include "llvm/text/translation.h"
#include "support/bits.h"

namespace wavecc::llvm {
namespace {

using backend::kSwizzleLanes;
using ir::Op;
using ir::Type;
using target::Feature;

std::string maskType(const Translation& to) { return fmt::format("i{}", to.shader.waveSize); }

Term lanesBelow(Translation& to, const Terms& mask) {
  const Term low = to.call("i32", "amdgcn.mbcnt.lo", {mask[0], word(0)});
  return to.shader.waveSize == 32 ? low : to.call("i32", "amdgcn.mbcnt.hi", {mask[1], low});
}

Term ballot(Translation& to, const Term& condition) { return to.call(maskType(to), "amdgcn.ballot", {condition}); }

// Each round serves all the lanes that name one source. No lane leaves, so every source stays readable.
Term shuffleByRounds(Translation& to, const Term& value, const Term& source) {
  const Term waiting = to.declare(maskType(to));
  const Term result = to.declare("i32");
  const std::string round = to.newLabel(), done = to.newLabel();
  to.write(waiting, ballot(to, truth(true)));
  to.write(result, value);
  to.place(round);
  const Term lanes = to.read(waiting);
  const Term first = to.cast("trunc", to.call(lanes.type, "cttz", {lanes, truth(true)}), "i32");
  const Term named = to.call("i32", "amdgcn.readlane", {source, first});
  const Term isServed = to.compare("icmp eq", source, named);
  const Term found = to.call("i32", "amdgcn.readlane", {value, named});
  to.write(result, to.select(isServed, found, to.read(result)));
  const Term rest = to.binary("and", lanes, to.binary("xor", ballot(to, isServed), {lanes.type, "-1"}));
  to.write(waiting, rest);
  to.branch(to.compare("icmp ne", rest, word(0)), round, done);
  to.place(done);
  return to.read(result);
}

bool staysInHalf(const ir::Function& function, ir::Value source) {
  const ir::Instruction& index = function[source];
  return index.op == Op::Xor && function[index.operands[0]].op == Op::LaneId &&
         function.bounds[index.operands[1]].largest < kSwizzleLanes;
}

Term shuffle(Translation& to, const ir::Instruction& instruction) {
  const Term value = to.use(instruction.operands[0]);
  const Term source = to.binary("and", to.use(instruction.operands[1]), word(to.shader.waveSize - 1));
  const bool reaches = to.shader.waveSize == 32 || to.chip.has(Feature::WholeWavePermute) ||
                       (to.chip.has(Feature::Dpp) && staysInHalf(to.ir, instruction.operands[1]));
  if (!reaches) return shuffleByRounds(to, value, source);
  return to.call("i32", "amdgcn.ds.bpermute", {to.binary("shl", source, word(2)), value});
}

// Doubles the size of a group of lanes in each step, with every lane active.
//
// LLVM cannot spill what it computes so, and crashes when it has no VGPR left. Both ends are therefore tied to
// statements that keep their order, so that reductions do not overlap.
class Combiner {
 public:
  Combiner(Translation& to, const ir::Instruction& instruction)
      : to_(to),
        op_(instruction.reduction().op),
        type_(instruction.type),
        identity_(integer(integerType(type_), ir::identityOf(op_, type_))),
        total_(to.call(identity_.type, "amdgcn.set.inactive", {tie(to.use(instruction.operands[0])), identity_})) {}

  Term reduce(unsigned clusterSize) {
    for (unsigned size = 1; size < clusterSize; size *= 2)
      total_ = size < kSwizzleLanes ? add(total_, swizzle(kSwizzleLanes - 1, 0, size)) : add(lane(0), lane(size));
    return finish(total_);
  }

  // The upper half of each group takes in the total of the lower half, which that half's last lane has.
  Term scan(bool isExclusive) {
    const Term id = laneId(to_);
    Term before = identity_;
    for (unsigned size = 1; size < to_.shader.waveSize; size *= 2) {
      const Term lower = size < kSwizzleLanes ? swizzle(kSwizzleLanes - 2 * size, size - 1, 0) : lane(size - 1);
      const Term isUpper = to_.compare("icmp ne", to_.binary("and", id, word(size)), word(0));
      total_ = to_.select(isUpper, add(lower, total_), total_);
      if (isExclusive) before = to_.select(isUpper, add(lower, before), before);
    }
    return finish(isExclusive ? before : total_);
  }

 private:
  Term add(const Term& a, const Term& b) {
    const std::string type = ir::isFloatOp(op_) ? floatType(type_) : a.type;
    const Term first = to_.as(a, type);
    return to_.as(combine(to_, op_, first, to_.as(b, type), true), a.type);
  }

  Term swizzle(uint32_t kept, uint32_t set, uint32_t flipped) {
    const Term pattern = word(backend::swizzleOfBits(kept, set, flipped));
    Terms dwords = type_ < Type::B32 ? Terms{to_.cast("zext", total_, "i32")} : to_.split(total_, ir::dwordsOf(type_));
    for (Term& dword : dwords) dword = to_.call("i32", "amdgcn.ds.swizzle", {dword, pattern});
    return to_.cast("trunc", to_.join(dwords), total_.type);
  }

  Term lane(unsigned number) { return to_.call(total_.type, "amdgcn.readlane", {total_, word(number)}); }

  Term finish(const Term& result) {
    Term finished = to_.call(result.type, "amdgcn.strict.wwm", {result});
    tie(finished);
    return finished;
  }

  Term tie(const Term& term) {
    const Term wide = type_ < Type::B32 ? to_.cast("zext", term, "i32") : term;
    const Term tied = to_.let(wide.type, R"(call {} asm sideeffect "", "=v,0"({}))", wide.type, wide);
    return to_.cast("trunc", tied, term.type);
  }

  Translation& to_;
  Op op_;
  Type type_;
  Term identity_, total_;
};

Term matrixProduct(Translation& to, const ir::Instruction& instruction) {
  const auto product = ir::MatrixProduct(instruction.immediate);
  const auto operand = [&](unsigned index, const char* element, unsigned perDword) {
    const ir::Value value = instruction.operands[index];
    return to.as(to.use(value), vectorType(perDword * ir::dwordsOf(to.ir[value].type), element));
  };
  if (isOfBytes(product)) {
    const Terms operands = {truth(signsOf(product) & 1), operand(0, "i32", 1),
                            truth(signsOf(product) & 2), operand(1, "i32", 1),
                            operand(2, "i32", 1),        truth(instruction.flags.has(ir::Flag::Saturate))};
    return to.call(operands[4].type, "amdgcn.wmma.i32.16x16x16.iu8", operands);
  }
  const bool givesHalves = product == ir::MatrixProduct::HalvesToHalves;
  Terms operands = {operand(0, "half", 2), operand(1, "half", 2),
                    givesHalves ? operand(2, "half", 2) : operand(2, "float", 1)};
  if (givesHalves) operands.push_back(truth(false));
  return to.call(operands[2].type, givesHalves ? "amdgcn.wmma.f16.16x16x16.f16" : "amdgcn.wmma.f32.16x16x16.f16",
                 operands);
}

// The symbol's value is a distance, which the reader of the object fills in. It needs both halves in the code.
Term addressOf(Translation& to, const std::string& symbol) {
  const Term distance = to.cast("ptrtoint", {"ptr addrspace(4)", "@" + symbol}, "i64");
  return to.binary("add", to.programCounter, symbol == kConstantsSymbol ? distance : to.hideInSgprs(distance));
}

}  // namespace

Term laneId(Translation& to) { return lanesBelow(to, {word(UINT32_MAX), word(UINT32_MAX)}); }

Term swizzleQuad(Translation& to, const Term& dword, uint32_t pattern) {
  if (!to.chip.has(Feature::Dpp))
    return to.call("i32", "amdgcn.ds.swizzle", {dword, word(backend::swizzleOfQuads(pattern))});
  return to.call("i32", "amdgcn.update.dpp",
                 {{"i32", "poison"}, dword, word(pattern), word(0xf), word(0xf), truth(true)});
}

Term translateAcrossLanes(Translation& to, const ir::Instruction& instruction) {
  const auto [a, b, unused] = instruction.operands;
  switch (instruction.op) {
    case Op::ConstantAddress: return addressOf(to, std::string(kConstantsSymbol));
    case Op::DataAddress: return addressOf(to, fmt::format("{}{}", kVariablePrefix, instruction.immediate));
    case Op::WaveClock: return to.call("i64", "readcyclecounter", {});
    case Op::DeviceClock: return to.call("i64", "readsteadycounter", {});
    case Op::LaneId: return laneId(to);
    case Op::LanesBelow: return lanesBelow(to, to.useDwords(a));
    case Op::InverseBallot: {
      const Term lane = to.cast("zext", laneId(to), "i64");
      return to.cast("trunc", to.binary("lshr", to.use(a), lane), "i1");
    }
    case Op::Ballot: return to.cast("zext", ballot(to, to.use(a)), "i64");
    case Op::AssumeUniform:
    case Op::ReadFirstLane: return to.call(integerType(instruction.type), "amdgcn.readfirstlane", {to.use(a)});
    case Op::ReadLane: return to.call("i32", "amdgcn.readlane", {to.use(a), to.use(b)});
    case Op::Shuffle: return shuffle(to, instruction);
    case Op::Reduce: return Combiner(to, instruction).reduce(instruction.reduction().clusterSize);
    case Op::InclusiveScan:
    case Op::ExclusiveScan: return Combiner(to, instruction).scan(instruction.op == Op::ExclusiveScan);
    case Op::MatrixProduct: return matrixProduct(to, instruction);
    default: failToTranslate(instruction);
  }
}

}  // namespace wavecc::llvm
