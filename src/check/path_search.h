// Follows every path that a wave can take from one instruction, round loops too, until each has nothing left to find.
//
// A missing wait or a hazard is a short story that starts at one instruction, so each check tells it as a small state
// and a step function, and needs no state for the whole register file.
#pragma once

#include <algorithm>
#include <vector>

#include "check/inspection.h"

namespace wavecc::check {

enum class Direction : uint8_t { Forward, Backward };

enum class Path : uint8_t { Continues, Ends };

// A state that is only a distance.
struct Distance {
  uint8_t steps = 0;
  bool covers(const Distance& other) const { return steps <= other.steps; }
};

// `a.covers(b)` must say whether a search from state `a` finds all that one from `b` would. A block is entered again
// only with a state that no earlier one covers, which is what ends the search in a loop. If the state has a
// function `take`, that learns of each branch that is taken, and may rule it out.
//
// A path goes forward into a callee, but never over a call: the calling convention has the callee settle everything.
// Once the inspection's budget is spent, no search goes anywhere.
template <typename State, Direction kDirection = Direction::Forward>
class PathSearch {
 public:
  explicit PathSearch(Inspection& inspection)
      : program_(inspection.program()), budget_(inspection.budget()), seen_(program_.blocks().size()) {}

  // Calls `step(state, instruction)` for the instructions after `origin`, or before it.
  template <typename Step>
  void from(uint32_t origin, State state, Step step) {
    follow(program_.blockOf(origin), origin, state, step);
    while (!pending_.empty()) {
      auto [block, entered] = pending_.back();
      pending_.pop_back();
      const analysis::Block& range = program_.blocks()[block];
      follow(block, kDirection == Direction::Forward ? range.first - 1 : range.end, entered, step);
    }
    for (const uint32_t block : visited_) seen_[block].clear();
    visited_.clear();
  }

 private:
  static constexpr unsigned kStepsPerEdge = 2;

  template <typename Step>
  void follow(uint32_t index, uint32_t origin, State& state, Step& step) {
    if (budget_.isSpent()) return;
    const analysis::Block& block = program_.blocks()[index];
    if constexpr (kDirection == Direction::Forward) {
      for (uint32_t i = origin + 1; i < block.end; ++i)
        if (!budget_.spend(1) || step(state, i) == Path::Ends) return;
      takeBranch(block, state);
      if (!program_.endsInCall(index)) enter(block.fallThrough, state);
    } else {
      for (uint32_t i = origin; i-- > block.first;)
        if (!budget_.spend(1) || step(state, i) == Path::Ends) return;
      for (const uint32_t predecessor : block.predecessors)
        if (!program_.endsInCall(predecessor)) enter(predecessor, state);
    }
  }

  void takeBranch(const analysis::Block& block, State state) {
    if constexpr (requires { state.take(isa::Instruction()); })
      if (!state.take(program_.instructions()[block.end - 1])) return;
    enter(block.target, state);
  }

  void enter(uint32_t block, const State& state) {
    if (block == analysis::Block::kNone) return;
    std::vector<State>& seen = seen_[block];
    if (!budget_.spend(kStepsPerEdge + seen.size())) return;
    if (std::ranges::any_of(seen, [&](const State& earlier) { return earlier.covers(state); })) return;
    if (seen.empty()) visited_.push_back(block);
    seen.push_back(state);
    pending_.emplace_back(block, state);
  }

  const analysis::Program& program_;
  analysis::Budget& budget_;
  std::vector<std::vector<State>> seen_;
  std::vector<uint32_t> visited_;
  std::vector<std::pair<uint32_t, State>> pending_;
};

}  // namespace wavecc::check
