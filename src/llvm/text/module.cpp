#include "llvm/text/module.h"

#include <set>

#include "ir/hardware.h"
#include "ir/image.h"
#include "llvm/symbols.h"
#include "llvm/text/control_flow.h"
#include "llvm/text/convention.h"
#include "llvm/text/held_coordinates.h"

namespace wavecc::llvm {
namespace {

using ir::Op;

Term translateOperation(Translation& to, Convention& convention, const ir::Instruction& instruction) {
  const Op op = instruction.op;
  if (op == Op::Const) return integer(integerType(instruction.type), instruction.constant());
  if (op == Op::Undef) return {integerType(instruction.type), instruction.type == ir::Type::Bool ? "0" : "undef"};
  if (op == Op::Argument) return convention.argument(instruction);
  if (has(op, ir::Trait::Memory)) return translateAccess(to, instruction);
  if (ir::isImageAccess(op)) return translateImageAccess(to, instruction);
  if (op >= Op::Input) return translateGraphics(to, instruction);
  if (op == Op::Barrier) {
    translateBarrier(to, instruction.barrier());
    return {};
  }
  return op >= Op::SystemValue ? translateAcrossLanes(to, instruction) : translateArithmetic(to, instruction);
}

std::string declareSymbols(const ir::Function& function) {
  std::set<std::string> names;
  for (const ir::Instruction& instruction : function.instructions) {
    if (instruction.op == Op::ConstantAddress) names.emplace(kConstantsSymbol);
    if (instruction.op == Op::DataAddress) names.insert(fmt::format("{}{}", kVariablePrefix, instruction.immediate));
  }
  std::string text;
  for (const std::string& name : names) text += fmt::format("@{} = external hidden addrspace(4) global i8\n", name);
  return text;
}

}  // namespace

ModuleText translate(const ir::Function& function, const abi::Arguments& arguments, const target::Chip& chip,
                     const backend::Options& options) {
  Translation to(function, chip);
  Convention convention(to, arguments, options);
  ControlFlow controlFlow(to);
  ModuleText module;
  convention.enter();
  for (const ir::Value value : function.values()) {
    const ir::Instruction& instruction = function[value];
    if (has(instruction.op, ir::Trait::Structure)) {
      controlFlow.translate(value);
      continue;
    }
    if (instruction.op == Op::WholeQuads && ir::Since(instruction.immediate) == ir::Since::Here) to.joinedAt = value;
    if (instruction.op == Op::KeepLanes) to.joinedAt = {};
    Term result =
        instruction.op == Op::Retain ? translateRetain(to, value) : translateOperation(to, convention, instruction);
    if (to.hasHelpers && has(instruction.op, ir::Trait::Convergent) && instruction.type != ir::Type::Bool)
      result = to.call(result.type, "amdgcn.wqm", {result});
    to.define(value, result, controlFlow.inRoutedLoop());
  }
  convention.leave();
  module.text = fmt::format("{}{} {{\n{}}}\n", declareSymbols(function), convention.heading(), to.body());
  module.nextPartSgpr = convention.nextPartSgpr();
  return module;
}

}  // namespace wavecc::llvm
