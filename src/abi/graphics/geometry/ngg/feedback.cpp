#include "abi/graphics/geometry/ngg/feedback.h"

#include "abi/graphics/geometry/ngg/ngg.h"
#include "abi/hardware_numbers.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

// As include/wavecc/graphics.h lays them out.
enum Counters : uint32_t { Offsets = 0, PrimitivesNeeded = 16, PrimitivesWritten = 32, Turn = 48 };

}  // namespace

Feedback::Feedback(StageFrame& frame, uint32_t verticesPerPrimitive)
    : frame_(frame),
      builder_(frame.builder),
      captures_(frame),
      hasGds_(frame.target.chip.has(target::Feature::GlobalDataShare)),
      verticesPerPrimitive_(verticesPerPrimitive),
      ldsStart_(frame.reserveLds(kLdsBytes)) {}

ir::Address Feedback::inMemory(uint32_t counter) {
  const Value pointer = frame_.arguments.require(ArgumentKind::FeedbackCounters);
  return {ir::Space::Global,
          builder_.collect(pointer, builder_.word(frame_.target.addressHigh)),
          builder_.word(0),
          counter,
          4,
          {ir::Flag::NoWrap, ir::Flag::Coherent, ir::Flag::Volatile}};
}

Value Feedback::addToCounter(uint32_t counter, Value amount) {
  if (!hasGds_) return builder_.access(Op::AtomicAdd, Type::B32, inMemory(counter), amount);
  return builder_.emit({.op = Op::AddToCounter, .type = Type::B32, .operands = {amount}, .immediate = counter});
}

// The workgroups before this one have all been launched, so the wait ends.
void Feedback::takeTurn() {
  const Value id = orderedId(frame_);
  if (hasGds_) {
    builder_.emit({.op = Op::TakeTurn, .operands = {id}, .immediate = frame_.model.orderedStage});
    return;
  }
  const ir::ScopeId loop = builder_.beginLoop(ir::Hint::Never);
  builder_.exitIf(loop, builder_.emit(Op::Eq, builder_.load(Type::B32, inMemory(Turn)), id));
  builder_.end();
}

void Feedback::endTurn() {
  const Value id = orderedId(frame_);
  if (hasGds_) {
    builder_.emit({.op = Op::EndTurn, .operands = {id}, .immediate = frame_.model.orderedStage});
    return;
  }
  frame_.finishStores();
  builder_.store(inMemory(Turn), frame_.emit(Op::And, frame_.emit(Op::Add, id, 1), kOrderedId.largest()));
}

void Feedback::claim(const std::array<Value, ir::kStreams>& primitives) {
  builder_.setOrigin(Origin::Unknown);
  builder_.beginIf(frame_.emit(Op::Eq, frame_.laneInWorkgroup(), 0), ir::Hint::Never);
  takeTurn();
  for (unsigned stream = 0; stream < ir::kStreams; ++stream)
    if (primitives[stream]) claimForStream(stream, primitives[stream]);
  endTurn();
  builder_.end();
  frame_.meetInLds();
}

// Nobody else counts during the turn, so an offset can be read first, and then moved by just what fits.
void Feedback::claimForStream(unsigned stream, Value primitives) {
  Value fitting = primitives;
  for (unsigned rest = captures_.buffersOf(stream); rest; rest &= rest - 1) {
    const unsigned buffer = std::countr_zero(rest);
    const Value size = builder_.extract(Type::B32, captures_.descriptor(buffer), kDescriptorSizeByte);
    const Value offset = addToCounter(Offsets + 4 * buffer, builder_.word(0));
    builder_.store(claimed(buffer), offset);
    const Value room = builder_.emit(Op::Sub, size, builder_.emit(Op::UMin, offset, size));
    fitting = builder_.emit(Op::UMin, fitting, frame_.emit(Op::UDiv, room, primitiveBytes(buffer)));
  }
  for (unsigned rest = captures_.buffersOf(stream); rest; rest &= rest - 1) {
    const unsigned buffer = std::countr_zero(rest);
    addToCounter(Offsets + 4 * buffer, frame_.emit(Op::Mul, fitting, primitiveBytes(buffer)));
  }
  addToCounter(PrimitivesNeeded + 4 * stream, primitives);
  addToCounter(PrimitivesWritten + 4 * stream, fitting);
  builder_.store(claimed(ir::kFeedbackBuffers + stream), fitting);
}

void Feedback::beginWriting(unsigned stream, Value rank, Value candidates) {
  const Value fitting = builder_.load(Type::B32, claimed(ir::kFeedbackBuffers + stream));
  builder_.beginIf(builder_.emit(Op::And, builder_.emit(Op::ULt, rank, fitting), candidates), ir::Hint::Never);
}

void Feedback::write(unsigned stream, Value rank, const SlotLayout& layout, std::span<const ir::Address> vertices) {
  for (unsigned rest = captures_.buffersOf(stream); rest; rest &= rest - 1) {
    const unsigned buffer = std::countr_zero(rest);
    const Value first = builder_.emit(Op::Add, builder_.load(Type::B32, claimed(buffer)),
                                      frame_.emit(Op::Mul, rank, primitiveBytes(buffer)));
    for (uint32_t corner = 0; corner < vertices.size(); ++corner) {
      captures_.store(buffer, first, corner, [&](ir::Place place) {
        return builder_.load(Type::B32, layout.locate(vertices[corner], place));
      });
    }
  }
}

}  // namespace wavecc::abi
