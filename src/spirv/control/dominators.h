// The dominator tree of the code read so far, by which every use of an id is checked in constant time.
//
// A region is a stretch of code with no fork or join in it. The regions that dominate the current one carry a flag.
#pragma once

#include "support/vector.h"

namespace wavecc::spirv {

enum class Region : uint32_t {
  Nowhere,  // Dominates nothing.
  Global,   // Dominates everything.
};

class Dominators {
 public:
  explicit Dominators(Arena& arena) : nodes_(arena) {
    nodes_.push({Region::Nowhere, false});
    nodes_.push({Region::Nowhere, true});
  }

  Region current() const { return current_; }
  bool dominatesCurrent(Region region) const { return nodes_[uint32_t(region)].dominatesCurrent; }

  // The last region that dominates both this one and the current one. Nowhere gives the current one.
  Region meet(Region region) const {
    if (region == Region::Nowhere) return current_;
    while (!dominatesCurrent(region)) region = parent(region);
    return region;
  }

  // Starts a region whose immediate dominator is the one given.
  void enter(Region dominator) {
    const Region common = meet(dominator);
    setFlags(current_, common, false);
    setFlags(dominator, common, true);
    current_ = Region(nodes_.size());
    nodes_.push({dominator, true});
  }

 private:
  struct Node {
    Region parent;
    bool dominatesCurrent;
  };

  Region parent(Region region) const { return nodes_[uint32_t(region)].parent; }
  void setFlags(Region from, Region ancestor, bool flag) {
    for (; from != ancestor; from = parent(from)) nodes_[uint32_t(from)].dominatesCurrent = flag;
  }

  Vector<Node> nodes_;
  Region current_ = Region::Global;
};

}  // namespace wavecc::spirv
