// Every call is inlined, by reading the callee again with its parameters bound.
#include <utility>

#include "spirv/control/function_reader.h"

#include "spirv/control/control_instructions.h"

namespace wavecc::spirv {

FunctionReader::FunctionReader(Context& context)
    : context_(context),
      module_(context.module),
      builder_(context.builder),
      dominators_(context.dominators),
      phis_(context),
      shapes_(context.arena, module_.blocks.size()),
      blocks_(context.arena, module_.blocks.size()),
      functions_(context.arena, module_.functions.size()) {}

void FunctionReader::readEntryPoint(const Instruction& entryPoint) {
  const FunctionId id = module_.functionNamed(entryPoint, entryPoint[2]);
  builder_.setOrigin(Origin(module_.functions[id].offset));
  dominators_.enter(dominators_.current());
  inlineFunction(entryPoint, id, context_.resultType(module_.at(module_.functions[id].offset)));
}

void FunctionReader::readCall(const Instruction& call) {
  const FunctionId id = module_.functionNamed(call, call[3]);
  if (functions_[id].active) call.invalid("%{} calls itself, and shaders cannot recurse", call[3]);
  const Type& type = context_.resultType(call);

  // The callee's ids go out of scope when it returns, since the caller's next region does not descend from its own.
  const Region caller = dominators_.current();
  dominators_.enter(caller);
  bindParameters(call, module_.functions[id]);
  const ir::Variable result = inlineFunction(call, id, type);
  dominators_.enter(caller);
  if (type.kind != Type::Kind::Void && builder_.reachable())
    context_.define(call, type, [&](uint32_t i) { return builder_.read(result + i); });
}

void FunctionReader::bindParameters(const Instruction& call, const Function& callee) {
  if (call.size() != 4 + callee.parameters.size()) call.invalid("it needs {} arguments", callee.parameters.size());
  context_.spend(call, call.size());
  uint32_t word = 4;
  for (const uint32_t parameter : callee.parameters) context_.defineCopy(module_.at(parameter), call, call[word++]);
}

// Gives the first variable of the result.
ir::Variable FunctionReader::inlineFunction(const Instruction& user, FunctionId id, const Type& resultType) {
  const Function& function = module_.functions[id];
  if (function.firstBlock == function.endBlock) user.invalid("the function has no body");
  if (!std::exchange(functions_[id].hasShapes, true)) findBlockShapes(module_, context_.types, function, shapes_);

  const bool returnsValue = resultType.kind != Type::Kind::Void;
  const ir::Variable result = returnsValue ? context_.declareVariables(user, resultType) : ir::Variable();
  const Call caller = std::exchange(call_, {&function, &resultType, result, builder_.beginBlock()});
  if (!caller.function) entryScope_ = call_.scope;
  functions_[id].active = true;
  follow({.to = function.firstBlock}, {});
  functions_[id].active = false;
  builder_.end();
  call_ = caller;
  return result;
}

// OpUnreachable returns too, with an undefined result: lanes must go somewhere.
void FunctionReader::readReturn(const Instruction& terminator) {
  writeResult(context_, terminator, *call_.resultType, call_.firstResult);
  builder_.exit(call_.scope);
}

}  // namespace wavecc::spirv
