// Blocks, selections and loops.
#include <utility>

#include "spirv/control/control_instructions.h"
#include "spirv/control/function_reader.h"
#include "spirv/instructions/families.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

bool merges(const Module& module, BlockId block, spv::Op opcode) {
  const uint32_t merge = module.blocks[block].merge;
  return merge && module.at(merge).opcode() == opcode;
}

}  // namespace

// Afterwards the builder is reachable only if lanes fall through to `join`.
void FunctionReader::follow(Edge edge, BlockId join) {
  if (edge.to && depth_ > kMaxNesting)
    labelOf(edge.to).unsupported("constructs and calls nest more than {} deep", kMaxNesting);
  ++depth_;
  while (edge.to && builder_.reachable()) {
    const Target& target = blocks_[edge.to].target;
    if (target.open) {
      arrive(edge);
      if (edge.to == join) break;
      if (!target.scope) labelOf(edge.to).invalid("a branch to this block is not structured");
      builder_.exit(target.scope);
    } else {
      phis_.write(edge);
      edge = merges(module_, edge.to, OpLoopMerge) ? readLoop(edge.to) : readBlock(edge.to, join);
    }
  }
  --depth_;
}

void FunctionReader::arrive(Edge edge) {
  phis_.write(edge);
  Region& dominator = blocks_[edge.to].target.dominator;
  dominator = dominators_.meet(dominator);
}

// Gives what `close` must restore, since one block may end two constructs.
FunctionReader::Target FunctionReader::open(BlockId block, ir::ScopeId scope) {
  return std::exchange(blocks_[block].target, {.open = true, .scope = scope});
}

FunctionReader::Target FunctionReader::openJoin(BlockId block) {
  return open(block, shapes_[block].reachedEarly ? builder_.beginBlock() : ir::ScopeId());
}

void FunctionReader::close(BlockId block, Target outer) {
  const Target target = std::exchange(blocks_[block].target, outer);
  if (target.scope) builder_.end();
  if (target.dominator != Region::Nowhere) dominators_.enter(target.dominator);
}

void FunctionReader::readBody(BlockId id) {
  const Block& block = module_.blocks[id];
  const Instruction label = labelOf(id);
  if (dominators_.dominatesCurrent(blocks_[id].readIn)) label.invalid("a cycle through this block is not a loop");
  blocks_[id].readIn = dominators_.current();
  context_.spend(label, kBlockWork);
  if (block.phiEnd) phis_.read(id);

  for (const Instruction in : module_.range(label.endOffset(), block.end)) {
    context_.spend(in, 1);
    builder_.setOrigin(in.origin());
    if (in.opcode() != OpFunctionCall) {
      readInstruction(context_, in);
      continue;
    }
    readCall(in);
    if (!builder_.reachable()) return;
  }
  if (!block.terminator) label.invalid("the block does not end in a branch or a return");
}

Edge FunctionReader::readBlock(BlockId block, BlockId join) {
  readBody(block);
  if (!builder_.reachable()) return {};
  const Instruction terminator = module_.at(module_.blocks[block].terminator);
  builder_.setOrigin(terminator.origin());
  switch (terminator.opcode()) {
    case OpBranch:
      if (merges(module_, block, OpSelectionMerge)) terminator.invalid("it cannot follow an OpSelectionMerge");
      return {block, blockAt(terminator, 1)};
    case OpBranchConditional:
      if (merges(module_, block, OpSelectionMerge)) return readSelection(block, terminator);
      return readBareCondition(block, terminator, join);
    case OpSwitch:
      if (!merges(module_, block, OpSelectionMerge)) terminator.invalid("it has no OpSelectionMerge");
      return readSwitch(block, terminator);
    case OpKill:
    case OpTerminateInvocation: readDiscard(block, terminator); return {};
    default: readReturn(terminator); return {};
  }
}

Edge FunctionReader::readLoop(BlockId header) {
  const Instruction merge = module_.at(module_.blocks[header].merge);
  const BlockId after = blockAt(merge, 1);
  const BlockId continuing = blockAt(merge, 2);
  if (after == header || after == continuing) merge.invalid("its merge block lies inside the loop");

  builder_.setOrigin(merge.origin());
  const Target outerAfter = open(after, builder_.beginLoop(hintOf(merge[3])));
  dominators_.enter(dominators_.current());
  const Target outerContinuing = openJoin(continuing);
  follow(readBlock(header, continuing), continuing);
  close(continuing, outerContinuing);
  if (continuing != header) {
    const Target outerHeader = open(header, {});
    follow({.to = continuing}, header);
    close(header, outerHeader);
  }
  close(after, outerAfter);
  return {.to = after};
}

Edge FunctionReader::readSelection(BlockId header, const Instruction& branch) {
  const Instruction merge = module_.at(module_.blocks[header].merge);
  const BlockId after = blockAt(merge, 1);
  const Target outer = openJoin(after);
  readArms(header, branch, after, hintOf(merge[2]));
  close(after, outer);
  return {.to = after};
}

void FunctionReader::readArms(BlockId block, const Instruction& branch, BlockId join, ir::Hint hint) {
  const Value condition = context_.scalar(branch, 1, Category::Bool);
  if (const Edge rest = readDemotingArm(block, branch, condition); rest.to) return follow(rest, join);
  const BlockId meeting = module_.blocks[block].merge && join ? shapes_[join].meeting : BlockId();
  const Target outer = meeting ? open(meeting, builder_.beginBlock()) : Target();
  const BlockId end = meeting ? meeting : join;
  const Region fork = dominators_.current();
  builder_.beginIf(branch[2] == branch[3] ? builder_.boolean(true) : condition, hint);
  dominators_.enter(fork);
  follow({block, blockAt(branch, 2)}, end);
  builder_.beginElse();
  dominators_.enter(fork);
  follow({block, blockAt(branch, 3)}, end);
  builder_.end();
  if (!meeting) return;
  close(meeting, outer);
  follow({.to = meeting}, join);
}

// A conditional branch with no merge of its own: a break, a continue or a back edge.
Edge FunctionReader::readBareCondition(BlockId block, const Instruction& branch, BlockId join) {
  const Value condition = context_.scalar(branch, 1, Category::Bool);
  const std::array sides = {blockAt(branch, 2), blockAt(branch, 3)};
  if (const std::optional<uint64_t> known = builder_.constantOf(condition); known || sides[0] == sides[1])
    return {block, sides[known == 0]};
  if (const Edge rest = readDemotingArm(block, branch, condition); rest.to) return rest;

  for (const unsigned side : {0, 1}) {
    const ir::ScopeId scope = blocks_[sides[side]].target.scope;
    if (!scope || sides[side] == join) continue;
    arrive({block, sides[side]});
    builder_.exitIf(scope, side == 0 ? condition : builder_.emit(ir::Op::Not, condition));
    dominators_.enter(dominators_.current());
    return {block, sides[1 - side]};
  }
  readArms(block, branch, join, ir::Hint::None);
  return {};
}

}  // namespace wavecc::spirv
