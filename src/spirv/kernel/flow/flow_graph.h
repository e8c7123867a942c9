// Gives any graph of blocks a structure, after Ramsey's "Beyond Relooper" (2022).
//
// Each node is placed once, in the subtree of its immediate dominator:
//   - inline, where the one branch to it stands;
//   - as a join, after its dominator's code, if several branches lead to it;
//   - as an exit, after the outermost loop that its dominator is in and it is not.
// So a wave passes each node once in each turn of the loops around it, and its lanes have met again by then.
//
// A loop with several entries gets one more node as its header, which dispatches on the block that was meant. Only
// branches from outside and branches back go through it, so lanes still meet within a turn.
#pragma once

#include "spirv/kernel/linking/kernel_module.h"

namespace wavecc::spirv {

using NodeId = Id<struct NodeTag>;

struct FlowEdge {
  NodeId to;
  BlockId target;                      // The block that is meant, even if `to` dispatches.
  std::span<const uint32_t> literals;  // Of a switch: their words. The last edge is the default, and needs none.
};

struct FlowNode {
  BlockId block;  // None if it dispatches.
  std::span<FlowEdge> edges;
  NodeId dominator;
  bool isLoop = false;
  bool isInline = false;
  uint32_t weight = 1;         // The nodes that it dominates.
  NodeId firstJoin, lastJoin;  // These are lists, in the order of the nodes.
  NodeId firstExit, lastExit;
  NodeId next, previous;
};

struct FlowGraph {
  IdVector<NodeId, FlowNode> nodes;  // Those that the entry reaches, in reverse post-order.
  bool dispatches = false;
};

// `steps` counts the work on all the functions of a program, which has a limit.
FlowGraph structureFlow(const KernelModule& source, const Function& function, uint64_t& steps, Arena& arena);

}  // namespace wavecc::spirv
