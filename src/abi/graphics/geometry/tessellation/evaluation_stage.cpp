// The tessellation evaluation shader, as the first half of whichever hardware stage it runs in.
#include "abi/graphics/geometry/stage_copy.h"
#include "abi/graphics/geometry/tessellation/tessellation.h"
#include "target/graphics_registers.h"

namespace wavecc::abi {
namespace {

using ir::Value;
using Modes = ir::TessellationModes;

enum Vgpr : unsigned { CoordinateU, CoordinateV, PatchInWorkgroup, PatchId };

uint32_t tessellatorParameters(const Tessellation& tessellation, const StageFrame& frame) {
  using namespace target::vgt_tf_param;
  // In the order of the modes.
  constexpr Domain kDomains[] = {Domain::Triangles, Domain::Isolines, Domain::Triangles, Domain::Quads};
  constexpr Spacing kSpacings[] = {Spacing::Integer, Spacing::Integer, Spacing::FractionalEven, Spacing::FractionalOdd};
  constexpr uint32_t kDistributeTrapezoids = 3;

  const Modes& modes = tessellation.modes;
  const bool isClockwise = (modes.winding == Modes::Winding::Clockwise) != frame.target.state.lowerLeftDomain;
  Output output = isClockwise ? Output::Clockwise : Output::Anticlockwise;
  if (tessellation.primitive() != ir::Primitive::Triangles) output = modes.points ? Output::Points : Output::Lines;
  return kDomain.put(uint32_t(kDomains[unsigned(modes.domain)])) |
         kSpacing.put(uint32_t(kSpacings[unsigned(modes.spacing)])) | kOutput.put(uint32_t(output)) |
         kDistribution.put(frame.model.has(StageTrait::DistributesPatches) ? kDistributeTrapezoids : 0);
}

class EvaluationStage final : public StageCopy {
 public:
  EvaluationStage(const ir::Function& function, StageFrame& into, const Tessellation& tessellation)
      : StageCopy(function, into, StageFrame::Half::First), tessellation_(tessellation) {}

 private:
  Value systemValue(ir::SystemValue which) override {
    switch (which) {
      case ir::SystemValue::TessCoordU: return frame.vertexVgpr(CoordinateU);
      case ir::SystemValue::TessCoordV: return frame.vertexVgpr(CoordinateV);
      case ir::SystemValue::PrimitiveId: return patchPrimitiveId(frame);
      case ir::SystemValue::PatchVertices: return builder.word(tessellation_.modes.outputVertices);
      default: return {};
    }
  }

  // The ring is used again and again, so loads must pass the caches. No pass joins such loads: each takes all that is
  // used of its slot, and equal ones are numbered as one.
  Value read(const InterfaceAccess& access) override {
    const bool staysInSlot = !access.offset || builder.bounds(access.offset).trailingZeros() >= 2;
    const unsigned component = access.place % 4;
    const unsigned used =
        staysInSlot ? tessellation_.evaluation.inputs.componentsOf(ir::slotOf(access.place)) : 1U << component;
    const unsigned first = std::countr_zero(used), count = std::bit_width(used) - first;

    InterfaceAccess run = access;
    run.place -= component - first;
    const Value patch = frame.vertexVgpr(PatchInWorkgroup, {UINT8_MAX, UINT8_MAX});
    ir::Address address = tessellation_.offchipAddress(frame, frame.ringOffset(Sgpr::OffchipOffset), patch, run);
    address.flags |= ir::Flag::ReadOnly;
    const Value loaded = builder.load(ir::typeOfBits(32 * count), address);
    return count == 1 ? loaded : builder.extract(ir::Type::B32, loaded, 4 * (component - first));
  }

  const Tessellation& tessellation_;
};

}  // namespace

PlaceValues runEvaluationStage(StageFrame& frame, const ir::Function& function, const Tessellation& tessellation) {
  frame.setRegister(target::vgt_tf_param::kAddress, tessellatorParameters(tessellation, frame));
  EvaluationStage stage(function, frame, tessellation);
  stage.copy();
  return stage.outputs;
}

Value patchPrimitiveId(StageFrame& frame) { return frame.vertexVgpr(PatchId); }

}  // namespace wavecc::abi
