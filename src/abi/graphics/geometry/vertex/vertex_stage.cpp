#include "abi/graphics/geometry/vertex/vertex_stage.h"

#include <utility>

#include "abi/graphics/geometry/stage_copy.h"
#include "abi/graphics/geometry/vertex/prolog.h"
#include "target/formats/api_formats.h"

namespace wavecc::abi {
namespace {

using ir::Value;

class VertexStage final : public StageCopy {
 public:
  VertexStage(const ir::Function& function, StageFrame& into, const StageUsage& usage)
      : StageCopy(function, into, StageFrame::Half::First), attributes_(findAttributes(usage)) {
    // The fetch gives 32 bits, of which a narrower integer is the low part already.
    for (const ir::Varying& input : graphics().inputs) {
      Value& value = attributes_[input.place];
      if (!value || input.bits != 16 || input.number != ir::Varying::Number::Float) continue;
      value =
          builder.convert(ir::Op::AnyExtend, ir::Type::B32, builder.convert(ir::Op::FConvert, ir::Type::B16, value));
    }
  }

 private:
  PlaceValues findAttributes(const StageUsage& usage) {
    AttributeReads reads{usage.inputs};
    for (const ir::Varying& input : graphics().inputs)
      if (input.number != ir::Varying::Number::Float) reads.integerLocations |= 1U << input.place / 4 % ir::kLocations;
    const GraphicsState& state = frame.target.state;
    return state.vertexProlog ? attributesFromProlog(frame, reads) : fetchAttributes(frame, state.attributes, reads);
  }

  Value systemValue(ir::SystemValue which) override {
    switch (which) {
      case ir::SystemValue::VertexIndex: return vertexIndex(frame);
      case ir::SystemValue::InstanceIndex: return instanceIndex(frame);
      case ir::SystemValue::BaseVertex: return frame.arguments.require(ArgumentKind::BaseVertex);
      case ir::SystemValue::BaseInstance: return frame.arguments.require(ArgumentKind::BaseInstance);
      case ir::SystemValue::DrawIndex: return frame.arguments.require(ArgumentKind::DrawIndex);
      default: return {};
    }
  }

  Value read(const InterfaceAccess& access) override { return access.offset ? Value() : attributes_[access.place]; }

  PlaceValues attributes_;
};

}  // namespace

PlaceValues runVertexStage(StageFrame& frame, const ir::Function& function, const StageUsage& usage) {
  VertexStage stage(function, frame, usage);
  stage.copy();
  return stage.outputs;
}

PlaceValues inferVertexStage(StageFrame& frame, const PlaceSet& wanted) {
  VertexAttributes attributes = frame.target.state.attributes;
  AttributeReads reads;
  std::array<ir::Place, ir::kPlaceCount> sources;
  uint32_t locations = 0;
  ir::Slot last = ir::Slot::Count;
  wanted.forEach([&](ir::Place place) {
    locations += std::exchange(last, ir::slotOf(place)) != ir::slotOf(place);
    if (locations > ir::kLocations)
      failUnsupported(Origin::Unknown, "a stage with more than {} inputs needs its vertex shader", ir::kLocations);
    const uint32_t location = locations - 1;
    if (!attributes[location].format)
      attributes[location] = {target::findApiFormat("R32G32B32A32_UINT")->number, 0, kSlotBytes * location};
    reads.places.add(sources[place] = 4 * location + place % 4);
  });

  const PlaceValues fetched = fetchAttributes(frame, attributes, reads);
  PlaceValues outputs;
  wanted.forEach([&](ir::Place place) { outputs[place] = fetched[sources[place]]; });
  return outputs;
}

}  // namespace wavecc::abi
