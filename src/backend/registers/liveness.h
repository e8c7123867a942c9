// Which registers are live where, and how many each instruction needs.
//
// The code is structured, so no fixed point is needed. One backward walk that ignores back edges finds what is live at
// each loop's start; all of that is live throughout the loop, and a second walk uses it (Wimmer and Franz, 2010).
#pragma once

#include "backend/registers/live_set.h"

namespace wavecc::backend {

struct Demand {
  uint32_t sgprs = 0;
  uint32_t vgprs = 0;

  uint32_t& operator[](Bank bank) { return bank == Bank::Scalar ? sgprs : vgprs; }
  uint32_t operator[](Bank bank) const { return bank == Bank::Scalar ? sgprs : vgprs; }
};

// Whether the values of a bank flow along an edge of this kind.
constexpr bool carries(Kind edge, Bank bank) {
  return edge == Kind::Edge || isPerLane(bank) == (edge == Kind::LaneEdge);
}

class Liveness {
 public:
  // Also sets Operand::dead throughout `function`.
  explicit Liveness(Function& function);

  // After instructions have moved within straight code. No label or edge may have moved, or been passed.
  void refresh();

  // Apart from the label's results.
  std::span<const Register> liveAt(LabelId label) const { return liveAt_[label]; }
  // What is live before the edge at `index`, but not after it.
  // Nothing runs after an edge that is always taken, so that has an empty list.
  std::span<const Register> dyingAt(uint32_t index) const {
    const Instruction& edge = function_.instructions[index];
    return edge.kind == Kind::Edge && edge.when == When::Always ? List() : dying_[points_[index].dying];
  }
  Demand demandAt(uint32_t index) const { return points_[index].demand; }
  Demand peak() const { return peak_; }

 private:
  using List = std::span<const Register>;

  struct Point {
    Demand demand;
    uint32_t dying = 0;
  };

  void walk();
  Demand visitLabel(const Instruction& label);
  Demand visitEdge(const Instruction& edge, Point& point);
  template <typename Set>
  Demand visitOperation(const Instruction& instruction, Set& live);
  void reach(List live, Kind kind);
  template <typename Set>
  void addUses(std::span<Operand> sources, Set& live);
  Demand demand() const { return {counts_[unsigned(Bank::Scalar)], counts_[unsigned(Bank::Vector)]}; }
  uint32_t& countOf(Register each) { return counts_[unsigned(function_.registers[each].bank)]; }
  List keep(List list);

  Function& function_;
  IdVector<LabelId, List> liveAt_;
  Vector<Point> points_;
  Vector<List> dying_;
  size_t listed_ = 0;  // Registers in all lists.
  Demand peak_;

  // The state of a walk.
  LiveSet live_;
  std::array<uint32_t, kBankCount> counts_{};
  IdVector<LabelId, bool> passed_;
  IdVector<Register, uint32_t> lastReached_;  // The last edge whose target has the register live.
  LiveSet throughLoops_;                      // What is live throughout the loops around the position.
  Vector<uint32_t> outsideLoops_;             // For each of those, how much of that the loops around it hold.
  uint32_t edgeCount_ = 0;
};

// Whether all of a matrix product's addend dies in it, and so can give its registers to the result.
bool mayReplaceAddend(const Function& function, const Instruction& product);

}  // namespace wavecc::backend
