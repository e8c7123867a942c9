// Follows each operand of a matrix product back through the phis of its elements.
#include <algorithm>

#include "opt/packing/packing_plan.h"

namespace wavecc::opt {
namespace {

using namespace ir;

class MatrixTracer {
 public:
  MatrixTracer(const Function& function, PackingPlan& plan)
      : function_(function), plan_(plan), elements_(function.arena()) {}

  void trace(Value operand) {
    elements_.clear();
    addElements(operand);
    const Type slot = typeOfBits(bitsOf(function_[operand].type) / elements_.size());
    PhiGroupId next = plan_.groups.nextId();
    groupElements(slot);
    for (; next != plan_.groups.nextId(); next = next + 1) {
      const std::span<const Value> phis = plan_.groups[next].phis;
      for (size_t edge = 0; edge < function_.operands(function_[phis[0]]).size(); ++edge) {
        for (uint32_t i = 0; i < phis.size(); ++i) elements_[i] = function_.operands(function_[phis[i]])[edge];
        groupElements(slot);
      }
    }
  }

 private:
  void addElements(Value value) {
    const Instruction& instruction = function_[value];
    if (instruction.op != Op::Collect) {
      elements_.push(instruction.op == Op::AnyExtend ? instruction.operands[0] : value);
      return;
    }
    for (const Value part : function_.operands(instruction)) addElements(part);
  }

  void groupElements(Type slot) {
    const Value first = elements_[0];
    const Type type = function_[first].type;
    const auto belongs = [&](Value element) {
      return isPhi(function_[element].op) && function_[element].type == type && !plan_.groupOf[element] &&
             plan_.regions[element] == plan_.regions[first] && std::ranges::count(elements_, element) == 1;
    };
    const bool fits = slot == type || (slot == Type::B32 && type == Type::B16);
    if (elements_.size() > 1 && fits && std::ranges::all_of(elements_, belongs))
      plan_.addGroup(function_.arena(), elements_, slot);
  }

  const Function& function_;
  PackingPlan& plan_;
  Vector<Value> elements_;
};

}  // namespace

void groupMatrixPhis(const Function& function, PackingPlan& plan) {
  MatrixTracer tracer(function, plan);
  for (const Instruction& instruction : function.instructions)
    if (instruction.op == Op::MatrixProduct)
      for (const Value operand : instruction.operands) tracer.trace(operand);
}

}  // namespace wavecc::opt
