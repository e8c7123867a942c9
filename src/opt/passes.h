// The passes over the IR, in the order that they run.
//
// Each is at most one rebuild, in near linear time, and gives back its input when a quick look shows nothing to do.
#pragma once

#include "ir/builder.h"
#include "target/chip.h"

namespace wavecc::opt {

// For kernels, at every effort. Leaves no generic pointer and no address of a local: each access gets its space, and
// only a local whose address is really needed goes to scratch memory.
ir::Function resolvePointers(const ir::Function& function, ir::Effort effort, WarningSink& warnings);

// Turns stores that end both arms of an If into one store after it.
ir::Function sinkStores(const ir::Function& function);

// Turns small Ifs into Selects, and gives the remaining control flow the shape that costs the fewest mask changes.
// It runs before unrolling, while the function is small, and again for what unrolling and promotion leave.
ir::Function flattenBranches(const ir::Function& function);

// Replaces loops whose trip count is bounded by copies of their bodies. Most locals become values here already.
ir::Function unrollLoops(const ir::Function& function);

// Leaves no access to Space::Local: each local becomes values, constant data or scratch memory. This one pass must run
// at every effort. Under Effort::FoldConstants, every local that is read goes to scratch, with no warning.
ir::Function promoteLocals(const ir::Function& function, ir::Effort effort, WarningSink& warnings);

// Makes image loads and samples give only the components that are used.
ir::Function trimImages(const ir::Function& function);

// Joins neighbouring loads and stores, removes redundant ones, and marks loads ReadOnly where nothing writes. It runs
// after abi::lower, so that it sees the loads of descriptors and push constants too. `imageWritesWait` says
// that the back end keeps a ReadOnly load before the writes to images that follow it.
ir::Function mergeAccesses(const ir::Function& function, const target::Chip& chip, bool imageWritesWait = true);

// Joins like operations on halves where the chip can do two at once, and the phis of values that share a register or
// a group of them. It runs after mergeAccesses, which shows it the halves that are loaded or stored together.
ir::Function packValues(const ir::Function& function, const target::Chip& chip);

}  // namespace wavecc::opt
