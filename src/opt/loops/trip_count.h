// Finds how often a loop can repeat, by running the slice of an exit's condition on ranges of integers.
//
// Running the slice takes no pattern for induction variables: any pure recurrence will do.
#pragma once

#include <optional>

#include "ir/function.h"

namespace wavecc::opt {

// Unsigned, and inclusive.
struct Range {
  uint64_t least, most;

  static Range of(ir::Type type, ir::Bounds bounds);
  bool isConstant() const { return least == most; }
};

// Tells what is known about the values that come before a loop.
class Surroundings {
 public:
  virtual ~Surroundings() = default;
  virtual Range rangeOf(ir::Value value) const = 0;
};

// Iterations count from 0.
struct TripCount {
  ir::Value exit;      // Every iteration that repeats has passed it.
  uint32_t first = 0;  // No lane takes the exit before this iteration,
  uint32_t last = 0;   // and every lane that is left takes it in this one.
};

class TripCounter {
 public:
  explicit TripCounter(const ir::Function& function);

  // Gives nothing if the loop may pass iteration `limit`.
  std::optional<TripCount> find(const ir::Scope& loop, uint32_t limit, const Surroundings& surroundings);

 private:
  // An instruction of the slice.
  struct Step {
    enum class Kind : uint8_t { Given, Carried, Computed };

    ir::Value value;
    Kind kind = Kind::Given;
    std::array<uint8_t, 3> inputs = {};  // Indices of steps.
    Range range = {};
    Range next = {};  // Of a carried value, in the next iteration.
  };

  void findExits(const ir::Scope& loop);
  bool slice(const ir::Scope& loop, ir::Value condition, const Surroundings& surroundings);
  uint8_t indexOf(ir::Value value) const;
  Range compute(const Step& step) const;
  std::optional<TripCount> run(ir::Value exit, uint32_t limit);

  const ir::Function& function_;
  Vector<ir::Value> exits_;
  Vector<Step> steps_;
};

}  // namespace wavecc::opt
