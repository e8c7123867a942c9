#include "spirv/graphics/stage_built_ins.h"

#include <utility>

#include "spirv/instructions/scalar_math.h"
#include "spirv/memory/built_ins.h"

namespace wavecc::spirv {
namespace {

using enum spv::BuiltIn;
using ir::Op;
using ir::Stage;
using ir::SystemValue;
using Stages = EnumSet<Stage>;

constexpr Stages kVertex = Stage::Vertex;
constexpr Stages kControl = Stage::TessellationControl;
constexpr Stages kEvaluation = Stage::TessellationEvaluation;
constexpr Stages kGeometry = Stage::Geometry;
constexpr Stages kFragment = Stage::Fragment;
constexpr Stages kMiddle = kControl | kEvaluation | kGeometry;

struct VaryingRow {
  spv::BuiltIn builtIn;
  BuiltInSlot slot;
  Stages readers, writers;
};

struct SystemRow {
  spv::BuiltIn builtIn;
  SystemValue first;
  Stages stages;
  uint32_t components = 1;
};

// clang-format off
constexpr VaryingRow kVaryings[] = {
    {Position,          {ir::Slot::Position, 4},         kMiddle,             kVertex | kMiddle},
    {PointSize,         {ir::Slot::PointSize, 1},        kMiddle,             kVertex | kMiddle},
    {ClipDistance,      {ir::Slot::Distances0, 8},       kMiddle | kFragment, kVertex | kMiddle},
    {CullDistance,      {ir::Slot::CullDistances0, 8},   kMiddle | kFragment, kVertex | kMiddle},
    {Layer,             {ir::Slot::Layer, 1},            {},                  kVertex | kEvaluation | kGeometry},
    {ViewportIndex,     {ir::Slot::ViewportIndex, 1},    kFragment,           kVertex | kEvaluation | kGeometry},
    {PrimitiveId,       {ir::Slot::PrimitiveId, 1},      kFragment,           kGeometry},
    {PointCoord,        {ir::Slot::PointCoord, 2},       kFragment,           {}},
    {TessLevelOuter,    {ir::Slot::OuterLevels, 4},      kEvaluation,         kControl},
    {TessLevelInner,    {ir::Slot::InnerLevels, 2},      kEvaluation,         kControl},
    {FragDepth,         {ir::Slot::Depth, 1},            {},                  kFragment},
    {FragStencilRefEXT, {ir::Slot::StencilReference, 1}, {},                  kFragment},
    {SampleMask,        {ir::Slot::SampleMask, 1},       {},                  kFragment},
};

constexpr SystemRow kSystemValues[] = {
    {VertexIndex,   SystemValue::VertexIndex,   kVertex},
    {InstanceIndex, SystemValue::InstanceIndex, kVertex},
    {BaseVertex,    SystemValue::BaseVertex,    kVertex},
    {BaseInstance,  SystemValue::BaseInstance,  kVertex},
    {DrawIndex,     SystemValue::DrawIndex,     kVertex},
    {ViewIndex,     SystemValue::ViewIndex,     kVertex | kMiddle | kFragment},
    {PrimitiveId,   SystemValue::PrimitiveId,   kMiddle},
    {InvocationId,  SystemValue::InvocationId,  kControl | kGeometry},
    {PatchVertices, SystemValue::PatchVertices, kControl | kEvaluation},
    {TessCoord,     SystemValue::TessCoordU,    kEvaluation, 2},
    {FragCoord,     SystemValue::FragCoordX,    kFragment, 4},
    {FrontFacing,   SystemValue::FrontFacing,   kFragment},
    {SampleId,      SystemValue::SampleId,      kFragment},
    {SampleMask,    SystemValue::SampleMask,    kFragment},
    {Layer,         SystemValue::Layer,         kFragment},
    {ShadingRateKHR,              SystemValue::ShadingRate,         kFragment},
    {BaryCoordNoPerspAMD,         SystemValue::LinearCenter,        kFragment, 2},
    {BaryCoordNoPerspCentroidAMD, SystemValue::LinearCentroid,      kFragment, 2},
    {BaryCoordNoPerspSampleAMD,   SystemValue::LinearSample,        kFragment, 2},
    {BaryCoordSmoothAMD,          SystemValue::PerspectiveCenter,   kFragment, 2},
    {BaryCoordSmoothCentroidAMD,  SystemValue::PerspectiveCentroid, kFragment, 2},
    {BaryCoordSmoothSampleAMD,    SystemValue::PerspectiveSample,   kFragment, 2},
};
// clang-format on

constexpr unsigned kPlacesOfWeights = unsigned(SystemValue::LinearSample) - unsigned(SystemValue::PerspectiveSample);

// The weight of a triangle's first vertex.
Value remainderOf(ir::Builder& builder, Value first, Value second) {
  // Exact, so that the patches on both sides of an edge agree.
  const Value sum = builder.emit(Op::FAdd, first, second, {}, ir::Flag::Exact);
  return builder.emit(Op::FAdd, builder.emit(Op::FNeg, sum), builder.floating(ir::Type::B32, 1), {}, ir::Flag::Exact);
}

// The rasteriser numbers a triangle's vertices from where it likes.
Value weightOfVertex(ir::Builder& builder, const Weights& weights, unsigned vertex) {
  const auto [i, j] = weights;
  const Value all[] = {remainderOf(builder, i, j), i, j};
  const Value ofLine[] = {all[0], builder.emit(Op::FAdd, i, j, {}, ir::Flag::Exact), builder.word(0)};
  const std::pair<uint32_t, Value> others[] = {{1, all[(1 + vertex) % 3]},
                                               {2, all[(2 + vertex) % 3]},
                                               {ir::kOfLine, ofLine[vertex]},
                                               {ir::kOfPoint, builder.floating(ir::Type::B32, vertex == 0 ? 1 : 0)}};
  const Value first = builder.systemValue(SystemValue::FirstVertex);
  Value weight = all[vertex];
  for (const auto& [when, other] : others)
    weight = builder.emit(Op::Select, builder.emit(Op::Eq, first, builder.word(when)), other, weight);
  return weight;
}

Value readBarycentric(ir::Builder& builder, const InterfaceScalar& scalar, const std::array<Weights, 2>* weights) {
  const bool linear = scalar.builtIn == BaryCoordNoPerspKHR;
  const auto declared = SystemValue(unsigned(scalar.weights) + (linear && !scalar.isLinear() ? kPlacesOfWeights : 0));
  return weightOfVertex(builder, weights ? (*weights)[linear] : weightsOf(builder, declared), scalar.component);
}

// None if it is not one that takes code.
Value computeBuiltIn(ir::Builder& builder, const InterfaceScalar& scalar, const std::array<Weights, 2>* weights) {
  const ir::Shader& shader = builder.shader();
  if (scalar.builtIn == TessCoord && scalar.component == 2 && shader.stage == Stage::TessellationEvaluation) {
    using Domain = ir::TessellationModes::Domain;
    const Domain domain = shader.graphics->tessellation.domain;
    if (domain == Domain::Quads || domain == Domain::Isolines) return builder.word(0);
    const Value u = builder.systemValue(SystemValue::TessCoordU);
    return remainderOf(builder, u, builder.systemValue(SystemValue::TessCoordV));
  }
  if (shader.stage != Stage::Fragment) return {};
  if (scalar.builtIn == HelperInvocation) return builder.emit(Op::IsHelper);
  if (scalar.builtIn == SamplePosition && scalar.component < 2) {
    const Value position = builder.emit(Op::SamplePosition, builder.systemValue(SystemValue::SampleId));
    return builder.extract(ir::Type::B32, position, 4 * scalar.component);
  }
  if ((scalar.builtIn == BaryCoordKHR || scalar.builtIn == BaryCoordNoPerspKHR) && scalar.component < 3)
    return readBarycentric(builder, scalar, weights);
  return {};
}

Value readAnyWidth(Context& context, const Instruction& user, const InterfaceScalar& scalar,
                   const std::array<Weights, 2>* weights) {
  ir::Builder& builder = context.builder;
  const spv::BuiltIn builtIn = scalar.builtIn;
  for (const SystemRow& row : kSystemValues) {
    if (row.builtIn != builtIn || !row.stages.has(context.shader.stage) || scalar.component >= row.components) continue;
    if (ir::info(row.first).type == ir::Type::B64)
      return weightOfVertex(builder, weightsOf(builder, row.first), scalar.component + 1);
    return builder.systemValue(SystemValue(unsigned(row.first) + scalar.component));
  }
  if (const Value computed = computeBuiltIn(builder, scalar, weights)) return computed;
  if (builtIn == SubgroupSize || builtIn == SubgroupLocalInvocationId || builtIn == DeviceIndex ||
      (builtIn >= SubgroupEqMask && builtIn <= SubgroupLtMask))
    return readBuiltIn(context, user, builtIn, scalar.component);
  user.unsupported("the built-in {} is not supported in this stage, or with this type", nameOf(builtIn));
}

}  // namespace

std::optional<BuiltInSlot> slotOfBuiltIn(spv::BuiltIn builtIn, Stage stage, bool isOutput) {
  for (const VaryingRow& row : kVaryings)
    if (row.builtIn == builtIn && (isOutput ? row.writers : row.readers).has(stage)) return row.slot;
  return std::nullopt;
}

bool runsForEachSample(spv::BuiltIn builtIn) {
  return builtIn == SampleId || builtIn == SamplePosition || builtIn == BaryCoordNoPerspSampleAMD ||
         builtIn == BaryCoordSmoothSampleAMD;
}

Value readStageBuiltIn(Context& context, const Instruction& user, const InterfaceScalar& scalar,
                       const std::array<Weights, 2>* weights) {
  const Value value = readAnyWidth(context, user, scalar, weights);
  if (context.builder.typeOf(value) != scalar.type)
    user.invalid("the built-in {} has the wrong type", nameOf(scalar.builtIn));
  return value;
}

}  // namespace wavecc::spirv
