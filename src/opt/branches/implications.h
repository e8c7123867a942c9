// Decides integer comparisons that follow from the branches which a lane has taken to reach them.
#pragma once

#include <optional>

#include "ir/function.h"

namespace wavecc::opt {

class Implications {
 public:
  explicit Implications(const ir::Function& function);

  // Call it for each marker, in order.
  void pass(const ir::Instruction& marker);

  // The result of a comparison that stands after the last marker, if it is the same for every lane that gets there.
  std::optional<bool> decide(const ir::Instruction& comparison) const;

 private:
  // `low` is less than `high`, or unless `strict`, equal to it.
  struct Order {
    ir::Value low, high;
    bool strict, isSigned;

    static Order of(const ir::Instruction& comparison);
    Order negated() const { return {high, low, !strict, isSigned}; }
  };

  void learn(ir::Value condition, bool truth, unsigned depth = 0);
  bool implies(const Order& known, const Order& asked) const;
  std::optional<int64_t> numberOf(ir::Value value, bool isSigned) const;
  bool isNext(ir::Value value, ir::Value before) const;

  const ir::Function& function_;
  Vector<Order> known_;
  IdVector<ir::ScopeId, uint32_t> knownBefore_;
};

constexpr bool isOrdering(ir::Op op) { return op >= ir::Op::ULt && op <= ir::Op::SLe; }

}  // namespace wavecc::opt
