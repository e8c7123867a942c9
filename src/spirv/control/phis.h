// An OpPhi is a variable for each of its scalars: every edge into the block writes it, and the block reads it.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

struct Edge {
  BlockId from;  // None if the phis have been written already.
  BlockId to;    // None if control goes nowhere.
};

class Phis {
 public:
  explicit Phis(Context& context)
      : context_(context), firstVariables_(context.arena, context.module.blocks.size()), incoming_(context.arena) {}

  // The edge need not be taken after all: any other edge to the block writes again.
  void write(Edge edge) {
    if (edge.from && context_.module.blocks[edge.to].phiEnd) writeAll(edge);
  }
  void read(BlockId block);
  // An edge does this when it must. Variables that are declared inside a loop do not last from one turn to the next.
  void declare(BlockId block);

 private:
  InstructionRange rangeOf(BlockId block) const;
  void writeAll(Edge edge);
  uint32_t incomingWord(const Instruction& phi, uint32_t parentLabel);

  Context& context_;
  SparseVector<ir::Variable> firstVariables_;  // By block. Every inlined copy of a block uses the same ones.
  HashMap<uint32_t> incoming_;                 // For long phis: the word of the value, by result and parent.
};

}  // namespace wavecc::spirv
