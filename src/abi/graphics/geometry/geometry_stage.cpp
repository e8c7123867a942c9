#include "abi/graphics/geometry/geometry_stage.h"

#include "abi/graphics/geometry/primitive_inputs.h"
#include "abi/hardware_numbers.h"
#include "ir/hardware.h"

namespace wavecc::abi {
namespace {

using ir::Flag;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr uint32_t kRingLanes = 64;

}  // namespace

StreamPlaces findStreamPlaces(const ir::Graphics& graphics, const StageUsage& usage, uint32_t rasterisedStream) {
  StreamPlaces places;
  for (const ir::Varying& output : graphics.outputs) {
    const bool isDrawn = output.stream == rasterisedStream && usage.outputs.has(output.place);
    if (isDrawn || output.feedbackBuffer != ir::Varying::kNotCaptured)
      places[output.stream % ir::kStreams].add(output.place);
  }
  return places;
}

void storeToRing(StageFrame& frame, Value ring, Value start, Value offset, uint32_t fixed, Value dword) {
  ir::Builder& builder = frame.builder;
  const Value unused = builder.undefined(Type::B32);
  if (const std::optional<uint64_t> known = builder.constantOf(offset)) {
    fixed += uint32_t(*known);
    offset = builder.word(0);
  }
  offset = frame.emit(Op::Add, offset, roundDown(fixed, kRecordOffsetRange));
  const Value address = builder.collect(std::array{unused, builder.constantOf(offset) == 0 ? unused : offset, start});
  builder.emit({.op = Op::StoreRecord,
                .flags = {Flag::Coherent, Flag::NonTemporal},
                .operands = {ring, address, dword},
                .immediate = ir::encode(ir::Record{uint16_t(fixed % kRecordOffsetRange)})});
}

Value loadFromRing(StageFrame& frame, Value ring, Value offset, uint32_t fixed, ir::Flags flags) {
  ir::Builder& builder = frame.builder;
  const Value address = builder.collect(
      std::array{builder.undefined(Type::B32), offset, builder.word(roundDown(fixed, kRecordOffsetRange))});
  return builder.emit({.op = Op::LoadRecord,
                       .type = Type::B32,
                       .flags = flags | ir::Flags{Flag::Coherent, Flag::ReadOnly},
                       .operands = {ring, address},
                       .immediate = ir::encode(ir::Record{uint16_t(fixed % kRecordOffsetRange)})});
}

void EsGsRing::fill(StageFrame& frame, const VertexSource& source) const {
  frame.beginHalf(StageFrame::Half::First);
  const PlaceValues vertex = source.run(frame, layout.places);
  if (frame.inputs.isMerged) {
    layout.store(frame.builder, frame.lds(ldsStart, frame.laneInWorkgroup(), layout.vertexStride()), vertex);
    frame.endHalf();
    frame.meetInLds();
    return;
  }
  layout.places.forEach([&](ir::Place place) {
    if (!vertex[place]) return;
    storeToRing(frame, frame.ringDescriptor(StageFrame::Ring::EsGsWrite), frame.sgpr(Sgpr::EsGsOffset),
                frame.builder.word(0), layout.locate({}, place).immediate, vertex[place]);
  });
}

Value EsGsRing::load(StageFrame& frame, Value vertex, const InterfaceAccess& access) const {
  ir::Builder& builder = frame.builder;
  if (frame.inputs.isMerged) {
    ir::Address address = layout.locate(builder, frame.lds(ldsStart, vertex, layout.vertexStride()), access);
    address.flags |= Flag::ReadOnly;  // The first half has ended.
    return builder.load(Type::B32, address);
  }
  const ir::Address within = layout.locate(builder, {.offset = builder.word(0)}, access);
  const Value offset =
      builder.emit(Op::Add, frame.emit(Op::Mul, vertex, 4), frame.emit(Op::Mul, within.offset, kRingLanes));
  return loadFromRing(frame, frame.ringDescriptor(StageFrame::Ring::EsGsRead), offset, within.immediate * kRingLanes);
}

GeometryStage::GeometryStage(const ir::Function& function, StageFrame& into, const EsGsRing& ring)
    : StageCopy(function, into, StageFrame::Half::Second), modes(graphics().geometry), ring_(ring) {
  for (ir::Variable& count : counts_) builder.write(count = builder.declare(Type::B32), builder.word(0));
}

Value GeometryStage::rewrite(Value old, const ir::Instruction& instruction) {
  if (instruction.op != Op::EmitVertex && instruction.op != Op::EndPrimitive)
    return StageCopy::rewrite(old, instruction);
  const unsigned stream = instruction.immediate;
  if (stream >= ir::kStreams)
    failUnsupported(instruction.origin, "stream {} is past the last, which is {}", stream, ir::kStreams - 1);
  if (instruction.op == Op::EndPrimitive) {
    if (modes.output != ir::Primitive::Points) endPrimitive(stream);
    return {};
  }
  // A vertex past the most that the shader declares is dropped.
  const Value count = emitted(stream);
  builder.beginIf(frame.emit(Op::ULt, count, modes.mostVertices));
  emitVertex(stream, count);
  builder.write(counts_[stream], frame.emit(Op::Add, count, 1));
  builder.end();
  outputs = {};
  return {};
}

Value GeometryStage::systemValue(ir::SystemValue which) {
  if (which == ir::SystemValue::PrimitiveId) return inputPrimitiveId(frame);
  if (which != ir::SystemValue::InvocationId) return {};
  return modes.invocations > 1 ? inputInvocation(frame) : builder.word(0);
}

Value GeometryStage::read(const InterfaceAccess& access) {
  const unsigned corners = ir::verticesOf(modes.input);
  const std::optional<uint64_t> fixed = builder.constantOf(access.vertex);
  Value vertex = inputVertex(frame, fixed && *fixed < corners ? unsigned(*fixed) : 0);
  for (unsigned corner = 1; !fixed && corner < corners; ++corner)
    vertex = builder.emit(Op::Select, frame.emit(Op::Eq, access.vertex, corner), inputVertex(frame, corner), vertex);
  return ring_.load(frame, vertex, access);
}

}  // namespace wavecc::abi
