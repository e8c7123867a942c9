#include "spirv/kernel/flow/function_plan.h"

#include <algorithm>

#include "spirv/limits.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

bool isUniform(const Type& type) {
  return !type.obstacle && !type.isAggregate() && type.kind != Type::Kind::SampledImage;
}

// A pointer that is an offset has other bits in memory than in a value.
spv::StorageClass encodingOf(const Type& type) { return type.isOffset() ? type.storage : spv::StorageClass::Max; }

}  // namespace

uint32_t paddedScalarCount(const Type& type) { return std::bit_ceil(type.scalarCount); }

bool accessesPlainly(const Type& type, const Type& declared) {
  return &type == &declared ||
         (isUniform(type) && type.scalar == declared.scalar && type.scalarCount <= paddedScalarCount(declared) &&
          encodingOf(type) == encodingOf(declared));
}

FunctionPlan::FunctionPlan(const KernelModule& source, const Function& code, uint64_t& flowSteps, Arena& arena)
    : function(code), graph(structureFlow(source, code, flowSteps, arena)), variables_(arena), indices_(arena) {
  const Module& module = source.module;
  const Block& last = module.blocks[code.endBlock - 1];
  const uint32_t start = module.blocks[code.firstBlock].label;
  const uint32_t end = std::max({last.label, last.end, last.terminator}) + 1;
  for (const Instruction in : module.range(start, end)) {
    findVariables(source, in);
    if (variables_.empty() && in.offset() >= module.blocks[code.firstBlock].end) return;
  }
  for (const Instruction in : module.range(start, end)) checkUses(source, in);
}

void FunctionPlan::findVariables(const KernelModule& source, const Instruction& in) {
  if (in.opcode() == OpVariable) {
    const Type& type = source.types.pointee(in, in[1]);
    indices_[in.result()] = variables_.size();
    variables_.push({&type, type.packedBytes, isUniform(type)});
  } else if (in.opcode() == OpBitcast) {
    const uint32_t* found = indices_.find(in[3]);
    if (!found || source.types.named(in, in[1]).kind != Type::Kind::Pointer) return;
    const uint32_t index = indices_[in.result()] = uint32_t{*found};
    Variable& variable = variables_[index];
    variable.bytes = std::max(variable.bytes, source.types.pointee(in, in[1]).packedBytes);
    variable.isPlain &= !graph.dispatches;  // Past a dispatch, the cast has to be a value.
  } else if (in.opcode() == OpLifetimeStart) {
    const uint32_t* index = indices_.find(in[1]);
    if (index && in[2] <= kMaxSpaceBytes) variables_[*index].bytes = std::max(variables_[*index].bytes, in[2]);
  }
}

// A literal that is taken for an id only costs the variable its place in registers until a later pass.
void FunctionPlan::checkUses(const KernelModule& source, const Instruction& in) {
  switch (in.opcode()) {
    case OpLoad: return checkAccess(in[3], source.types.named(in, in[1]));
    case OpStore:
      if (indices_.find(in[1])) checkAccess(in[1], source.types.named(in, source.module.definition(in, in[2])[1]));
      return escape(in, 2, 3);
    case OpBitcast:
      if (!indices_.find(in.result())) escape(in, 3, 4);
      return;
    case OpVariable: return escape(in, 4, in.size());
    case OpExtInst:
      if (source.module.instructionSet(in) != InstructionSet::NonSemantic) escape(in, 5, in.size());
      return;
    case OpCompositeInsert: return escape(in, 3, 4);
    case OpCompositeExtract:
    case OpVectorShuffle:
    case OpSwitch:
    case OpLine:
    case OpLifetimeStart:
    case OpLifetimeStop: return;
    default: return escape(in, 1, in.size());
  }
}

void FunctionPlan::checkAccess(uint32_t pointerId, const Type& type) {
  const uint32_t* index = indices_.find(pointerId);
  if (!index) return;
  Variable& variable = variables_[*index];
  variable.isPlain &= accessesPlainly(type, *variable.type);
}

void FunctionPlan::escape(const Instruction& in, uint32_t firstWord, uint32_t endWord) {
  for (uint32_t word = firstWord; word < endWord; ++word)
    if (const uint32_t* index = indices_.find(in[word])) variables_[*index].isPlain = false;
}

bool FunctionPlan::isPlain(uint32_t variableId) const {
  const uint32_t* index = indices_.find(variableId);
  return index && variables_[*index].isPlain;
}

uint32_t FunctionPlan::bytesOf(uint32_t variableId) const {
  const uint32_t* index = indices_.find(variableId);
  return index ? variables_[*index].bytes : 0;
}

}  // namespace wavecc::spirv
