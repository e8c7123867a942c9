#include "spirv/control/block_shapes.h"

#include <utility>

namespace wavecc::spirv {
namespace {

using enum spv::Op;

class ShapeFinder {
 public:
  ShapeFinder(const Module& module, const Types& types, const Function& function, BlockShapes& shapes)
      : module_(module), types_(types), function_(function), shapes_(shapes) {}

  void run() {
    place(function_.firstBlock, {});
    while (pending_) visit(std::exchange(pending_, shapes_[pending_].nextPending));
  }

 private:
  void visit(BlockId id) {
    const Block& block = module_.blocks[id];
    if (!block.terminator) return;
    caseStart_ = shapes_[id].caseStart;
    BlockId join = shapes_[id].join;
    if (block.merge) {
      const Instruction merge = module_.at(block.merge);
      join = enterConstruct(merge, 1, join);
      if (merge.opcode() == OpLoopMerge) join = enterConstruct(merge, 2, id);
    }

    const Instruction terminator = module_.at(block.terminator);
    switch (terminator.opcode()) {
      case OpBranch: addBranch(target(terminator, 1), join); break;
      case OpBranchConditional:
        addBranch(target(terminator, 2), join);
        if (terminator[3] != terminator[2]) addBranch(target(terminator, 3), join);
        break;
      case OpSwitch: addCases(terminator, id); break;
      default: break;
    }
  }

  BlockId target(const Instruction& in, uint32_t word) const { return module_.blockNamed(in, in[word], function_); }

  // The block that `merge` names goes on where its header left off.
  BlockId enterConstruct(const Instruction& merge, uint32_t word, BlockId outerJoin) {
    const BlockId block = target(merge, word);
    if (!place(block, outerJoin)) addEdge(block, outerJoin);
    shapes_[block].isDeclared = true;
    return block;
  }

  bool place(BlockId block, BlockId join) {
    if (shapes_[block].placed) return false;
    shapes_[block] = {
        .placed = true, .join = join, .caseStart = caseStart_, .nextPending = std::exchange(pending_, block)};
    return true;
  }

  void addBranch(BlockId to, BlockId join) {
    if (join && to != join && shapes_[to].placed && !shapes_[to].isDeclared) {
      shapes_[join].meeting = to;
      shapes_[join].reachedEarly = true;
    }
    addEdge(to, join);
  }

  void addEdge(BlockId to, BlockId join) {
    place(to, join);
    BlockShape& shape = shapes_[to];
    shape.reachedEarly |= to != join;
    if (caseStart_ && to != caseStart_ && shape.switchHeader == shapes_[caseStart_].switchHeader)
      shapes_[caseStart_].fallsInto = to;
  }

  void addCases(const Instruction& terminator, BlockId header) {
    const Type& selector = types_.named(terminator, module_.definition(terminator, terminator[1])[1]);
    const uint32_t wordsPerCase = selector.width() > 32 ? 3 : 2;
    for (uint32_t word = 2; word < terminator.size(); word += wordsPerCase) {
      const BlockId start = target(terminator, word);
      if (place(start, {})) {
        shapes_[start].isDeclared = true;
        shapes_[start].caseStart = start;
        shapes_[start].switchHeader = header;
      } else {
        addEdge(start, {});
      }
    }
  }

  const Module& module_;
  const Types& types_;
  const Function& function_;
  BlockShapes& shapes_;
  BlockId caseStart_;  // Around the block being visited.
  BlockId pending_;
};

}  // namespace

void findBlockShapes(const Module& module, const Types& types, const Function& function, BlockShapes& shapes) {
  ShapeFinder(module, types, function, shapes).run();
}

}  // namespace wavecc::spirv
