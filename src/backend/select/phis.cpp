// The phis of ControlFlow's labels.
//
// Most are results of the label, with an argument on each edge. A Bool at the end of a divergent scope cannot be,
// because its one mask holds lanes from several edges: each edge merges its lanes into the mask instead.
#include <algorithm>

#include "backend/select/control_flow.h"
#include "ir/image.h"

namespace wavecc::backend {

using ir::Op;
using ir::ScopeId;
using ir::Type;
using ir::Value;

namespace {

constexpr unsigned kLookAheadDepth = 3;
constexpr size_t kLookAheadWidth = 3;

}  // namespace

// A guess at where a uniform value will be. A wrong one costs only a move.
bool ControlFlow::tendsToVgpr(Value value, unsigned depth) const {
  if (selection_.isSelected(value)) return selection_.isVgpr(selection_.use(value));
  const ir::Instruction& instruction = selection_[value];
  if (instruction.type == Type::Bool || has(instruction.op, ir::Trait::Convergent)) return false;
  if (instruction.op == Op::FToU || instruction.op == Op::FToS) return false;
  if (instruction.op >= Op::UDot4 && instruction.op <= Op::PairwiseFma &&
      scalarFloatOpcode(selection_, instruction) == isa::Opcode::Count)
    return true;
  if (ir::isImageAccess(instruction.op)) return true;
  if (instruction.op == Op::Load && !instruction.flags.has(ir::Flag::ReadOnly)) return true;
  const std::span<const Value> operands = selection_.ir.operands(instruction);
  return depth > 0 && std::ranges::any_of(operands.first(std::min(operands.size(), kLookAheadWidth)),
                                          [&](Value operand) { return tendsToVgpr(operand, depth - 1); });
}

LabelId ControlFlow::addLabel(Value marker, bool isDivergent) {
  Function& function = selection_.function;
  if (!marker) return function.labels.add({});
  const IdRange<Value> phis = selection_.ir.phisAfter(marker);
  if (phis.size() > UINT16_MAX)
    failUnsupported(selection_[marker].origin, "{} values meet at one point, and at most {} may", phis.size(),
                    UINT16_MAX);

  for (const Value phi : phis)
    if (isDivergent && selection_[phi].type == Type::Bool) startGatheredMask(phi, selection_.position());

  LabelInfo label{.firstResult = function.operands.size()};
  for (const Value phi : phis) {
    if (phis_[phi].isGathered) continue;
    const Type type = selection_[phi].type;
    const bool inVgprs =
        type != Type::Bool && (selection_.divergence.isDivergent(phi) || tendsToVgpr(phi, kLookAheadDepth));
    phis_[phi].location = function.addGroup(inVgprs ? Bank::Vector : Bank::Scalar, selection_.sizeOf(type));
    function.operands.push(phis_[phi].location);
    ++label.resultCount;
  }
  return function.labels.add(label);
}

void ControlFlow::startGatheredMask(Value phi, Value begin) {
  // Constants come first in a function, so the oldest operand is the cheapest start.
  const Value oldest = std::ranges::min(selection_.ir.operands(selection_[phi]));
  const bool isKnown = oldest < begin;
  const Source start = isKnown ? selection_.use(oldest) : Operand::undefined(selection_.function.maskSize());
  phis_[phi] = {selection_.copy(Bank::Scalar, start), isKnown ? oldest : Value(), true};
}

void ControlFlow::definePhis(Value marker) {
  for (const Value phi : selection_.ir.phisAfter(marker)) selection_.define(phi, phis_[phi].location);
}

// On a conditional edge a copy needs a branch or a mask of its own. So what is sure to need one is moved beforehand.
void ControlFlow::collectArguments(Value marker, uint32_t operand, bool isConditional) {
  for (const Value phi : selection_.ir.phisAfter(marker)) {
    if (phis_[phi].isGathered) continue;
    const Bank bank = selection_.function.bankOf(phis_[phi].location);
    Source input = selection_.use(selection_.ir.operands(selection_[phi])[operand]);
    const bool isVgpr = selection_.isVgpr(input);
    const bool needsMove = input.isConstant() || (input.operand.isVirtual() && isVgpr != (bank == Bank::Vector));
    if (needsMove && (isConditional || isVgpr)) input = selection_.copy(bank, input);
    for (unsigned i = 0; i < input.size(); ++i) arguments_.push(input.slice(i).operand);
  }
}

bool ControlFlow::gathersMasks(ScopeId id, uint32_t operand) const {
  for (const Value phi : selection_.ir.phisAfter(scope(id).end))
    if (phis_[phi].isGathered && selection_.ir.operands(selection_[phi])[operand] != phis_[phi].initial) return true;
  return false;
}

void ControlFlow::gatherMasks(ScopeId id, uint32_t operand, Operand lanes) {
  for (const Value phi : selection_.ir.phisAfter(scope(id).end)) {
    const Phi& facts = phis_[phi];
    const Value input = selection_.ir.operands(selection_[phi])[operand];
    if (!facts.isGathered || input == facts.initial) continue;
    const Source value = selection_.use(input);
    if (facts.initial && selection_.ir.constantOf(facts.initial) == 0 && value.operand.isVirtual()) {
      const Operand ones = selection_.scalar(selection_.masks.both, {value, lanes});
      selection_.scalar(selection_.masks.either, {facts.location, ones}, facts.location);
    } else {
      selection_.mergeLanes(facts.location, value, lanes);
    }
  }
}

}  // namespace wavecc::backend
