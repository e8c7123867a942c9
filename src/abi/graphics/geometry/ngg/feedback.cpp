#include "abi/graphics/geometry/ngg/feedback.h"

#include <algorithm>

#include "abi/graphics/geometry/ngg/ngg.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

// As include/wavecc/graphics.h lays them out.
enum Counters : uint32_t { Offsets = 0, PrimitivesNeeded = 16, PrimitivesWritten = 32 };

constexpr uint32_t kDescriptorBytes = 16;
constexpr uint32_t kDescriptorSizeByte = 8;

bool isCaptured(const ir::Varying& output) { return output.feedbackBuffer != ir::Varying::kNotCaptured; }

}  // namespace

PlaceSet capturedPlaces(const ir::Graphics& graphics) {
  PlaceSet places;
  for (const ir::Varying& output : graphics.outputs)
    if (isCaptured(output)) places.add(output.place);
  return places;
}

Feedback::Feedback(StageFrame& frame, uint32_t verticesPerPrimitive)
    : frame_(frame),
      builder_(frame.builder),
      graphics_(*frame.shader().graphics),
      verticesPerPrimitive_(verticesPerPrimitive),
      ldsStart_(frame.reserveLds(kLdsBytes)) {
  for (const ir::Varying& output : graphics_.outputs) {
    if (!isCaptured(output)) continue;
    const uint32_t buffer = output.feedbackBuffer;
    if (buffer >= ir::kFeedbackBuffers || output.stream >= ir::kStreams)
      failUnsupported(output.origin, "transform feedback has only {} buffers and {} streams", ir::kFeedbackBuffers,
                      ir::kStreams);
    if (output.feedbackOffset + std::min(output.bits / 8, 4) > graphics_.feedbackStrides[buffer])
      failInvalid(output.origin, "an output is captured at byte {} of buffer {}, whose stride is {}",
                  output.feedbackOffset, buffer, graphics_.feedbackStrides[buffer]);
    buffersOf_[output.stream] |= 1U << buffer;
  }
}

Value Feedback::descriptor(unsigned buffer) {
  ArgumentValues& arguments = frame_.arguments;
  return arguments.loadThrough(arguments.require(ArgumentKind::FeedbackBuffers), Type::B128, builder_.word(0),
                               kDescriptorBytes * buffer);
}

Value Feedback::addToCounter(uint32_t counter, Value amount) {
  return builder_.emit({.op = Op::AddToCounter, .type = Type::B32, .operands = {amount}, .immediate = counter});
}

void Feedback::claim(const std::array<Value, ir::kStreams>& primitives) {
  builder_.setOrigin(Origin::Unknown);
  builder_.beginIf(frame_.emit(Op::Eq, frame_.laneInWorkgroup(), 0), ir::Hint::Never);
  const auto markTurn = [&](Op op) {
    builder_.emit({.op = op, .operands = {orderedId(frame_)}, .immediate = frame_.model.orderedStage});
  };
  markTurn(Op::TakeTurn);
  for (unsigned stream = 0; stream < ir::kStreams; ++stream)
    if (primitives[stream]) claimForStream(stream, primitives[stream]);
  markTurn(Op::EndTurn);
  builder_.end();
  frame_.meetInLds();
}

// Nobody else counts during the turn, so an offset can be read first, and then moved by just what fits.
void Feedback::claimForStream(unsigned stream, Value primitives) {
  Value fitting = primitives;
  for (unsigned rest = buffersOf_[stream]; rest; rest &= rest - 1) {
    const unsigned buffer = std::countr_zero(rest);
    const Value size = builder_.extract(Type::B32, descriptor(buffer), kDescriptorSizeByte);
    const Value offset = addToCounter(Offsets + 4 * buffer, builder_.word(0));
    builder_.store(claimed(buffer), offset);
    const Value room = builder_.emit(Op::Sub, size, builder_.emit(Op::UMin, offset, size));
    fitting = builder_.emit(Op::UMin, fitting, frame_.emit(Op::UDiv, room, primitiveBytes(buffer)));
  }
  for (unsigned rest = buffersOf_[stream]; rest; rest &= rest - 1) {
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
  for (unsigned rest = buffersOf_[stream]; rest; rest &= rest - 1) {
    const unsigned buffer = std::countr_zero(rest);
    const Value first = builder_.emit(Op::Add, builder_.load(Type::B32, claimed(buffer)),
                                      frame_.emit(Op::Mul, rank, primitiveBytes(buffer)));
    ir::Address address{ir::Space::Buffer, descriptor(buffer), first, 0, 4, {ir::Flag::NoWrap, ir::Flag::NonTemporal}};
    for (uint32_t corner = 0; corner < vertices.size(); ++corner) {
      for (const ir::Varying& output : graphics_.outputs) {
        if (output.feedbackBuffer != buffer) continue;
        const Value dword = builder_.load(Type::B32, layout.locate(vertices[corner], output.place));
        address.immediate = corner * graphics_.feedbackStrides[buffer] + output.feedbackOffset;
        address.alignment = address.immediate | primitiveBytes(buffer) | 4;
        builder_.store(address, output.bits == 16 ? builder_.extract(Type::B16, dword) : dword);
      }
    }
  }
}

}  // namespace wavecc::abi
