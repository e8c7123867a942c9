#include "abi/graphics/geometry/ngg/geometry_stage.h"

#include "abi/graphics/geometry/ngg/ngg.h"
#include "abi/graphics/geometry/stage_copy.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Value;

using StreamPlaces = std::array<PlaceSet, ir::kStreams>;

StreamPlaces findStreamPlaces(const ir::Graphics& graphics, const StageUsage& usage, uint32_t rasterisedStream) {
  StreamPlaces places;
  for (const ir::Varying& output : graphics.outputs) {
    const bool isDrawn = output.stream == rasterisedStream && usage.outputs.has(output.place);
    if (isDrawn || output.feedbackBuffer != ir::Varying::kNotCaptured)
      places[output.stream % ir::kStreams].add(output.place);
  }
  return places;
}

PlaceSet unionOf(const StreamPlaces& streams) {
  PlaceSet all;
  for (const PlaceSet& places : streams) all.add(places);
  return all;
}

class GeometryStage final : public StageCopy {
 public:
  GeometryStage(const ir::Function& function, StageFrame& into, const GeometryMemory& memory)
      : StageCopy(function, into, StageFrame::Half::Second), memory_(memory), modes_(graphics().geometry) {
    for (Stream& stream : streams_) {
      stream = {builder.declare(ir::Type::B32), builder.declare(ir::Type::B32)};
      builder.write(stream.vertices, builder.word(0));
      builder.write(stream.stripLength, builder.word(0));
    }
  }

  Value emitted(unsigned stream) { return builder.read(streams_[stream].vertices); }

 private:
  struct Stream {
    ir::Variable vertices, stripLength;
  };

  Value rewrite(Value old, const ir::Instruction& instruction) override {
    if (instruction.op != Op::EmitVertex && instruction.op != Op::EndPrimitive)
      return StageCopy::rewrite(old, instruction);
    if (instruction.immediate >= ir::kStreams)
      failUnsupported(instruction.origin, "stream {} is past the last, which is {}", instruction.immediate,
                      ir::kStreams - 1);
    if (instruction.op == Op::EmitVertex) {
      emitVertex(instruction.immediate);
    } else {
      builder.write(streams_[instruction.immediate].stripLength, builder.word(0));
    }
    return {};
  }

  Value systemValue(ir::SystemValue which) override {
    if (which == ir::SystemValue::PrimitiveId) return inputPrimitiveId(frame);
    if (which != ir::SystemValue::InvocationId) return {};
    return modes_.invocations > 1 ? inputInvocation(frame) : builder.word(0);
  }

  Value read(const InterfaceAccess& access) override {
    const unsigned corners = ir::verticesOf(modes_.input);
    const std::optional<uint64_t> fixed = builder.constantOf(access.vertex);
    Value vertex = inputVertex(frame, fixed && *fixed < corners ? unsigned(*fixed) : 0);
    for (unsigned corner = 1; !fixed && corner < corners; ++corner)
      vertex = builder.emit(Op::Select, frame.emit(Op::Eq, access.vertex, corner), inputVertex(frame, corner), vertex);
    ir::Address address = memory_.inputs.locate(builder, memory_.inputRecord(frame, vertex), access);
    address.flags |= ir::Flag::ReadOnly;  // The first half has ended.
    return builder.load(ir::Type::B32, address);
  }

  // A vertex past the most that the shader declares is dropped.
  void emitVertex(unsigned index) {
    const Stream& stream = streams_[index];
    const Value count = builder.read(stream.vertices);
    builder.beginIf(frame.emit(Op::ULt, count, modes_.mostVertices));
    ir::Address record =
        frame.lds(memory_.outputsStart, frame.laneInWorkgroup(), modes_.mostVertices * memory_.outputStride());
    record.offset = builder.emit(Op::Add, record.offset, frame.emit(Op::Mul, count, memory_.outputStride()));
    memory_.streamPlaces[index].forEach([&](ir::Place place) {
      if (outputs[place]) builder.store(memory_.outputs.locate(record, place), outputs[place]);
    });
    if (memory_.hasStrips) {
      const Value length = frame.emit(Op::Add, builder.read(stream.stripLength), 1);
      builder.store(memory_.stripLength(record, index), length);
      builder.write(stream.stripLength, length);
    }
    builder.write(stream.vertices, frame.emit(Op::Add, count, 1));
    builder.end();
    outputs = {};
  }

  const GeometryMemory& memory_;
  const ir::GeometryModes& modes_;
  std::array<Stream, ir::kStreams> streams_;
};

}  // namespace

GeometryMemory::GeometryMemory(const ir::Graphics& graphics, const StageUsage& usage, uint32_t rasterisedStream)
    : streamPlaces(findStreamPlaces(graphics, usage, rasterisedStream)),
      inputs(usage.inputs),
      outputs(unionOf(streamPlaces)),
      hasStrips(graphics.geometry.output != ir::Primitive::Points) {}

ir::Address GeometryMemory::inputRecord(StageFrame& frame, Value vertex) const {
  return frame.lds(inputsStart, vertex, inputs.vertexStride());
}

ir::Address GeometryMemory::outputRecord(StageFrame& frame, Value vertex) const {
  return frame.lds(outputsStart, vertex, outputStride());
}

ir::Address GeometryMemory::stripLength(ir::Address record, unsigned stream) const {
  record.immediate += outputs.vertexSlots * kSlotBytes + 4 * stream;
  record.alignment = 4;
  return record;
}

std::array<Value, ir::kStreams> runGeometryStage(StageFrame& frame, const ir::Function& function,
                                                 const GeometryMemory& memory) {
  GeometryStage stage(function, frame, memory);
  stage.copy();
  std::array<Value, ir::kStreams> counts;
  for (unsigned stream = 0; stream < ir::kStreams; ++stream) counts[stream] = stage.emitted(stream);
  return counts;
}

}  // namespace wavecc::abi
