// A rebuild that computes some values earlier than the source does:
//   - push constants and descriptors at the start, where their loads can merge;
//   - fixed loads of a read-only buffer beside an earlier one, likewise;
//   - values before the loops that they do not depend on;
//   - a value that several branches compute, once, before the first of them;
//   - the steps that follow the last exit of a loop, before that exit, so that one branch ends the loop.
//
// Scalar registers are plentiful, up to a budget. Vector registers cost occupancy, so few leave a loop, and shared
// values move only a short way.
#pragma once

#include "ir/rebuilder.h"

namespace wavecc::opt {

struct HoistingPlan {
  struct Move {
    ir::Value place;  // The value is made just before this position.
    ir::Value value;
  };

  Vector<Move> moves;  // In order.
  // For a value that moves or that another stands for, the one that moves.
  IdVector<ir::Value, ir::Value> leaders;
};

HoistingPlan planHoisting(const ir::Function& function);

// A pass that leaves control flow alone can derive from this, and so saves a rebuild. Below Effort::Simplify, nothing
// moves.
class HoistingRebuilder : public ir::Rebuilder {
 public:
  HoistingRebuilder(const ir::Function& function, ir::Effort effort);

 protected:
  ir::Value step(ir::Value position) final;

 private:
  HoistingPlan plan_;
  uint32_t nextMove_ = 0;
};

}  // namespace wavecc::opt
