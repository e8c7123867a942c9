// The few facts about a function's control flow that must be known before its blocks are read.
//
// One walk from the entry carries each block's construct to its successors, whatever order the blocks lie in.
// A wrong answer for a malformed function costs a diagnostic or a needless scope, never wrong code.
#pragma once

#include "spirv/module/types.h"

namespace wavecc::spirv {

struct BlockShape {
  bool placed = false;
  bool isDeclared = false;    // As a merge block, a continue target or a case.
  bool reachedEarly = false;  // Some branch to it skips the rest of a construct.
  BlockId join;               // Where its part of the innermost construct naturally ends.
  BlockId meeting;            // Where the arms that end at this block meet, if they do so before it.
  BlockId caseStart;          // Of the innermost case around it.
  BlockId switchHeader;       // Only the start of a case has this,
  BlockId fallsInto;          // and perhaps this.
  BlockId nextPending;        // During the walk.
};
using BlockShapes = IdVector<BlockId, BlockShape>;

void findBlockShapes(const Module& module, const Types& types, const Function& function, BlockShapes& shapes);

}  // namespace wavecc::spirv
