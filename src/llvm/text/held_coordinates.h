// An implicit sample that may run without its whole quad, in a branch or a waterfall loop, reads its coordinates from
// inactive lanes, and Op::Retain keeps them there. LLVM has no way to promise that, so the gradients are taken where
// the coordinates are retained, and the sample is given those.
#pragma once

#include "ir/image.h"
#include "llvm/text/translation.h"

namespace wavecc::llvm {

Term translateRetain(Translation& to, ir::Value retain);

// Rewrites the access and its address, if its coordinates are held and gradients can stand for them.
void giveGradients(Translation& to, const ir::Instruction& sample, ir::ImageAccess& access, Terms& address);

// Whether they are held and gradients cannot: a gather and a query take none, and a quad may span faces of a cube.
bool readsInactiveLanes(const ir::Function& function, const ir::Instruction& instruction);

}  // namespace wavecc::llvm
