#include "spirv/memory/static_use.h"

#include <algorithm>
#include <utility>

namespace wavecc::spirv {

bool StaticUse::has(const Instruction& variable) {
  if (named_.empty()) walk();
  return named_[variable.result()];
}

bool StaticUse::lists(const Instruction& variable) {
  if (listed_.empty()) {
    listed_.resize(module_.idCount());
    for (uint32_t word = entryPoint_.wordAfterString(3); word < entryPoint_.size(); ++word)
      if (entryPoint_[word] < listed_.size()) listed_[entryPoint_[word]] = true;
  }
  return listed_[variable.result()];
}

void StaticUse::walk() {
  named_.resize(module_.idCount());
  called_.resize(module_.functions.size());
  pending_.push(module_.functionNamed(entryPoint_, entryPoint_[2]));
  while (!pending_.empty()) {
    const Function& function = module_.functions[pending_.pop()];
    for (const BlockId id : IdRange(function.firstBlock, function.endBlock)) {
      const Block& block = module_.blocks[id];
      for (const Instruction in : module_.range(block.label, std::max(block.end, block.terminator + 1))) visit(in);
    }
  }
  // An initialiser comes before its variable.
  for (uint32_t i = module_.variables.size(); i-- > 0;)
    if (const Instruction variable = module_.at(module_.variables[i]); named_[variable.result()])
      nameWords(variable, 4, variable.size());
}

void StaticUse::visit(const Instruction& in) {
  using enum spv::Op;
  switch (in.opcode()) {
    case OpLine:
    case OpCompositeExtract:
    case OpVectorShuffle:
    case OpSelectionMerge:
    case OpLoopMerge:
    case OpSwitch: break;
    case OpLoad: return nameWords(in, 3, 4);
    case OpStore: return nameWords(in, 1, 3);
    case OpExtInst: return nameWords(in, 5, in.size());
    case OpFunctionCall: {
      const FunctionId callee = module_.functionNamed(in, in[3]);
      if (!std::exchange(called_[callee.index()], true)) pending_.push(callee);
      return nameWords(in, 4, in.size());
    }
    default: return nameWords(in, 1, in.size());
  }
}

void StaticUse::nameWords(const Instruction& in, uint32_t first, uint32_t end) {
  for (uint32_t word = first; word < end; ++word)
    if (in[word] < named_.size()) named_[in[word]] = true;
}

}  // namespace wavecc::spirv
