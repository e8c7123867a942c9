// Operations across the lanes of a wave.
#include "backend/select/lanes/lanes.h"

namespace wavecc::backend {

using enum isa::Opcode;
using ir::Op;
using ir::Type;
using ir::Value;

namespace {

Operand countLanesBelow(Selection& selection, Source mask) {
  const Operand low = selection.vector(v_mbcnt_lo_u32_b32, {mask.slice(0), constant(0)});
  return selection.function.waveSize == 32 ? low : selection.vector(v_mbcnt_hi_u32_b32, {mask.slice(1), low});
}

Source selectInverseBallot(Selection& selection, Value mask) {
  const Source bits = selection.use(mask).slice(0, selection.function.maskSize());
  if (selection.isUniform(mask)) return selection.inSgprs(bits);
  const Operand shifted =
      selection.vector(bits.size() == 2 ? v_lshrrev_b64 : v_lshrrev_b32, {selectLaneId(selection), bits});
  return selection.vector(v_cmp_ne_u32, {constant(0), selection.vector(v_and_b32, {constant(1), shifted.slice(0)})});
}

Source selectBallot(Selection& selection, Value condition) {
  const Source lanes = selection.ir.constantOf(condition) == 1
                           ? selection.scalar(selection.masks.move, {selection.exec()})
                           : activeLanesWhere(selection, condition);
  return lanes.size() == 2 ? lanes : selection.copy(Bank::Scalar, std::array{lanes, constant(0)});
}

}  // namespace

Operand selectLaneId(Selection& selection) { return countLanesBelow(selection, Source::constant(UINT64_MAX, 2)); }

Source selectReadLane(Selection& selection, Source data, Source lane) {
  if (!selection.isVgpr(data)) return data;
  return selection.vector(v_readlane_b32, {data, selection.inSgprsOrInline(lane)});
}

Source selectAcrossLanes(Selection& selection, const ir::Instruction& instruction) {
  const Value operand = instruction.operands[0];
  const bool movesDword = instruction.op >= Op::ReadFirstLane && instruction.op <= Op::Shuffle;
  if (movesDword && instruction.type != Type::B32) failToSelect(instruction);
  switch (instruction.op) {
    case Op::ConstantAddress:
    case Op::DataAddress: {
      const Operand address = selection.newSgprs(2);
      selection.append(Kind::ConstantAddress, std::span(&address, 1), {}).modifiers.immediate =
          instruction.op == Op::DataAddress ? int32_t(instruction.immediate) : -1;
      return address;
    }
    case Op::WaveClock:
    case Op::DeviceClock: return selectClock(selection, instruction.op);
    case Op::LaneId: return selectLaneId(selection);
    case Op::LanesBelow: return countLanesBelow(selection, selection.use(operand));
    case Op::InverseBallot: return selectInverseBallot(selection, operand);
    case Op::Ballot: return selectBallot(selection, operand);
    case Op::AssumeUniform:
    case Op::ReadFirstLane: return selection.inSgprs(selection.use(operand));
    case Op::ReadLane: return selectReadLane(selection, selection.use(operand), selection.use(instruction.operands[1]));
    case Op::Shuffle: return selectShuffle(selection, instruction);
    case Op::Reduce:
    case Op::InclusiveScan:
    case Op::ExclusiveScan: return selectReduction(selection, instruction);
    default: failToSelect(instruction);
  }
}

}  // namespace wavecc::backend
