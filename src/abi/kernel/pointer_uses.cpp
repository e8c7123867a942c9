#include "abi/kernel/pointer_uses.h"

#include <algorithm>

#include "abi/usage.h"
#include "ir/kernel.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Value;

// Each walk carries pointers round every loop once more.
constexpr unsigned kMostWalks = 4;

class Tracker {
 public:
  Tracker(const ir::Function& function, uint64_t tracked)
      : uses{tracked, tracked}, function_(function), tracked_(tracked), sources_(function.arena(), function.size()) {}

  // Gives whether any value was found to come from a further parameter.
  bool walk() {
    bool grew = false;
    for (const Value value : function_.values()) {
      const uint64_t found = visit(function_[value]);
      grew |= found != sources_[value];
      sources_[value] = found;
    }
    return grew;
  }

  PointerUses uses;

 private:
  uint64_t parametersIn(const ir::Instruction& load) const {
    const std::optional<uint32_t> start = fixedPushConstantOffset(function_, load);
    uint64_t found = 0;
    for (uint64_t rest = start ? tracked_ : 0; rest; rest &= rest - 1) {
      const ir::KernelParameter& parameter = function_.shader->kernel->parameters[std::countr_zero(rest)];
      if (parameter.offset < *start + ir::bytesOf(load.type) && *start < parameter.offset + parameter.bytes)
        found |= rest & -rest;
    }
    return found;
  }

  uint64_t visit(const ir::Instruction& instruction) {
    if (instruction.space == ir::Space::PushConstant) return parametersIn(instruction);
    uint64_t found = 0;
    for (const Value operand : function_.operands(instruction)) found |= sources_[operand];
    if (!has(instruction.op, ir::Trait::Memory)) return instruction.type == ir::Type::Bool ? 0 : found;

    const uint64_t stored = instruction.op == Op::Load ? 0 : sources_[instruction.data()];
    uses.neverRead &= ~(instruction.op == Op::Store ? stored : found);
    if (instruction.op != Op::Load) uses.neverWritten &= ~found;
    return 0;
  }

  const ir::Function& function_;
  uint64_t tracked_;
  IdVector<Value, uint64_t> sources_;
};

}  // namespace

PointerUses findPointerUses(const ir::Function& function) {
  const Vector<ir::KernelParameter>& parameters = function.shader->kernel->parameters;
  uint64_t tracked = 0;
  for (uint32_t i = 0; i < std::min(parameters.size(), 64U); ++i)
    tracked |= uint64_t{parameters[i].qualifiers.has(ir::KernelParameter::Qualifier::Restrict)} << i;
  if (!tracked) return {};
  Tracker tracker(function, tracked);
  for (unsigned walks = 0; walks < kMostWalks; ++walks)
    if (!tracker.walk()) return tracker.uses;
  return {};
}

}  // namespace wavecc::abi
