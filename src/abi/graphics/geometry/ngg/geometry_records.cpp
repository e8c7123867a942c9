#include "abi/graphics/geometry/ngg/geometry_records.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Value;

PlaceSet unionOf(const StreamPlaces& streams) {
  PlaceSet all;
  for (const PlaceSet& places : streams) all.add(places);
  return all;
}

class LdsGeometryStage final : public GeometryStage {
 public:
  LdsGeometryStage(const ir::Function& function, StageFrame& into, const GeometryMemory& memory)
      : GeometryStage(function, into, memory.inputs), memory_(memory) {
    for (ir::Variable& length : stripLengths_) builder.write(length = builder.declare(ir::Type::B32), builder.word(0));
  }

 private:
  void emitVertex(unsigned stream, Value count) override {
    ir::Address record =
        frame.lds(memory_.outputsStart, frame.laneInWorkgroup(), modes.mostVertices * memory_.outputStride());
    record.offset = builder.emit(Op::Add, record.offset, frame.emit(Op::Mul, count, memory_.outputStride()));
    memory_.streamPlaces[stream].forEach([&](ir::Place place) {
      if (outputs[place]) builder.store(memory_.outputs.locate(record, place), outputs[place]);
    });
    if (!memory_.hasStrips) return;
    const Value length = frame.emit(Op::Add, builder.read(stripLengths_[stream]), 1);
    builder.store(memory_.stripLength(record, stream), length);
    builder.write(stripLengths_[stream], length);
  }

  void endPrimitive(unsigned stream) override { builder.write(stripLengths_[stream], builder.word(0)); }

  const GeometryMemory& memory_;
  std::array<ir::Variable, ir::kStreams> stripLengths_;
};

}  // namespace

GeometryMemory::GeometryMemory(const ir::Graphics& graphics, const StageUsage& usage, uint32_t rasterisedStream)
    : streamPlaces(findStreamPlaces(graphics, usage, rasterisedStream)),
      inputs(usage.inputs),
      outputs(unionOf(streamPlaces)),
      hasStrips(graphics.geometry.output != ir::Primitive::Points) {}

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
  LdsGeometryStage stage(function, frame, memory);
  stage.copy();
  std::array<Value, ir::kStreams> counts;
  for (unsigned stream = 0; stream < ir::kStreams; ++stream) counts[stream] = stage.emitted(stream);
  return counts;
}

}  // namespace wavecc::abi
