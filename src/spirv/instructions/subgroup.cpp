// Operations across the lanes of a wave. Whatever concerns Booleans is done on ballots, which are scalar.
#include <algorithm>

#include "spirv/instructions/families.h"
#include "spirv/instructions/scalar_math.h"
#include "support/bits.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using enum Category;
using ir::Op;
using spv::GroupOperation;

constexpr uint32_t kQuadLanes = 4;
constexpr uint32_t kBallotWords = 4;

// In the order of the opcodes, from OpGroupNonUniformIAdd.
constexpr std::pair<Category, Op> kReductions[] = {
    {Integer, Op::Add},  {Float, Op::FAdd},   {Integer, Op::Mul}, {Float, Op::FMul},
    {Integer, Op::SMin}, {Integer, Op::UMin}, {Float, Op::FMin},  {Integer, Op::SMax},
    {Integer, Op::UMax}, {Float, Op::FMax},   {Integer, Op::And}, {Integer, Op::Or},
    {Integer, Op::Xor},  {Bool, Op::And},     {Bool, Op::Or},     {Bool, Op::Xor},
};

// The same from OpGroupIAdd, and again from OpGroupIAddNonUniformAMD.
constexpr std::pair<Category, Op> kGroupReductions[] = {
    {Integer, Op::Add},  {Float, Op::FAdd}, {Float, Op::FMin},   {Integer, Op::UMin},
    {Integer, Op::SMin}, {Float, Op::FMax}, {Integer, Op::UMax}, {Integer, Op::SMax},
};

std::pair<Category, Op> reductionOf(const Instruction& in) {
  const auto distanceFrom = [&](spv::Op first) { return uint32_t(in.opcode()) - uint32_t(first); };
  if (distanceFrom(OpGroupNonUniformIAdd) < std::size(kReductions))
    return kReductions[distanceFrom(OpGroupNonUniformIAdd)];
  for (const spv::Op first : {OpGroupIAdd, OpGroupIAddNonUniformAMD})
    if (distanceFrom(first) < std::size(kGroupReductions)) return kGroupReductions[distanceFrom(first)];
  in.unsupported();
}

class SubgroupReader {
 public:
  SubgroupReader(Context& context, const Instruction& in)
      : context_(context), builder_(context.builder), in_(in), waveSize_(context.shader.waveSize) {
    // The older KHR instructions have no scope.
    if (in.opcode() >= OpSubgroupBallotKHR && in.opcode() <= OpSubgroupReadInvocationKHR &&
        in.opcode() != OpGroupNonUniformRotateKHR)
      return;
    if (spv::Scope(context.integerConstant(in, first_++)) == spv::Scope::Subgroup) return;
    if (context.kernel) in.unsupported("only the scope Subgroup is supported");
    in.invalid("its scope must be Subgroup");
  }

  void read() {
    switch (in_.opcode()) {
      case OpGroupNonUniformElect: return defineTruth(elect());
      case OpGroupAll:
      case OpSubgroupAllKHR:
      case OpGroupNonUniformAll: return defineTruth(reduceTruth(Op::And, truth()));
      case OpGroupAny:
      case OpSubgroupAnyKHR:
      case OpGroupNonUniformAny: return defineTruth(reduceTruth(Op::Or, truth()));
      case OpSubgroupAllEqualKHR:
      case OpGroupNonUniformAllEqual: return defineTruth(allEqual());
      case OpSubgroupBallotKHR:
      case OpGroupNonUniformBallot: return readBallot();
      case OpGroupNonUniformInverseBallot: return defineTruth(builder_.emit(Op::InverseBallot, mask(first_)));
      case OpGroupNonUniformBallotBitExtract: return readBitExtract();
      case OpGroupNonUniformBallotBitCount: return defineInteger(countBits());
      case OpGroupNonUniformBallotFindLSB: return defineInteger(builder_.emit(Op::TrailingZeros, mask(first_)));
      case OpGroupNonUniformBallotFindMSB:
        return defineInteger(withConstant(Op::Xor, builder_.emit(Op::LeadingZeros, mask(first_)), 63));
      case OpSubgroupFirstInvocationKHR:
      case OpGroupNonUniformBroadcastFirst: return readMove(Op::ReadFirstLane, {});
      case OpGroupBroadcast:
      case OpSubgroupReadInvocationKHR:
      case OpGroupNonUniformBroadcast: return readMove(Op::ReadLane, laneOperand());
      case OpGroupNonUniformShuffle: return readMove(Op::Shuffle, laneOperand());
      case OpGroupNonUniformShuffleXor: return readMove(Op::Shuffle, relativeLane(Op::Xor));
      case OpGroupNonUniformShuffleUp: return readMove(Op::Shuffle, relativeLane(Op::Sub));
      case OpGroupNonUniformShuffleDown: return readMove(Op::Shuffle, relativeLane(Op::Add));
      case OpGroupNonUniformQuadBroadcast: return readMove(Op::Shuffle, laneInCluster(laneOperand(), kQuadLanes));
      case OpGroupNonUniformQuadSwap: return readQuadSwap();
      case OpGroupNonUniformRotateKHR:
        return readMove(Op::Shuffle, laneInCluster(relativeLane(Op::Add), in_.size() > 6 ? clusterSize(6) : waveSize_));
      default: return readReduction();
    }
  }

 private:
  void defineTruth(Value value) { context_.defineScalar(in_, context_.resultType(in_, Bool, 1), value); }
  void defineInteger(Value word) {
    const Type& type = context_.resultType(in_, Integer, 1);
    context_.defineScalar(in_, type, resize(builder_, word, type.scalar));
  }

  Value withConstant(Op op, Value value, uint64_t bits) {
    return builder_.emit(op, value, builder_.constant(builder_.typeOf(value), bits));
  }
  Value truth() { return context_.scalar(in_, first_, Bool); }
  Value laneOperand() { return context_.index(in_, first_ + 1); }
  Value relativeLane(Op op) {
    const Value distance = laneOperand();
    return builder_.emit(op, builder_.emit(Op::LaneId), distance);
  }
  Value laneInCluster(Value index, uint32_t size) {
    const Value start = withConstant(Op::And, builder_.emit(Op::LaneId), ~(size - 1));
    return builder_.emit(Op::Or, start, withConstant(Op::And, index, size - 1));
  }

  Value mask(uint32_t word) {
    const Object words = context_.numbers(in_, word, Integer, kBallotWords, 32);
    return builder_.collect(words[0], waveSize_ > 32 ? words[1] : builder_.word(0));
  }

  Object movable(uint32_t word) {
    const Object value = context_.object(in_, word);
    if (value.type->category == None) in_.invalid("%{} must be a scalar or a vector", in_[word]);
    return value;
  }

  uint32_t clusterSize(uint32_t word) {
    const uint64_t size = context_.integerConstant(in_, word);
    if (!std::has_single_bit(size)) in_.invalid("the cluster size {} is no power of two", size);
    return uint32_t(std::min<uint64_t>(size, waveSize_));
  }

  Value elect() {
    const Value first = builder_.emit(Op::TrailingZeros, builder_.emit(Op::Ballot, builder_.boolean(true)));
    return builder_.emit(Op::InverseBallot, builder_.emit(Op::Shl, builder_.constant(ir::Type::B64, 1), first));
  }

  // And looks for a lane that is false; Or and Xor count those that are true.
  Value witnesses(Op op, Value value) {
    return builder_.emit(Op::Ballot, op == Op::And ? builder_.emit(Op::Not, value) : value);
  }
  Value verdict(Op op, Value count) {
    if (op == Op::Xor) count = withConstant(Op::And, count, 1);
    return withConstant(op == Op::And ? Op::Eq : Op::Ne, count, 0);
  }
  Value reduceTruth(Op op, Value value) {
    const Value lanes = witnesses(op, value);
    return verdict(op, op == Op::Xor ? builder_.emit(Op::PopCount, lanes) : lanes);
  }

  Value move(Op op, Value value, Value lane) {
    if (builder_.typeOf(value) != ir::Type::Bool) return builder_.emit(op, value, lane);
    return isNonZero(builder_, builder_.emit(op, zeroOrOne(builder_, value, ir::Type::B32), lane));
  }

  Value allEqual() {
    const Object value = movable(first_);
    Value equal = builder_.boolean(true);
    for (Value own : value.scalars()) {
      if (value.type->category == Bool) own = zeroOrOne(builder_, own, ir::Type::B32);
      const Value first = builder_.emit(Op::ReadFirstLane, own);
      equal =
          builder_.emit(Op::And, equal, builder_.emit(value.type->category == Float ? Op::FEq : Op::Eq, own, first));
    }
    return reduceTruth(Op::And, equal);
  }

  void readBallot() {
    const Value lanes = builder_.emit(Op::Ballot, truth());
    context_.define(in_, context_.resultType(in_, Integer, kBallotWords, 32),
                    [&](uint32_t i) { return ballotWord(builder_, lanes, i); });
  }

  void readBitExtract() {
    const Value lanes = mask(first_);
    const Value shifted = builder_.extract(ir::Type::B32, builder_.emit(Op::UShr, lanes, laneOperand()));
    defineTruth(isNonZero(builder_, withConstant(Op::And, shifted, 1)));
  }

  Value countBits() {
    const Value lanes = mask(5);
    const auto operation = GroupOperation(in_[4]);
    if (operation == GroupOperation::Reduce) return builder_.emit(Op::PopCount, lanes);
    const Value below = builder_.emit(Op::LanesBelow, lanes);
    if (operation == GroupOperation::ExclusiveScan) return below;
    if (operation != GroupOperation::InclusiveScan) in_.invalid("it cannot take the operation {}", nameOf(operation));
    return builder_.emit(Op::Add, below, zeroOrOne(builder_, builder_.emit(Op::InverseBallot, lanes), ir::Type::B32));
  }

  void readMove(Op op, Value lane) {
    const Object value = movable(first_);
    const Type& type = context_.resultType(in_);
    context_.requireSameShape(in_, *value.type, type);
    context_.define(in_, type, [&](uint32_t i) { return move(op, value[i], lane); });
  }

  // Across, down or diagonally: the bits of the lane to flip, less one.
  void readQuadSwap() {
    const uint64_t direction = context_.integerConstant(in_, 5);
    if (direction >= kQuadLanes - 1) in_.invalid("there is no direction {}", direction);
    readMove(Op::Shuffle, withConstant(Op::Xor, builder_.emit(Op::LaneId), direction + 1));
  }

  Op formOfReduction() const {
    const auto operation = GroupOperation(in_[4]);
    switch (operation) {
      case GroupOperation::Reduce:
      case GroupOperation::ClusteredReduce: return Op::Reduce;
      case GroupOperation::InclusiveScan: return Op::InclusiveScan;
      case GroupOperation::ExclusiveScan: return Op::ExclusiveScan;
      default: in_.unsupported("the group operation {} is not supported", nameOf(operation));
    }
  }

  Value reduce(Op form, ir::Reduction reduction, Value value) {
    const ir::Type type = builder_.typeOf(value);
    if (reduction.clusterSize == 1) return value;
    if (type != ir::Type::Bool)
      return builder_.emit(
          {.op = form, .type = type, .operands = {value}, .immediate = std::bit_cast<uint32_t>(reduction)});
    if (reduction.clusterSize < waveSize_)
      return isNonZero(builder_, reduce(form, reduction, zeroOrOne(builder_, value, ir::Type::B32)));
    if (form == Op::Reduce) return reduceTruth(reduction.op, value);
    const Value below = verdict(reduction.op, builder_.emit(Op::LanesBelow, witnesses(reduction.op, value)));
    return form == Op::ExclusiveScan ? below : builder_.emit(reduction.op, below, value);
  }

  void readReduction() {
    const auto [category, op] = reductionOf(in_);
    const Type& type = context_.resultType(in_, category);
    const Op form = formOfReduction();
    const Object value = context_.object(in_, 5, type);
    const bool isClustered = GroupOperation(in_[4]) == GroupOperation::ClusteredReduce;
    const ir::Reduction reduction{op, uint8_t(isClustered ? clusterSize(6) : waveSize_)};
    context_.define(in_, type, [&](uint32_t i) { return reduce(form, reduction, value[i]); });
  }

  Context& context_;
  ir::Builder& builder_;
  const Instruction& in_;
  uint32_t waveSize_;
  uint32_t first_ = 3;  // The word of the first operand after the scope.
};

}  // namespace

void readSubgroup(Context& context, const Instruction& in) { SubgroupReader(context, in).read(); }

}  // namespace wavecc::spirv
