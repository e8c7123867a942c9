#include "backend/select/selection.h"

#include <algorithm>

#include "backend/select/control_flow.h"
#include "backend/select/graphics/graphics.h"
#include "ir/image.h"
#include "ir/pairwise.h"

namespace wavecc::backend {

using ir::Op;
using ir::Type;
using ir::Value;

Selection::Selection(const ir::Function& source, const opt::Divergence& analysis, Function& target)
    : Emitter(target),
      ir(source),
      divergence(analysis),
      locations_(source.arena(), source.size()),
      escapes_(source.arena(), source.size()),
      lastUses_(source.arena()) {
  if (source.shader->fillsWaves()) execCopy = allLanes();
}

void Selection::moveTo(Value value) {
  position_ = value;
  setOrigin(ir[value].origin);
}

void Selection::beginStraightCode() {
  straightFrom_ = position_;
  forgetCopies();
}

void Selection::restoreLdsBound() {
  if (function.chip.has(target::Feature::LdsBoundInM0) && ir.spaces.has(ir::Space::Shared))
    scalar(isa::Opcode::s_mov_b32, {constant(UINT32_MAX)}, Operand::fixed(isa::Operand::M0));
}

void Selection::prepareEscape(Value mask) {
  escapes_[mask] = copy(Bank::Scalar, Operand::undefined(function.maskSize()));
}

void Selection::define(Value value, Source location) {
  locations_[value] = location;
  if (!divergence.scopeEscaped(value)) return;
  if (ir[value].type == Type::Bool) {
    mergeLanes(escapes_[value], location, exec());
  } else if (location.operand.isVirtual() && !isVgpr(location)) {
    escapes_[value] = copy(Bank::Vector, location);
  }
}

Source Selection::use(Value value) const {
  if (divergence.scopeEscaped(value) && escapes_[value] && divergence.scopeLeft(value, position_))
    return escapes_[value];
  return locations_[value];
}

bool Selection::hasScalarOperands(const ir::Instruction& instruction) const {
  return !divergence.isDivergent(position_) &&
         std::ranges::none_of(ir.operands(instruction), [&](Value operand) { return isVgpr(use(operand)); });
}

bool Selection::isUsedLater(Value value) {
  if (lastUses_.empty()) {
    lastUses_.resize(ir.size());
    for (const Value user : ir.values())
      for (const Value operand : ir.operands(ir[user])) lastUses_[operand] = user;
  }
  return lastUses_[value] > position_;
}

Selection::Field Selection::fieldOf(Value value) const {
  const ir::Instruction* part = peek(value, Op::Extract);
  if (!part) return {use(value), 0};
  return {use(part->operands[0]).slice(part->immediate / 4), part->immediate % 4};
}

void Selection::mergeLanes(Operand target, Source value, Operand lanes) {
  if (value.operand.kind == Operand::Kind::Undefined) return;
  if (value.isConstant()) {
    scalar(value.bits() ? masks.either : masks.firstOnly, {target, lanes}, target);
    return;
  }
  scalar(masks.firstOnly, {target, lanes}, target);
  scalar(masks.either, {target, scalar(masks.both, {value, lanes})}, target);
}

void failToSelect(const ir::Instruction& instruction) {
  failInternal(instruction.origin, "the back end cannot select {} of {} bits", ir::nameOf(instruction.op),
               ir::bitsOf(instruction.type));
}

namespace {

// One copy for each bank takes the arguments from their launch registers, so the allocator needs no fixed registers.
void copyArguments(Selection& selection, const abi::Arguments& arguments, Value end, Bank bank) {
  Vector<Operand> results(selection.ir.arena());
  Vector<Operand> registers(selection.ir.arena());
  for (Value position(0); position < end; position = position + 1) {
    if (selection[position].op != Op::Argument) continue;
    const abi::Argument& argument = arguments[selection[position].immediate];
    if (argument.isVgpr() != (bank == Bank::Vector)) continue;
    const unsigned size = selection.sizeOf(selection[position].type);
    for (unsigned i = 0; i < size; ++i) registers.push(Operand::fixed(firstRegisterOf(argument) + i));
    selection.define(position, results.push(selection.function.addGroup(bank, size)));
  }
  selection.append(Kind::Copy, results, registers);
}

// Gives the position after the placeless values.
Value selectConstants(Selection& selection) {
  Value position(0);
  for (; position.index() < selection.ir.size() && has(selection[position].op, ir::Trait::Placeless);
       position = position + 1) {
    const ir::Instruction& instruction = selection[position];
    const unsigned size = selection.sizeOf(instruction.type);
    if (instruction.op == Op::Undef) {
      selection.define(position, Operand::undefined(size));
    } else if (instruction.op == Op::Const) {
      const bool isTrue = instruction.type == Type::Bool && instruction.constant();
      selection.define(position, isTrue ? selection.allLanes() : Source::constant(instruction.constant(), size));
    }
  }
  return position;
}

Source selectOperation(Selection& selection, const ir::Instruction& instruction) {
  const Op op = instruction.op;
  if (has(op, ir::Trait::Memory)) return selectAccess(selection, instruction);
  if (ir::isImageAccess(op)) return selectImageAccess(selection, instruction);
  if (op == Op::Select) return selectSelect(selection, instruction);
  if (op == Op::MatrixProduct) return selectMatrixProduct(selection, instruction);
  if (ir::isPairwise(op)) return selectPairwise(selection, instruction);
  if (op >= Op::ConstantAddress) return selectAcrossLanes(selection, instruction);
  if (instruction.type == Type::Bool) return selectCondition(selection, instruction);
  if (op <= Op::AnyExtend) return selectRegrouping(selection, instruction);
  if (op >= Op::FDot2) {
    const Source scalar = selectScalarFloat(selection, instruction);
    return scalar ? scalar : selectFloat(selection, instruction);
  }
  if (selection.hasScalarOperands(instruction))
    if (const Source result = selectScalarInteger(selection, instruction)) return result;
  return selectVectorInteger(selection, instruction);
}

}  // namespace

void selectInstructions(const ir::Function& source, const abi::Arguments& arguments, const abi::Arguments* handedOn,
                        Function& function) {
  Vector<bool> isVectorArgument(source.arena());
  for (const abi::Argument& argument : arguments) isVectorArgument.push(argument.isVgpr());
  const opt::Divergence divergence(source, isVectorArgument);

  function.instructions.reserve(source.size() + source.size() / 2);
  function.operands.reserve(5 * source.size());
  function.registers.reserve(2 * source.size());
  Selection selection(source, divergence, function);
  selection.hasPart = std::ranges::count(arguments, abi::ArgumentKind::NextPart, &abi::Argument::kind);
  ControlFlow controlFlow(selection);
  GraphicsSelector graphics(selection, handedOn);

  Value position = selectConstants(selection);
  copyArguments(selection, arguments, position, Bank::Scalar);
  selection.restoreLdsBound();
  graphics.enter();
  copyArguments(selection, arguments, position, Bank::Vector);
  for (; position.index() < source.size(); position = position + 1) {
    const ir::Instruction& instruction = source[position];
    selection.moveTo(position);
    if (has(instruction.op, ir::Trait::Structure)) {
      controlFlow.select(instruction);
    } else if (instruction.op == Op::Barrier) {
      selectBarrier(selection, instruction.barrier());
    } else if (instruction.op >= Op::Input) {
      selection.define(position, graphics.select(instruction, controlFlow.inDivergentScope()));
    } else {
      selection.define(position, selectOperation(selection, instruction));
    }
  }
  selection.append(isa::Opcode::s_endpgm, {}, {});
  graphics.leave();
}

}  // namespace wavecc::backend
