#include "backend/select/graphics/graphics.h"

#include <utility>

#include "backend/lane_patterns.h"
#include "backend/select/lanes/lane_moves.h"
#include "isa/dpp.h"
#include "isa/graphics.h"

namespace wavecc::backend {

using enum isa::Opcode;
using ir::Op;
using ir::Value;

namespace {

constexpr Operand kM0 = Operand::fixed(isa::Operand::M0);

// In the order of ir::Packing.
constexpr isa::Opcode kPackings[] = {v_cvt_pk_rtz_f16_f32, v_cvt_pk_norm_u16_f32, v_cvt_pk_norm_i16_f32,
                                     v_cvt_pk_u16_u32, v_cvt_pk_i16_i32};

constexpr isa::Modifiers withinQuad(int32_t pattern) {
  return isa::Modifiers{
      .immediate = pattern, .boundControl = true, .fetchInactive = true, .extension = isa::Extension::Dpp16};
}

constexpr isa::Modifiers withImmediate(int32_t immediate) { return isa::Modifiers{.immediate = immediate}; }

// A message is made of fields, and the last of them can be joined in M0 itself.
void setMessage(Selection& selection, Value message) {
  const ir::Instruction* both = selection.peek(message, Op::Or);
  if (both && !selection.isVgpr(selection.use(message))) {
    selection.scalar(s_or_b32, {selection.use(both->operands[0]), selection.use(both->operands[1])}, kM0);
  } else {
    selection.scalar(s_mov_b32, {selection.use(message)}, kM0);
  }
}

isa::Opcode wholeQuadOpcode(const Function& function) { return function.waveSize == 64 ? s_wqm_b64 : s_wqm_b32; }

}  // namespace

GraphicsSelector::GraphicsSelector(Selection& selection, const abi::Arguments* handedOn)
    : selection_(selection),
      handedOn_(handedOn),
      loadsParameters_(isa::hasOpcode(selection.function.chip, lds_param_load)),
      passedRegisters_(selection.ir.arena()),
      passedValues_(selection.ir.arena()) {}

// Passes may have moved other values above the operations that this looks for.
void GraphicsSelector::enter() {
  if (selection_.ir.shader->stage <= ir::Stage::Kernel) return;
  bool hasAllLanes = false, hasPrimitiveMask = false;
  for (const ir::Instruction& instruction : selection_.ir.instructions) {
    if (instruction.op < Op::AllLanes) continue;
    if (instruction.op == Op::AllLanes && !std::exchange(hasAllLanes, true)) {
      selection_.scalar(selection_.masks.move, {selection_.allLanes()}, selection_.exec());
      selection_.execCopy = selection_.allLanes();
    }
    if (instruction.op == Op::WholeQuads && ir::Since(instruction.immediate) == ir::Since::Launch)
      launchedLanes_ = widenToQuads();
    // Nothing else in a pixel shader uses M0.
    const bool readsParameter = instruction.op == Op::LoadParameter || instruction.op == Op::BlendParameter;
    if (readsParameter && !std::exchange(hasPrimitiveMask, true))
      selection_.scalar(s_mov_b32, {selection_.use(instruction.operands[0])}, kM0);
  }
}

void GraphicsSelector::leave() {
  if (!noLanesLeft_) return;
  selection_.append(Kind::Label, {}, {}).modifiers.immediate = int32_t(noLanesLeft_->index());
  addExport(lastWord_, {});
  selection_.append(s_endpgm, {}, {});
}

Source GraphicsSelector::derivative(const ir::Instruction& instruction) {
  const Operand value = selection_.inVgprs(selection_.use(instruction.operands[0]));
  const target::Chip& chip = selection_.function.chip;
  // Where it can, it reads a lane that has left too.
  const auto modifiersOf = [&](int32_t pattern) {
    return chip.has(target::Feature::RowBroadcasts) ? withinQuads(chip, pattern).modifiers() : withinQuad(pattern);
  };
  const auto moved = [&](int32_t pattern) {
    return chip.has(target::Feature::Dpp) ? selection_.vector(v_mov_b32, {value}, modifiersOf(pattern))
                                          : moveLanes(selection_, withinQuads(chip, pattern), value);
  };
  const auto [minuend, subtrahend] = kDifferences[instruction.immediate % std::size(kDifferences)];
  // The two coarse derivatives of a value start from the same lane.
  const bool sharesBase =
      lastDerivative_ && selection_.hasSameLanes(lastDerivative_) &&
      selection_[lastDerivative_].operands[0] == instruction.operands[0] &&
      kDifferences[selection_[lastDerivative_].immediate % std::size(kDifferences)].second == subtrahend;
  if (!sharesBase) derivativeBase_ = moved(subtrahend);
  lastDerivative_ = selection_.position();
  // A 16-bit instruction with DPP might not reach the register.
  if (instruction.type == ir::Type::B16) return selection_.vector(v_sub_f16, {moved(minuend), derivativeBase_});
  if (!chip.has(target::Feature::Dpp)) return selection_.vector(v_sub_f32, {moved(minuend), derivativeBase_});
  return selection_.vector(v_sub_f32, {value, derivativeBase_}, modifiersOf(minuend));
}

Operand GraphicsSelector::widenToQuads() {
  const Operand before = selection_.scalar(selection_.masks.move, {selection_.exec()});
  selection_.scalar(wholeQuadOpcode(selection_.function), {selection_.exec()}, selection_.exec());
  selection_.execCopy = {};
  selection_.beginStraightCode();
  return before;
}

void GraphicsSelector::keepLanes(const ir::Instruction& instruction) {
  const Value condition = instruction.operands[0];
  if (selection_.ir.constantOf(condition) == 1) return;
  selection_.execCopy = {};
  if (selection_[condition].op == Op::WholeQuads) {
    selection_.execCopy = selection_.use(condition);
    selection_.scalar(selection_.masks.move, {selection_.execCopy}, selection_.exec());
  } else {
    narrowExec(selection_, condition, true, false);
    if (!noLanesLeft_) noLanesLeft_ = selection_.function.labels.add({});
    lastWord_ = std::bit_cast<ir::Export>(instruction.immediate);
    Instruction& edge = selection_.append(Kind::WaveEdge, {}, std::array{Operand()});
    edge.when = When::ExecZero;
    edge.modifiers.immediate = int32_t(noLanesLeft_->index());
  }
  selection_.beginStraightCode();
}

// The three vertices' values arrive in three lanes of each quad, even in inactive ones. So the register must not be
// spilled, and where inactive lanes still have work to do, it must not be one of theirs.
Operand GraphicsSelector::loadQuadParameter(ir::Parameter parameter, bool inDivergentScope) {
  const Operand quad = inDivergentScope ? selection_.wholeWaveVgprs(0, 1) : selection_.newVgprs(1);
  Instruction& load = selection_.append(
      lds_param_load, {quad}, {}, withImmediate(isa::immediateOf(isa::ParameterControl{uint8_t(parameter.dword)})));
  if (quad.isVirtual()) {
    selection_.function.registers[quad.first()].isReload = true;
    load.memory = Memory::ReadOnly;
  }
  return quad;
}

Source GraphicsSelector::loadParameter(const ir::Instruction& instruction, bool inDivergentScope) {
  const auto parameter = std::bit_cast<ir::Parameter>(instruction.immediate);
  const unsigned vertex = parameter.vertex;
  if (loadsParameters_)
    return selection_.vector(v_mov_b32, {loadQuadParameter(parameter, inDivergentScope)},
                             withinQuad(isa::dpp::quadPermute(vertex, vertex, vertex, vertex)));
  const isa::ParameterControl control{uint8_t(parameter.dword), uint8_t((vertex + isa::ParameterControl::kP0) % 3)};
  return selection_.vector(v_interp_mov_f32, {}, withImmediate(isa::immediateOf(control)));
}

Source GraphicsSelector::blendParameter(const ir::Instruction& instruction, bool inDivergentScope) {
  const auto parameter = std::bit_cast<ir::Parameter>(instruction.immediate);
  const Operand i = selection_.inVgprs(selection_.use(instruction.operands[1]));
  const Operand j = selection_.inVgprs(selection_.use(instruction.operands[2]));
  if (loadsParameters_) {
    const isa::Modifiers noWait = withImmediate(isa::kNoInterpolationWait);
    const Operand quad = loadQuadParameter(parameter, inDivergentScope);
    return selection_.vector(v_interp_p2_f32, {quad, j, selection_.vector(v_interp_p10_f32, {quad, i, quad}, noWait)},
                             noWait);
  }
  const isa::Modifiers which = withImmediate(isa::immediateOf(isa::ParameterControl{uint8_t(parameter.dword)}));
  const Operand sum = selection_.vector(v_interp_p1_f32, {i}, which);
  selection_.append(v_interp_p2_fmac_f32, {sum}, {j, Operand(), sum}, which);
  return sum;
}

void GraphicsSelector::addExport(ir::Export what, std::span<const Source> dwords) {
  std::array<Operand, 4> sources;
  for (unsigned i = 0; i < sources.size(); ++i)
    if (what.dwords >> i & 1) sources[i] = selection_.inVgprs(dwords[i]);
  const bool hasFlags = selection_.function.chip.has(target::Feature::ExportFlags);
  const bool isPixel = selection_.ir.shader->stage == ir::Stage::Fragment;
  const isa::ExportControl control{what.target, what.done, hasFlags && what.packed, hasFlags && isPixel && what.done};
  selection_.append(exp, {}, {sources[0], sources[1], sources[2], sources[3]},
                    withImmediate(isa::immediateOf(control)));
}

// The address goes to VCC, which holds no argument. The next part starts with nothing in flight.
void GraphicsSelector::jump(Value address) {
  const std::array<Source, 16> halves = dwordsOf(selection_, address);
  for (unsigned i = 0; i < 2; ++i) {
    passedRegisters_.push(Operand::fixed(isa::Operand::VccLo + i));
    passedValues_.push(selection_.isVgpr(halves[i]) ? selection_.inSgprs(halves[i]) : halves[i].operand);
  }
  selection_.append(Kind::Handover, passedRegisters_, passedValues_);
  selection_.append(Kind::Fence, {}, {}).waitsFor = {Queue::VectorLoad, Queue::Sample,    Queue::Lds,
                                                     Queue::Scalar,     Queue::Parameter, Queue::Export};
  selection_.append(s_setpc_b64, {}, {Operand::fixed(isa::Operand::VccLo, 2)});
}

Source GraphicsSelector::select(const ir::Instruction& instruction, bool inDivergentScope) {
  const Value operand = instruction.operands[0];
  switch (instruction.op) {
    case Op::Derivative: return derivative(instruction);
    case Op::AllLanes: break;
    case Op::WholeQuads:
      if (ir::Since(instruction.immediate) == ir::Since::Launch) return launchedLanes_;
      selection_.lanesHaveJoined = true;
      return widenToQuads();
    case Op::KeepLanes: keepLanes(instruction); break;
    case Op::AnyInQuad:
      return selection_.scalar(wholeQuadOpcode(selection_.function), {activeLanesWhere(selection_, operand)});
    case Op::Retain: {
      const Operand held = selection_.inVgprs(selection_.use(operand));
      if (!selection_.ir.useCounts[selection_.position()]) selection_.append(Kind::Fence, {}, std::span(&held, 1));
      return held;
    }
    case Op::LoadParameter: return loadParameter(instruction, inDivergentScope);
    case Op::BlendParameter: return blendParameter(instruction, inDivergentScope);
    case Op::PackPair: {
      const bool isFloat = ir::Packing(instruction.immediate) <= ir::Packing::Snorm;
      const auto source = [&](Value value) { return isFloat ? floatSource(selection_, value) : selection_.use(value); };
      return selection_.vector(kPackings[instruction.immediate % std::size(kPackings)],
                               {source(operand), source(instruction.operands[1])});
    }
    case Op::LoadRecord:
    case Op::StoreRecord: return selectRecordAccess(selection_, instruction);
    case Op::Export: addExport(std::bit_cast<ir::Export>(instruction.immediate), dwordsOf(selection_, operand)); break;
    case Op::SendMessage:
      setMessage(selection_, operand);
      selection_.append(s_sendmsg, {}, {}, withImmediate(int32_t(instruction.immediate)));
      selection_.restoreLdsBound();
      break;
    case Op::AddToCounter:
    case Op::TakeTurn:
    case Op::EndTurn: return selectCounter(selection_, instruction);
    case Op::PassOn: {
      if (!handedOn_ || instruction.immediate >= handedOn_->size()) failToSelect(instruction);
      const abi::Argument& argument = (*handedOn_)[instruction.immediate];
      const std::array<Source, 16> dwords = dwordsOf(selection_, operand);
      for (unsigned i = 0; i < ir::dwordsOf(selection_[operand].type); ++i) {
        passedRegisters_.push(Operand::fixed(firstRegisterOf(argument) + i));
        const bool changesBank = !argument.isVgpr() && selection_.isVgpr(dwords[i]);
        passedValues_.push(changesBank ? selection_.inSgprs(dwords[i]) : dwords[i].operand);
      }
      break;
    }
    case Op::Jump: jump(operand); break;
    default: failToSelect(instruction);
  }
  return {};
}

}  // namespace wavecc::backend
