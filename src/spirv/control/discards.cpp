// OpKill and OpTerminateInvocation, which GLSL's discard becomes before and from SPIR-V 1.6.
//
// With the option that makes them demote, the lanes need somewhere to go, though the instruction ends its block.
// Where it ends one arm of a branch, they run the other arm too. Anywhere else they return from the function.
#include <utility>

#include "ir/graphics.h"
#include "spirv/control/function_reader.h"
#include "spirv/graphics/instructions.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

constexpr uint32_t kLongestArm = 64;  // In blocks, apart from those of the selections within it.

}  // namespace

void FunctionReader::readDiscard(BlockId block, const Instruction& terminator) {
  requireStage(context_, terminator, ir::Stage::Fragment);
  const bool demotes = context_.discardDemotes;
  builder_.emit({.op = ir::Op::Discard, .immediate = uint32_t(demotes ? ir::Discard::Demote : ir::Discard::Terminate)});
  if (!demotes || block != demotingBlock_) builder_.exit(demotes ? call_.scope : entryScope_);
}

// The block with the discard that every lane from `start` comes to, unless it leaves the arm.
BlockId FunctionReader::findKill(BlockId start) const {
  for (uint32_t count = 0; count < kLongestArm && !blocks_[start].target.open; ++count) {
    const Block& block = module_.blocks[start];
    if (!block.terminator) break;
    const Instruction last = module_.at(block.merge ? block.merge : block.terminator);
    if (last.opcode() == OpKill || last.opcode() == OpTerminateInvocation) return start;
    if (!block.merge && last.opcode() != OpBranch) break;
    start = blockAt(last, 1);
  }
  return {};
}

Edge FunctionReader::readDemotingArm(BlockId block, const Instruction& branch, Value condition) {
  if (!context_.discardDemotes || branch[2] == branch[3]) return {};
  for (const unsigned side : {0, 1}) {
    const BlockId start = blockAt(branch, 2 + side);
    const BlockId kill = findKill(start);
    if (!kill) continue;
    const Region fork = dominators_.current();
    const BlockId outer = std::exchange(demotingBlock_, kill);
    builder_.beginIf(side == 0 ? condition : builder_.emit(ir::Op::Not, condition));
    dominators_.enter(fork);
    follow({block, start}, {});
    builder_.end();
    demotingBlock_ = outer;
    dominators_.enter(fork);
    return {block, blockAt(branch, 3 - side)};
  }
  return {};
}

}  // namespace wavecc::spirv
