// Finds the loads, and the stores, that could run as one.
//
// A stream is the accesses that differ only in their immediates, so within a stream it is plain which ones overlap.
// Two streams of one kind of memory may overlap anywhere. A group is the loads of a stream that may all move up to the
// first of them, or its stores that may all move down to the last. No group spans control flow, and where a fragment
// shader ends some lanes, no store moves down past that, nor a load that may fault up. What is known of memory holds on
// into an If or a Block, and past an Exit.
#pragma once

#include "ir/function.h"

namespace wavecc::opt {

struct Access {
  ir::Value group;  // Its first member.
  int32_t start;    // The immediate.
  uint32_t bytes;
  ir::Value position;

  int64_t end() const { return int64_t{start} + bytes; }
};

// An access that another makes needless: a load of bytes that it wrote or read, or a store that it overwrites unseen.
struct Redundancy {
  ir::Value access;
  ir::Value cause;
};

struct AccessGroups {
  Vector<Access> members;  // By group, then by start. Stores of one group do not overlap.
  Vector<Redundancy> redundancies;
  // Loads before this position see device memory as the launch left it. In a shader that writes a buffer, none do.
  ir::Value firstChange;
};

AccessGroups groupAccesses(const ir::Function& function, bool imageWritesWait);

}  // namespace wavecc::opt
