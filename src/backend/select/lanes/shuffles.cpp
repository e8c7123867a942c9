// Shuffles: one move if the pattern is constant and the chip has it, else a permutation by address, or else a loop.
#include "backend/select/lanes/lane_moves.h"
#include "backend/select/lanes/lanes.h"
#include "backend/select/lanes/whole_wave.h"
#include "ir/evaluate.h"
#include "isa/dpp.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;
using ir::Op;
using ir::Type;
using ir::Value;
using target::Feature;

constexpr unsigned kDeepestPattern = 6;
constexpr uint32_t kQuadLanes = 4;

// Whether a value is integer arithmetic on nothing but the lane's number.
bool isPattern(const ir::Function& function, Value value, unsigned depth) {
  const ir::Instruction& instruction = function[value];
  if (instruction.type != Type::B32 && instruction.type != Type::Bool) return false;
  if (instruction.op == Op::LaneId || instruction.op == Op::Const) return true;
  if (depth == 0 || instruction.op < Op::Select || instruction.op > Op::SLe) return false;
  for (const Value operand : function.operands(instruction))
    if (!isPattern(function, operand, depth - 1)) return false;
  return true;
}

LanePattern patternOf(const ir::Function& function, Value value) {
  const ir::Instruction& instruction = function[value];
  LanePattern result{};
  if (instruction.op == Op::LaneId || instruction.op == Op::Const) {
    for (uint32_t lane = 0; lane < result.size(); ++lane)
      result[lane] = instruction.op == Op::LaneId ? lane : uint32_t(instruction.constant());
    return result;
  }
  std::array<LanePattern, 3> inputs{};
  unsigned count = 0;
  for (const Value operand : function.operands(instruction)) inputs[count++] = patternOf(function, operand);
  const Type type = function[instruction.operands[0]].type;
  for (uint32_t lane = 0; lane < function.shader->waveSize; ++lane) {
    const std::array<uint64_t, 3> operands = {inputs[0][lane], inputs[1][lane], inputs[2][lane]};
    result[lane] = uint32_t(ir::evaluate(instruction, type, operands, {}).value_or(0));
  }
  return result;
}

// The bits in which a value may differ from the lane's number.
uint32_t changedBits(const ir::Function& function, Value value, unsigned depth) {
  const ir::Instruction& instruction = function[value];
  if (instruction.op == Op::LaneId) return 0;
  if (depth == 0) return UINT32_MAX;
  const auto changed = [&](unsigned operand) {
    return changedBits(function, instruction.operands[operand], depth - 1);
  };
  const auto ones = [&](unsigned operand) { return function.bounds[instruction.operands[operand]].possibleOnes; };
  switch (instruction.op) {
    case Op::Or:
    case Op::Xor: return (changed(0) | ones(1)) & (changed(1) | ones(0));
    case Op::And: return changed(0) | ~uint32_t(function.constantOf(instruction.operands[1]).value_or(0));
    case Op::BitSelect: return ones(0) | changed(2);
    default: return UINT32_MAX;
  }
}

Operand permute(Selection& selection, Operand address, Operand data, Operand result = {}) {
  if (!result) result = selection.newVgprs(1);
  selection.append(ds_bpermute_b32, {result}, {address, data});
  return result;
}

// Permutes `data` with the two halves of a wave64 exchanged.
Operand permuteOtherHalf(Selection& selection, Operand address, Operand data) {
  WholeWave wave(selection);
  const Operand wholeAddress = selection.wholeWaveVgprs(0, 1);
  const Operand exchanged = selection.wholeWaveVgprs(1, 1);
  wave.move(wholeAddress, address);
  wave.move(exchanged, data);
  if (isa::hasOpcode(selection.function.chip, v_permlane64_b32)) {
    wave.activate(UINT64_MAX);
    selection.vector(v_permlane64_b32, {exchanged}, kNoModifiers, exchanged);
  } else {
    const Operand shared{0, Operand::Kind::Shared, 2};
    selection.function.sharedVgprs = shared.size;
    wave.activate(kLowHalf);
    wave.move(shared.slice(0), exchanged);
    wave.activate(~kLowHalf);
    wave.move(shared.slice(1), exchanged);
    wave.move(exchanged, shared.slice(0));
    wave.activate(kLowHalf);
    wave.move(exchanged, shared.slice(1));
    wave.activate(UINT64_MAX);
  }
  permute(selection, wholeAddress, exchanged, exchanged);
  wave.restore();
  return selection.vector(v_mov_b32, {exchanged});
}

Operand shuffleByAddress(Selection& selection, Operand data, Source lane, bool crossesHalves) {
  const Operand address = selection.vector(v_lshlrev_b32, {constant(2), lane});
  const Operand near = permute(selection, address, data);
  if (!crossesHalves || selection.function.chip.has(Feature::WholeWavePermute)) return near;
  const Operand far = permuteOtherHalf(selection, address, data);
  const Operand difference = selection.vector(v_xor_b32, {lane, selectLaneId(selection)});
  return selection.vector(v_cndmask_b32, {far, near, selection.vector(v_cmp_lt_u32, {difference, constant(32)})});
}

// Broadcasts each of the four, and chooses.
Operand shuffleWithinQuads(Selection& selection, Operand data, Source lane) {
  std::array<Operand, kQuadLanes> values;
  for (uint32_t i = 0; i < kQuadLanes; ++i)
    values[i] = moveLanes(selection, withinQuads(selection.function.chip, isa::dpp::quadPermute(i, i, i, i)), data);
  const Operand place = selection.vector(v_and_b32, {constant(kQuadLanes - 1), lane});
  Operand result = values[0];
  for (uint32_t i = 1; i < kQuadLanes; ++i)
    result = selection.vector(v_cndmask_b32, {result, values[i], selection.vector(v_cmp_eq_u32, {constant(i), place})});
  return result;
}

void addEdge(Selection& selection, LabelId target, When when, std::initializer_list<Operand> sources) {
  Instruction& edge = selection.append(Kind::Edge, {}, sources);
  edge.when = when;
  edge.modifiers.immediate = int32_t(target.index());
}

// Each round serves all the lanes that want the same source as the first that still waits. EXEC stays as it is, since
// a lane that has been served may yet be read.
Operand shuffleInRounds(Selection& selection, Operand data, Operand lane) {
  Function& function = selection.function;
  const Operand all = selection.scalar(selection.masks.move, {selection.exec()});
  const Operand before = selection.newVgprs(1);
  const Operand waiting = selection.newMask();
  const std::array phis = {before, waiting};
  const LabelId end = function.labels.add({});
  addEdge(selection, LabelId(function.labels.size()), When::Always,
          {Operand(), Operand::undefined(), all.slice(0), all.slice(1)});
  const LabelId header = function.labels.add({function.operands.size(), phis.size(), true});
  selection.append(Kind::Label, phis, {}).modifiers.immediate = int32_t(header.index());

  const Operand wanted = selection.vector(v_readlane_b32, {lane, selection.scalar(s_ctz_i32_b64, {waiting})});
  const Operand served = selection.vector(v_cmp_eq_u32, {wanted, lane});
  const Operand value = selection.vector(v_readlane_b32, {data, wanted});
  const Operand after = selection.vector(v_cndmask_b32, {before, value, served});
  const Operand rest = selection.scalar(selection.masks.firstOnly, {waiting, served});
  addEdge(selection, end, When::SccClear, {Operand()});
  addEdge(selection, header, When::Always, {Operand(), after, rest.slice(0), rest.slice(1)});
  selection.append(Kind::Label, {}, {}).modifiers.immediate = int32_t(end.index());
  return after;
}

}  // namespace

Source selectShuffle(Selection& selection, const ir::Instruction& instruction) {
  const Source data = selection.use(instruction.operands[0]);
  const Value index = instruction.operands[1];
  const Source lane = selection.use(index);
  if (selection.isUniform(instruction.operands[0]) && !(selection.lanesHaveJoined && selection.isVgpr(data)))
    return data;
  if (selection.isUniform(index)) return selectReadLane(selection, data, lane);

  const Operand input = selection.inVgprs(data);
  if (isPattern(selection.ir, index, kDeepestPattern))
    if (const std::optional<LaneMove> move = findLaneMove(selection.function, patternOf(selection.ir, index)))
      return moveLanes(selection, *move, input);

  const uint32_t changed = changedBits(selection.ir, index, kDeepestPattern) % selection.function.waveSize;
  const bool crossesHalves = changed >= 32;
  // Shared VGPRs are numbered from the end of the others, which a part may move.
  const bool isBarred = crossesHalves && selection.hasPart && selection.function.chip.has(Feature::SharedVgprs);
  if (isa::hasOpcode(selection.function.chip, ds_bpermute_b32) && !isBarred)
    return shuffleByAddress(selection, input, lane, crossesHalves);
  if (changed < kQuadLanes) return shuffleWithinQuads(selection, input, lane);
  return shuffleInRounds(selection, input, selection.inVgprs(lane));
}

}  // namespace wavecc::backend
