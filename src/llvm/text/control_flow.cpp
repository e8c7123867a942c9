#include "llvm/text/control_flow.h"

#include <algorithm>

namespace wavecc::llvm {

using ir::Op;
using ir::ScopeId;
using ir::Value;

namespace {

constexpr uint32_t kNextIteration = UINT32_MAX;

}  // namespace

ControlFlow::ControlFlow(Translation& to)
    : to_(to),
      frames_(to.ir.scopes.size()),
      phis_(to.ir.size()),
      destination_(to.declare("i32")),
      meetsUndefined_(to.shader.scratchBytes != 0) {
  Value lastConvergent(0);
  for (const Value value : to.ir.values()) {
    const ir::Instruction& instruction = to.ir[value];
    if (has(instruction.op, ir::Trait::Convergent) || instruction.op == Op::AssumeUniform) lastConvergent = value;
    if (instruction.op == Op::Phi || instruction.op == Op::LoopPhi)
      for (const Value operand : to.ir.operands(instruction)) meetsUndefined_ |= to.ir[operand].op == Op::Undef;
    if (instruction.op == Op::End && scope(instruction.scope()).kind == Op::Loop)
      frame(instruction.scope()).isRouted = scope(instruction.scope()).contains(lastConvergent);
  }
}

void ControlFlow::translate(Value marker) {
  const ir::Instruction& instruction = to_.ir[marker];
  const ScopeId id = instruction.scope();
  switch (instruction.op) {
    case Op::Block:
    case Op::Loop:
    case Op::If: begin(id); break;
    case Op::Else:
      if (scope(id).thenFallsThrough) writePhis(scope(id).end, 0);
      to_.jump(frame(id).end);
      to_.place(frame(id).head);
      break;
    case Op::Exit: exit(instruction); break;
    case Op::End: end(id); break;
    default: break;
  }
}

// To LLVM, a branch on a variable that was never written goes neither way, and what follows it is dead.
Term ControlFlow::conditionOf(const ir::Instruction& marker) {
  const Term condition = to_.use(marker.operands[0]);
  return meetsUndefined_ ? to_.let("i1", "freeze {}", condition) : condition;
}

void ControlFlow::begin(ScopeId id) {
  Frame& own = frame(id);
  own.head = to_.newLabel();
  own.latch = to_.newLabel();
  own.end = to_.newLabel();
  open_ = id;
  routedDepth_ += own.isRouted;
  if (scope(id).kind == Op::If) {
    const std::string firstArm = to_.newLabel();
    to_.branch(conditionOf(to_.ir[scope(id).begin]), firstArm, own.head);
    to_.place(firstArm);
  } else if (scope(id).kind == Op::Loop) {
    writePhis(scope(id).begin, 0);
    to_.place(own.head);
    readPhis(scope(id).begin);
  }
}

void ControlFlow::exit(const ir::Instruction& marker) {
  const bool always = to_.ir.constantOf(marker.operands[0]) == 1;
  const std::string stays = to_.newLabel();
  if (!always) {
    const std::string leaves = to_.newLabel();
    to_.branch(conditionOf(marker), leaves, stays);
    to_.place(leaves);
  }
  writePhis(scope(marker.scope()).end, marker.exitIndex());
  goToEndOf(marker.scope());
  if (!always) to_.place(stays);
}

void ControlFlow::goToEndOf(ScopeId target) {
  for (ScopeId id = open_; id != scope(target).parent; id = scope(id).parent) {
    Frame& passed = frame(id);
    if (!passed.isRouted) continue;
    if (std::ranges::count(passed.destinations, target) == 0) passed.destinations.push_back(target);
    to_.write(destination_, word(target.index()));
    to_.jump(passed.latch);
    return;
  }
  to_.jump(frame(target).end);
}

void ControlFlow::endLoop(ScopeId id) {
  Frame& loop = frame(id);
  writePhis(scope(id).begin, 1);
  if (loop.destinations.empty()) return to_.jump(loop.head);

  to_.write(destination_, word(kNextIteration));
  to_.place(loop.latch);
  const Term destination = to_.read(destination_);
  std::string rest = to_.newLabel();
  to_.branch(to_.compare("icmp eq", destination, word(kNextIteration)), loop.head, rest);
  loop.isRouted = false;
  for (const ScopeId target : loop.destinations) {
    to_.place(rest);
    if (target != loop.destinations.back()) {
      const std::string chosen = to_.newLabel();
      rest = to_.newLabel();
      to_.branch(to_.compare("icmp eq", destination, word(target.index())), chosen, rest);
      to_.place(chosen);
    }
    goToEndOf(target);
  }
}

void ControlFlow::end(ScopeId id) {
  routedDepth_ -= frame(id).isRouted;
  if (scope(id).kind == Op::Loop) {
    endLoop(id);
  } else if (scope(id).fallsThrough) {
    writePhis(scope(id).end, scope(id).kind == Op::If ? 1 : scope(id).exitCount);
  }
  open_ = scope(id).parent;
  to_.place(frame(id).end);
  readPhis(scope(id).end);
}

const Term& ControlFlow::variableOf(Value phi) {
  Term& variable = phis_[phi.index()];
  if (!variable) variable = to_.declare(integerType(to_.ir[phi].type));
  return variable;
}

void ControlFlow::writePhis(Value marker, uint32_t operand) {
  for (const Value phi : to_.ir.phisAfter(marker))
    to_.write(variableOf(phi), to_.use(to_.ir.operands(to_.ir[phi])[operand]));
}

void ControlFlow::readPhis(Value marker) {
  for (const Value phi : to_.ir.phisAfter(marker)) to_.define(phi, to_.read(variableOf(phi)), inRoutedLoop());
}

}  // namespace wavecc::llvm
