#include "spirv/graphics/invariance.h"

#include <algorithm>
#include <utility>

#include "spirv/limits.h"
#include "spirv/memory/placement.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

// Loops and calls may need a sweep each. Past this many, everything is marked.
constexpr uint32_t kMostSweeps = 16;
constexpr uint32_t kLongestChain = 64;

// By id: whether it, or one of its members, is decorated so.
Vector<bool> findInvariants(const Module& module, Arena& arena) {
  Vector<bool> invariant(arena, module.idCount());
  for (uint32_t id = 0; id < module.idCount(); ++id)
    for (DecorationId next = module.firstDecoration(id); next; next = module.decorations[next].next)
      invariant[id] |= module.decorations[next].kind == spv::Decoration::Invariant;
  return invariant;
}

bool isInvariantOutput(const Module& module, const Vector<bool>& invariant, const Instruction& variable) {
  if (storageOf(variable) != spv::StorageClass::Output) return false;
  Instruction type = module.definition(variable, module.definition(variable, variable[1], OpTypePointer)[3]);
  for (uint32_t depth = 0; type.opcode() == OpTypeArray && depth < kMaxTypeDepth; ++depth)
    type = module.definition(variable, type[2]);
  return invariant[variable.result()] || (type.opcode() == OpTypeStruct && invariant[type[1]]);
}

// A backward slice that ignores the order of accesses. It takes any word of an instruction for an id: a literal that
// looks like one only makes more code exact.
class Slicer {
 public:
  Slicer(const Module& module, Arena& arena) : module_(module), needed_(arena, module.idCount()), code_(arena) {
    for (const Function& function : module.functions) {
      for (const BlockId id : IdRange(function.firstBlock, function.endBlock)) {
        const Block& block = module.blocks[id];
        for (const Instruction in : module.range(block.label, std::max(block.end, block.terminator + 1)))
          code_.push({in.offset(), module.at(function.offset).result()});
      }
    }
  }

  void need(uint32_t id) {
    if (id >= needed_.size() || needed_[id]) return;
    needed_[id] = true;
    changed_ = true;
  }

  const Vector<bool>& run() {
    for (uint32_t sweep = 0; std::exchange(changed_, false); ++sweep) {
      if (sweep == kMostSweeps) std::ranges::fill(needed_, true);
      for (uint32_t i = code_.size(); i-- > 0;) visit(module_.at(code_[i].offset), code_[i].function);
    }
    return needed_;
  }

 private:
  struct Entry {
    uint32_t offset;
    uint32_t function;
  };

  bool isNeeded(uint32_t id) const { return id < needed_.size() && needed_[id]; }
  void needWords(const Instruction& in, uint32_t first) {
    for (uint32_t word = first; word < in.size(); ++word) need(in[word]);
  }

  // Whether anything needs the variable or the parameter that a pointer comes from.
  bool pointsToNeeded(const Instruction& user, uint32_t id) const {
    for (uint32_t links = 0; links < kLongestChain; ++links) {
      const Instruction source = module_.definition(user, id);
      const spv::Op opcode = source.opcode();
      if (opcode != OpAccessChain && opcode != OpInBoundsAccessChain && opcode != OpCopyObject) return isNeeded(id);
      id = source[3];
    }
    return true;
  }

  void visit(const Instruction& in, uint32_t function) {
    switch (in.opcode()) {
      case OpBranchConditional:
      case OpSwitch: return need(in[1]);
      case OpReturnValue: return need(isNeeded(function) ? in[1] : 0);
      case OpStore:
      case OpCopyMemory: return needWords(in, pointsToNeeded(in, in[1]) ? 1 : in.size());
      case OpFunctionCall: return visitCall(in);
      case OpExtInst:
        if ((in[4] == GLSLstd450Modf || in[4] == GLSLstd450Frexp) &&
            module_.instructionSet(in) == InstructionSet::Glsl && pointsToNeeded(in, in[6]))
          need(in.result());
        return needWords(in, isNeeded(in.result()) ? 5 : in.size());
      case OpCompositeExtract: return need(isNeeded(in.result()) ? in[3] : 0);
      default:
        if (in.size() > 3 && isNeeded(in[2])) needWords(in, 3);
    }
  }

  void visitCall(const Instruction& call) {
    if (isNeeded(call.result())) need(call[3]);
    uint32_t word = 4;
    for (const uint32_t offset : module_.functions[module_.functionNamed(call, call[3])].parameters) {
      const uint32_t parameter = module_.at(offset).result();
      const uint32_t argument = call[word++];
      if (pointsToNeeded(call, argument)) need(parameter);
      if (isNeeded(parameter)) need(argument);
    }
  }

  const Module& module_;
  Vector<bool> needed_;  // By id.
  Vector<Entry> code_;
  bool changed_ = false;
};

}  // namespace

bool markInvariants(Module& module, Arena& arena) {
  if (!std::ranges::count(module.decorations, spv::Decoration::Invariant, &Decoration::kind)) return false;
  Slicer slicer(module, arena);
  const Vector<bool> invariant = findInvariants(module, arena);
  bool found = false;
  for (const uint32_t offset : module.variables) {
    if (!isInvariantOutput(module, invariant, module.at(offset))) continue;
    slicer.need(module.at(offset).result());
    found = true;
  }
  const Vector<bool>& needed = slicer.run();
  for (uint32_t id = 0; id < needed.size(); ++id)
    if (needed[id]) module.addMarks(id, Mark::NoContraction);
  return found;
}

}  // namespace wavecc::spirv
