// Lowers a fragment shader in one walk. Which lanes are real pixels is an ordinary Boolean variable, so helper lanes
// and discards need nothing from a back end but to narrow the exec mask outside every scope.
#include <algorithm>
#include <cstring>
#include <utility>

#include "abi/graphics/pixel/exports.h"
#include "abi/graphics/pixel/inputs.h"
#include "abi/graphics/pixel/pixel.h"
#include "abi/graphics/pixel/quad_plan.h"
#include "abi/resource_arguments.h"
#include "abi/resources/image_accesses.h"
#include "ir/image.h"
#include "ir/rebuilder.h"

namespace wavecc::abi {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Type;
using ir::Value;

PixelOutputs findOutputs(const ir::Function& function, const QuadPlan& plan) {
  const ir::Graphics& graphics = *function.shader->graphics;
  const ir::FragmentModes& modes = graphics.fragment;
  PixelOutputs outputs;
  for (const Instruction& output : function.instructions) {
    if (output.op != Op::Output || function[output.data()].op == Op::Undef) continue;
    const ir::Slot slot = ir::slotOf(output.immediate);
    if (slot < ir::Slot::Depth && unsigned(slot) >= ir::kColourTargets)
      failUnsupported(output.origin, "there is no colour target at location {}", unsigned(slot));
    if (modes.earlyTests && (slot == ir::Slot::Depth || slot == ir::Slot::StencilReference)) continue;
    outputs.written |= PixelOutputs::indexOf(output.immediate);
    if (function[output.data()].type == Type::B16) outputs.narrow |= PixelOutputs::indexOf(output.immediate);
  }
  for (const ir::Varying& output : graphics.outputs)
    if (output.number == ir::Varying::Number::Signed && output.place < PixelOutputs::kDepth)
      outputs.isSigned |= output.place;

  using namespace target::db_shader_control;
  const bool isBounded =
      modes.depth == ir::FragmentModes::Depth::Less || modes.depth == ir::FragmentModes::Depth::Greater;
  outputs.depthControl = kOrder.put(modes.earlyTests || !plan.writesMemory ? kEarlyThenLate : kLate) |
                         kKill.put(plan.discards) | kDepthBeforeShader.put(modes.earlyTests) |
                         kRunIfHidden.put(plan.writesMemory && !modes.earlyTests) |
                         kRunWithoutOutput.put(plan.writesMemory) | kCoverageAfterDepth.put(modes.postDepthCoverage) |
                         kConservativeDepth.put(isBounded ? unsigned(modes.depth) : 0);
  return outputs;
}

class FragmentLowering final : public ir::Rebuilder {
 public:
  FragmentLowering(const ir::Function& function, const GraphicsTarget& target, HardwareShader& shader)
      : Rebuilder(function, target.effort),
        target_(target),
        shader_(shader),
        plan_(planQuads(function, target.chip)),
        outputs_(findOutputs(function, plan_)),
        exports_(outputs_, target.state, target.chip),
        inputs_(builder, function, shader, target),
        live_(builder.declare(Type::Bool)),
        holds_(function.arena()) {}

  void lower() {
    const Instruction widen{.op = Op::WholeQuads, .type = Type::Bool, .immediate = uint32_t(ir::Since::Launch)};
    hasHelpers_ = bool(plan_.lastQuadUse);
    builder.write(live_, hasHelpers_ ? builder.emit(widen) : builder.boolean(true));
    copy();
    narrowLanes(Value(source.size()));
    if (target_.state.fragmentEpilog) {
      jumpToEpilog();
    } else {
      exports_.emit(builder, values_);
      exports_.addRegisters(shader_.registers);
    }

    constexpr int kOwnUserSgprs = 3;  // At most the ring table and the epilog's address.
    shader_.function = lowerResources(builder.finish(), target_.chip, shader_.interface, target_.effort,
                                      int(registersOf(HardwareStage::Pixel, target_.chip).userSgprs) - kOwnUserSgprs);
    inputs_.place();
  }

 private:
  struct Hold {
    Value coordinate;  // In the source.
    Value held;
    Value until;
    bool isClamped;
  };

  Value step(Value position) override {
    const Instruction& instruction = source[position];
    if (instruction.op == Op::Phi || instruction.op == Op::LoopPhi) return position + 1;
    release(position);
    if (depth_ == 0) narrowLanes(position);
    for (; nextMove_ < plan_.moves.size() && plan_.moves[nextMove_].place <= position; ++nextMove_)
      if (plan_.moves[nextMove_].place == position) move(plan_.moves[nextMove_]);
    if (plan_.facts[position].isLate || newValues[position]) return position + 1;
    if (plan_.facts[position].isSoftDiscard) {
      discard(newValues[instruction.operands[0]]);
      return source.scopes[instruction.scope()].end + 1;
    }
    if (has(instruction.op, ir::Trait::Structure) && instruction.op != Op::Exit && instruction.op != Op::Else &&
        !plan_.vanishes[instruction.scope()])
      depth_ += instruction.op == Op::End ? -1 : 1;
    return Rebuilder::step(position);
  }

  void make(Value value) {
    if (newValues[value]) return;
    for (const Value operand : source.operands(source[value])) make(operand);
    Rebuilder::step(value);
  }

  Value retain(Value whole) {
    std::array<Value, ir::dwordsOf(Type::B512)> dwords;
    const unsigned count = ir::dwordsOf(builder.typeOf(whole));
    for (unsigned i = 0; i < count; ++i) dwords[i] = builder.emit(Op::Retain, builder.extract(Type::B32, whole, 4 * i));
    return builder.collect({dwords.data(), count});
  }

  void move(const QuadPlan::Move& move) {
    make(move.value);
    if (!move.heldUntil) return;
    const Value value = move.isClamped ? clampCubeSlice(builder, newValues[move.value]) : newValues[move.value];
    holds_.push({move.value, retain(value), move.heldUntil, move.isClamped});
  }

  void release(Value position) {
    const auto isOver = [&](const Hold& hold) { return hold.until < position; };
    for (const Hold& hold : holds_)
      if (isOver(hold)) retain(hold.held);
    holds_.truncate(uint32_t(std::remove_if(holds_.begin(), holds_.end(), isOver) - holds_.begin()));
  }

  Value heldAddress(const Instruction& sample) {
    const std::span<const Value> coordinates = coordinatesOf(source, sample);
    const auto held = [&](const Value& coordinate) {
      const std::pair wanted(coordinate, needsClamp(source, sample, coordinate, target_.chip));
      return std::ranges::find(holds_, wanted,
                               [](const Hold& hold) { return std::pair(hold.coordinate, hold.isClamped); })
          ->held;
    };
    const Value address = ir::imageAddressOf(sample);
    if (coordinates.empty()) return newValues[address];
    if (coordinates.front() == address) return held(address);
    Vector<Value> parts(source.arena());
    for (const Value& part : source.operands(source[address]))
      parts.push(&part >= &coordinates.front() && &part <= &coordinates.back() ? held(part) : newValues[part]);
    return builder.collect(parts);
  }

  void discard(Value condition) {
    builder.write(live_, builder.emit(Op::And, builder.read(live_), builder.emit(Op::Not, condition)));
    hasDiscarded_ = true;
  }

  // Ends the lanes that are of no more use.
  void narrowLanes(Value position) {
    const bool needsHelpers = plan_.lastQuadUse && position <= plan_.lastQuadUse;
    if (!hasDiscarded_ && hasHelpers_ == needsHelpers) return;
    const Value live = builder.read(live_);
    builder.emit({.op = Op::KeepLanes,
                  .operands = {needsHelpers ? builder.emit(Op::AnyInQuad, live) : live},
                  .immediate = ir::encode(exports_.nothing())});
    if (!needsHelpers) builder.write(live_, builder.boolean(true));
    hasHelpers_ = needsHelpers;
    hasDiscarded_ = false;
  }

  Value withoutHelpers(const Instruction& effect) {
    const ir::Variable result = effect.type == Type::Void ? ir::Variable() : builder.declare(effect.type);
    builder.beginIf(builder.read(live_));
    const Value value = builder.emit(effect);
    if (result) builder.write(result, value);
    builder.end();
    return result ? builder.read(result) : value;
  }

  Value rewrite(Value old, const Instruction& instruction) override {
    switch (instruction.op) {
      case Op::SystemValue: return inputs_.systemValue(instruction.systemValue());
      case Op::Input: return inputs_.input(instruction);
      case Op::Interpolate: return inputs_.interpolate(instruction);
      case Op::SamplePosition: return inputs_.samplePosition(instruction.operands[0]);
      case Op::IsHelper: return builder.emit(Op::Not, builder.read(live_));
      case Op::Discard: discard(builder.boolean(true)); return {};
      case Op::Output:
        if (const unsigned index = PixelOutputs::indexOf(instruction.immediate);
            index < PixelOutputs::kCount && outputs_.written.has(index))
          values_[index] = instruction.data();
        return {};
      default: break;
    }
    if (hasSideEffect(instruction)) return withoutHelpers(instruction);
    if (!plan_.facts[old].isHeld) return Rebuilder::rewrite(old, instruction);
    Instruction sample = instruction;
    sample.operands[2] = heldAddress(source[old]);
    return builder.emit(sample);
  }

  void jumpToEpilog() {
    Arena& arena = source.arena();
    ArgumentValues arguments(builder, shader_.interface.arguments, target_.addressHigh);
    for (unsigned index = 0; index < PixelOutputs::kCount; ++index) {
      if (!outputs_.written.has(index)) continue;
      const uint32_t number = shader_.handedOn.size();
      shader_.handedOn.push({ArgumentKind::PartValue, uint8_t(number), 1, uint16_t(index)});
      Value value = values_[index] ? values_[index] : builder.undefined(Type::B32);
      if (builder.typeOf(value) != Type::B32) value = builder.convert(Op::AnyExtend, Type::B32, value);
      builder.emit({.op = Op::PassOn, .operands = {value}, .immediate = number});
    }
    builder.emit(Op::Jump,
                 builder.collect(arguments.require(ArgumentKind::NextPart), builder.word(target_.addressHigh)));

    Vector<uint32_t> facts(arena);
    facts.append(std::bit_cast<std::array<uint32_t, sizeof outputs_ / 4>>(outputs_));
    shader_.key = new (arena.allocate<PartKey>(1)) PartKey{
        &target_.chip, HardwareStage::Pixel, source.shader->waveSize, target_.addressHigh, 0, shader_.handedOn, facts};
  }

  const GraphicsTarget& target_;
  HardwareShader& shader_;
  QuadPlan plan_;
  PixelOutputs outputs_;
  PixelExports exports_;
  PixelInputs inputs_;
  ir::Variable live_;
  Vector<Hold> holds_;
  PixelValues values_;
  uint32_t nextMove_ = 0;
  int depth_ = 0;  // In scopes that stay.
  bool hasHelpers_ = false;
  bool hasDiscarded_ = false;  // Since the lanes were last narrowed.
};

}  // namespace

HardwareShader lowerFragmentStage(const ir::Function& function, const GraphicsTarget& target) {
  if (function.shader->graphics->fragment.postDepthCoverage && !target.chip.has(target::Feature::CoverageAfterDepth))
    failUnsupported(Origin::Unknown, "{} has no post-depth coverage", target.chip.name);
  // A wave is all that a subgroup operation can reach.
  function.shader->workgroupSize = {function.shader->waveSize, 1, 1};
  HardwareShader shader =
      startHardwareShader(HardwareStage::Pixel, *function.shader, target.layout, target.addressHigh);
  FragmentLowering(function, target, shader).lower();
  return shader;
}

HardwareShader makeEpilog(const PartKey& key, const GraphicsState& state, Arena& arena) {
  PixelOutputs outputs;
  if (4 * key.facts.size() != sizeof outputs) failDamagedKey();
  std::memcpy(static_cast<void*>(&outputs), key.facts.data(), sizeof outputs);

  ir::Shader& code = *new (arena.allocate<ir::Shader>(1)) ir::Shader(arena);
  code.stage = ir::Stage::Fragment;
  code.waveSize = key.waveSize;
  HardwareShader epilog = startHardwareShader(HardwareStage::Pixel, code, Layout::infer(code), key.addressHigh);
  epilog.interface.arguments.append(key.arguments);

  ir::Builder builder(code, ir::Effort::Simplify);
  PixelValues values;
  for (uint32_t i = 0; i < key.arguments.size(); ++i) {
    const unsigned index = key.arguments[i].index;
    const Value value = builder.argument(Type::B32, i);
    values[index] = outputs.narrow.has(index) ? builder.extract(Type::B16, value) : value;
  }
  const PixelExports exports(outputs, state, *key.chip);
  exports.emit(builder, values);
  exports.addRegisters(epilog.registers);
  epilog.function = builder.finish();
  return epilog;
}

}  // namespace wavecc::abi
