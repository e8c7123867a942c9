#include "ir/rebuilder.h"

namespace wavecc::ir {

Rebuilder::Rebuilder(const Function& function, Effort effort)
    : ownBuilder_(std::in_place, *function.shader, effort, function.size() + function.size() / 2),
      source(function),
      builder(*ownBuilder_),
      newValues(function.arena(), function.size()),
      newScopes(function.arena(), function.scopes.size()),
      variables_(function.arena(), function.size()),
      parts_(function.arena()) {}

Rebuilder::Rebuilder(const Function& function, Builder& into)
    : source(function),
      builder(into),
      newValues(function.arena(), function.size()),
      newScopes(function.arena(), function.scopes.size()),
      variables_(function.arena(), function.size()),
      parts_(function.arena()) {}

void Rebuilder::copy() {
  for (Value position(0); position.index() < source.size();) {
    builder.setOrigin(source[position].origin);
    position = step(position);
    if (!builder.reachable()) position = skipUnreachable(position);
  }
}

Function Rebuilder::run() {
  copy();
  return builder.finish();
}

Value Rebuilder::skipUnreachable(Value position) const {
  while (position.index() < source.size()) {
    const Instruction& instruction = source[position];
    if (instruction.op == Op::Else || instruction.op == Op::End) break;
    const bool opens = instruction.op == Op::Block || instruction.op == Op::Loop || instruction.op == Op::If;
    position = (opens ? source.scopes[instruction.scope()].end : position) + 1;
  }
  return position;
}

Value Rebuilder::rewrite(Value, const Instruction& instruction) {
  return instruction.op == Op::Collect ? builder.collect(parts_) : builder.emit(instruction);
}

Value Rebuilder::step(Value position) {
  Instruction instruction = source[position];
  Value& result = newValues[position];
  switch (instruction.op) {
    case Op::Const: result = builder.constant(instruction.type, instruction.constant()); break;
    case Op::Undef: result = builder.undefined(instruction.type); break;
    case Op::Argument:
      result = builder.argument(instruction.type, instruction.immediate, source.bounds[position]);
      break;
    case Op::Phi:
    case Op::LoopPhi: break;
    case Op::Block:
    case Op::Loop:
    case Op::If:
    case Op::Else:
    case Op::End:
    case Op::Exit: copyMarker(position, instruction); break;
    case Op::Collect:
      parts_.clear();
      for (const Value part : source.operands(instruction)) parts_.push(newValues[part]);
      result = rewrite(position, instruction);
      break;
    default:
      for (unsigned i = 0; i < info(instruction.op).operandCount; ++i)
        instruction.operands[i] = newValues[instruction.operands[i]];
      result = rewrite(position, instruction);
  }
  return position + 1;
}

void Rebuilder::copyMarker(Value position, const Instruction& marker) {
  const Scope& scope = source.scopes[marker.scope()];
  switch (marker.op) {
    case Op::Block:
      declarePhis(scope.end);
      newScopes[marker.scope()] = builder.beginBlock();
      break;
    case Op::Loop:
      declarePhis(scope.end);
      declarePhis(position);
      writePhis(position, 0);
      newScopes[marker.scope()] = builder.beginLoop(scope.hint);
      readPhis(position);
      break;
    case Op::If:
      declarePhis(scope.end);
      builder.beginIf(newValues[marker.operands[0]], scope.hint);
      break;
    case Op::Else:
      writePhis(scope.end, 0);
      builder.beginElse();
      break;
    case Op::Exit:
      writePhis(scope.end, marker.exitIndex());
      builder.exitIf(newScopes[marker.scope()], newValues[marker.operands[0]]);
      break;
    default:
      if (scope.kind == Op::Block) {
        writePhis(position, scope.exitCount);
      } else {
        writePhis(scope.kind == Op::Loop ? scope.begin : position, 1);
      }
      builder.end();
      readPhis(position);
  }
}

void Rebuilder::declarePhis(Value marker) {
  for (const Value phi : source.phisAfter(marker)) variables_[phi] = builder.declare(source[phi].type);
}

void Rebuilder::writePhis(Value marker, uint32_t operand) {
  if (!builder.reachable()) return;
  for (const Value phi : source.phisAfter(marker))
    builder.write(variables_[phi], newValues[source.operands(source[phi])[operand]]);
}

void Rebuilder::readPhis(Value marker) {
  if (!builder.reachable()) return;
  for (const Value phi : source.phisAfter(marker)) {
    newValues[phi] = builder.read(variables_[phi]);
    if (source[phi].op == Op::LoopPhi) builder.assume(newValues[phi], source.bounds[phi]);
  }
}

}  // namespace wavecc::ir
