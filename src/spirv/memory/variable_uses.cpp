#include "spirv/memory/variable_uses.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

bool hasDynamicIndex(const Module& module, const Types& types, const Instruction& chain) {
  const Type* type = &types.pointee(chain, module.definition(chain, chain[3])[1]);
  for (uint32_t word = 4; word < chain.size() && type->isAggregate(); ++word) {
    const Instruction index = module.definition(chain, chain[word]);
    if (!isConstant(index.opcode())) return true;
    if (type->element) {
      type = type->element;
    } else if (index.opcode() == OpConstant && index[3] < type->length) {
      type = type->members[index[3]].type;
    } else {
      return true;
    }
  }
  return false;
}

}  // namespace

void VariableUses::analyze(const Module& module, const Types& types) {
  for (const uint32_t offset : module.variables) addRoot(module, types, module.at(offset));
  for (const Function& function : module.functions)
    for (const uint32_t offset : function.parameters) addRoot(module, types, module.at(offset));
  for (const uint32_t offset : module.pointerUses)
    if (module.at(offset).opcode() == OpVariable) addRoot(module, types, module.at(offset));
  if (roots_.empty()) return;
  for (const uint32_t offset : module.pointerUses) noteUse(module, types, module.at(offset));
  spreadToCallers();
}

void VariableUses::addRoot(const Module& module, const Types& types, const Instruction& instruction) {
  const Type& type = types.named(instruction, instruction[1]);
  if (type.storage != spv::StorageClass::Function && type.storage != spv::StorageClass::Private) return;
  if (!types.named(instruction, type.pointeeId).isAggregate()) return;
  rootOf_.resize(module.idCount());
  rootOf_[instruction.result()] = roots_.add({.id = instruction.result()});
  if (instruction.opcode() == OpVariable && instruction.size() > 4)
    noteStore(module, instruction, instruction.result(), instruction[4]);
}

void VariableUses::noteUse(const Module& module, const Types& types, const Instruction& instruction) {
  switch (instruction.opcode()) {
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpCopyObject:
      if (const RootId root = rootOf_[instruction.result()] = rootOf(instruction[3])) {
        bool& indexed = roots_[root].use.indexed;
        indexed = indexed || hasDynamicIndex(module, types, instruction);
      }
      break;
    case OpStore: noteStore(module, instruction, instruction[1], instruction[2]); break;
    case OpCopyMemory: noteWrite(instruction[1]); break;
    case OpFunctionCall: noteCall(module, instruction); break;
    case OpExtInst:
      if ((instruction[4] == GLSLstd450Modf || instruction[4] == GLSLstd450Frexp) &&
          module.instructionSet(instruction) == InstructionSet::Glsl)
        noteWrite(instruction[6]);
      break;
    default: break;
  }
}

void VariableUses::noteStore(const Module& module, const Instruction& user, uint32_t pointerId, uint32_t valueId) {
  if (!rootOf(pointerId)) return;
  Root& root = roots_[rootOf(pointerId)];
  if (root.id == pointerId && (!root.use.constant || root.use.constant == valueId) &&
      isConstant(module.definition(user, valueId).opcode())) {
    root.use.constant = valueId;
  } else {
    root.use.written = true;
  }
}

void VariableUses::noteWrite(uint32_t pointerId) {
  if (const RootId root = rootOf(pointerId)) roots_[root].use.written = true;
}

void VariableUses::noteCall(const Module& module, const Instruction& call) {
  uint32_t word = 4;
  for (const uint32_t offset : module.functions[module.functionNamed(call, call[3])].parameters) {
    const Instruction parameter = module.at(offset);
    const uint32_t argument = call[word++];
    if (const RootId root = rootOf(parameter.result()); root && rootOf(argument)) {
      roots_[root].firstArgument = arguments_.add({rootOf(argument), roots_[root].firstArgument});
    } else {
      noteWrite(argument);
    }
  }
}

// What a function does to a parameter, it does to every argument.
void VariableUses::spreadToCallers() {
  for (const RootId root : roots_.ids())
    if (roots_[root].firstArgument) pending_.push(root);
  while (!pending_.empty()) {
    const Root parameter = roots_[pending_.pop()];
    const bool written = parameter.use.written || parameter.use.constant;
    for (ArgumentId id = parameter.firstArgument; id; id = arguments_[id].next) {
      VariableUse& use = roots_[arguments_[id].root].use;
      if ((parameter.use.indexed && !use.indexed) || (written && !use.written)) pending_.push(arguments_[id].root);
      use.indexed |= parameter.use.indexed;
      use.written |= written;
    }
  }
}

}  // namespace wavecc::spirv
