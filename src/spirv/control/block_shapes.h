// The few facts about a function's control flow that must be known before its blocks are read.
//
// A block comes after its dominators, so one pass over the terminators carries each block's construct to its
// successors. A wrong answer for a malformed function costs a diagnostic or a needless scope, never wrong code.
#pragma once

#include "spirv/module/types.h"

namespace wavecc::spirv {

struct BlockShape {
  bool placed = false;
  bool reachedEarly = false;  // Some branch to it skips the rest of a construct.
  BlockId join;               // Where its part of the innermost construct naturally ends.
  BlockId caseStart;          // Of the innermost case around it.
  BlockId switchHeader;       // Only the start of a case has this,
  BlockId fallsInto;          // and perhaps this.
};
using BlockShapes = IdVector<BlockId, BlockShape>;

void findBlockShapes(const Module& module, const Types& types, const Function& function, BlockShapes& shapes);

}  // namespace wavecc::spirv
