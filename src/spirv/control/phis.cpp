#include "spirv/control/phis.h"

namespace wavecc::spirv {
namespace {

// Searching a longer phi on every edge would make a large switch quadratic.
constexpr uint32_t kLongestSearchedPhi = 64;

}  // namespace

InstructionRange Phis::rangeOf(BlockId block) const {
  return context_.module.range(context_.module.blocks[block].label, context_.module.blocks[block].phiEnd);
}

void Phis::declare(BlockId block) {
  ir::Variable& first = firstVariables_[block.index()] = {};
  for (const Instruction phi : rangeOf(block)) {
    context_.spend(phi, 1);
    if (phi.opcode() != spv::Op::OpPhi) continue;
    const ir::Variable variable = context_.declareVariables(phi, context_.resultType(phi));
    if (!first) first = variable;
  }
}

uint32_t Phis::incomingWord(const Instruction& phi, uint32_t parentLabel) {
  const auto key = [&](uint32_t label) { return uint64_t{phi.result()} << 32 | label; };
  if (phi.size() <= kLongestSearchedPhi) {
    for (uint32_t word = 3; word < phi.size(); word += 2)
      if (phi[word + 1] == parentLabel) return word;
  } else {
    if (!incoming_.find(key(phi[4])))
      for (uint32_t word = 3; word < phi.size(); word += 2) incoming_[key(phi[word + 1])] = word;
    if (const uint32_t* word = incoming_.find(key(parentLabel))) return *word;
  }
  phi.invalid("it has no value for the edge from %{}", parentLabel);
}

void Phis::writeAll(Edge edge) {
  if (!firstVariables_[edge.to.index()]) declare(edge.to);
  const uint32_t parentLabel = context_.module.at(context_.module.blocks[edge.from].label)[1];
  ir::Variable variable = firstVariables_[edge.to.index()];
  for (const Instruction phi : rangeOf(edge.to)) {
    context_.spend(phi, 1);
    if (phi.opcode() != spv::Op::OpPhi) continue;
    const Object value = context_.object(phi, incomingWord(phi, parentLabel), context_.resultType(phi));
    context_.spend(phi, value.size());
    for (const Value scalar : value.scalars()) {
      context_.builder.write(variable, scalar);
      variable = variable + 1;
    }
  }
}

void Phis::read(BlockId block) {
  ir::Variable first = firstVariables_[block.index()];
  for (const Instruction phi : rangeOf(block)) {
    context_.spend(phi, 1);
    if (phi.opcode() != spv::Op::OpPhi) continue;
    const Type& type = context_.resultType(phi);
    if (!first && type.scalarCount) phi.invalid("no branch leads to its block");
    context_.define(phi, type, [&](uint32_t i) { return context_.builder.read(first + i); });
    first = first + type.scalarCount;
  }
}

}  // namespace wavecc::spirv
