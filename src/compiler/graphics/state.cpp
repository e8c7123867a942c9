#include "compiler/graphics/state.h"

#include <algorithm>

#include "compiler/records.h"
#include "target/formats/api_formats.h"

namespace wavecc::compiler {
namespace {

using abi::GraphicsState;
using ir::Primitive;
using ir::Stage;
using ir::Varying;

constexpr uint32_t kKnownFlags = 2 * WAVECC_GRAPHICS_LEGACY_STAGES - 1;
constexpr uint32_t kMostVertexBindings = 32;
constexpr uint32_t kMostSamples = 8;
constexpr uint32_t kAllChannels = 0xf;

constexpr std::pair<uint32_t, bool GraphicsState::*> kSwitches[] = {
    {WAVECC_GRAPHICS_VERTEX_PROLOG, &GraphicsState::vertexProlog},
    {WAVECC_GRAPHICS_FRAGMENT_EPILOG, &GraphicsState::fragmentEpilog},
    {WAVECC_GRAPHICS_DUAL_SOURCE_BLEND, &GraphicsState::dualSourceBlend},
    {WAVECC_GRAPHICS_ALPHA_TO_COVERAGE, &GraphicsState::alphaToCoverage},
    {WAVECC_GRAPHICS_ALPHA_TO_ONE, &GraphicsState::alphaToOne},
    {WAVECC_GRAPHICS_SAMPLE_SHADING, &GraphicsState::sampleShading},
    {WAVECC_GRAPHICS_LAST_VERTEX_PROVOKES, &GraphicsState::lastVertexProvokes},
    {WAVECC_GRAPHICS_LOWER_LEFT_DOMAIN, &GraphicsState::lowerLeftDomain},
    {WAVECC_GRAPHICS_ZERO_NAN_COLOURS, &GraphicsState::zeroNanColours},
    {WAVECC_GRAPHICS_MULTIVIEW, &GraphicsState::multiview},
    {WAVECC_GRAPHICS_LEGACY_STAGES, &GraphicsState::legacyStages},
};

// By VkPrimitiveTopology. A list comes before the strips of its kind, and the last is of patches.
using enum ir::Primitive;
constexpr Primitive kTopologies[] = {Points,
                                     Lines,
                                     Lines,
                                     Triangles,
                                     Triangles,
                                     Triangles,
                                     LinesWithAdjacency,
                                     LinesWithAdjacency,
                                     TrianglesWithAdjacency,
                                     TrianglesWithAdjacency,
                                     Triangles};
constexpr uint32_t kPatchList = std::size(kTopologies) - 1;

// The inferred state. Vulkan numbers its 32- and 64-bit formats in threes, one for each count of channels.
constexpr uint32_t kInferredPatchSize = 4;
constexpr uint32_t kInferredLocationBytes = 16;
constexpr uint32_t kRgba8Unorm = 37, kR32Uint = 98, kR64Uint = 110;

uint32_t plainFormat(const Varying& varying, uint32_t channels) {
  constexpr uint32_t kSteps[] = {2, 1, 0};  // By Varying::Number.
  return (varying.bits == 64 ? kR64Uint : kR32Uint) + 3 * (channels - 1) + kSteps[unsigned(varying.number)];
}

const target::ApiFormat& formatOf(uint32_t number, const char* user, uint32_t location) {
  const target::ApiFormat* format = target::findApiFormat(number);
  if (!format)
    failUnsupported(Origin::Unknown, "the {} at location {} has the unknown format {}", user, location, number);
  return *format;
}

void adoptAttribute(const wavecc_vertex_attribute* theirs, GraphicsState& state) {
  const wavecc_vertex_attribute own = adopt(theirs, "wavecc_vertex_attribute");
  requireKnownFlags(own.flags, WAVECC_ATTRIBUTE_PER_INSTANCE | WAVECC_ATTRIBUTE_FIRST_INSTANCE_ONLY,
                    "wavecc_vertex_attribute::flags");
  if (own.location >= ir::kLocations || own.binding >= kMostVertexBindings)
    throw BadArgument(fmt::format("an attribute has location {} and binding {}, but both must be below {}",
                                  own.location, own.binding, ir::kLocations));
  if (state.attributes[own.location].format)
    throw BadArgument(fmt::format("two attributes have location {}", own.location));
  if (const target::ApiFormat& format = formatOf(own.format, "attribute", own.location); !format.suitsVertices())
    failUnsupported(Origin::Unknown, "the attribute at location {} cannot have the format {}", own.location,
                    format.name);
  state.attributes[own.location] = {
      .format = own.format,
      .binding = own.binding,
      .offset = own.offset,
      .perInstance = own.flags != 0,
      .divisor = own.flags & WAVECC_ATTRIBUTE_FIRST_INSTANCE_ONLY ? 0 : std::max(own.divisor, 1U)};
}

void adoptTarget(const wavecc_colour_target* theirs, GraphicsState& state) {
  const wavecc_colour_target own = adopt(theirs, "wavecc_colour_target");
  requireKnownFlags(own.flags, WAVECC_TARGET_BLEND | WAVECC_TARGET_BLEND_READS_ALPHA, "wavecc_colour_target::flags");
  if (own.location >= ir::kColourTargets)
    throw BadArgument(
        fmt::format("a target has location {}, but the last is {}", own.location, ir::kColourTargets - 1));
  if (state.targets[own.location].format) throw BadArgument(fmt::format("two targets have location {}", own.location));
  if (own.write_mask > kAllChannels)
    throw BadArgument(fmt::format("the target at location {} has the write mask {:#x}", own.location, own.write_mask));
  if (const target::ApiFormat& format = formatOf(own.format, "target", own.location);
      !format.suitsTexels() || format.aspects != target::ApiFormat::kColour)
    failUnsupported(Origin::Unknown, "the target at location {} cannot have the format {}", own.location, format.name);
  state.targets[own.location] = {.format = own.format,
                                 .writeMask = uint8_t(own.write_mask ? own.write_mask : kAllChannels),
                                 .blends = (own.flags & WAVECC_TARGET_BLEND) != 0,
                                 .blendReadsAlpha = (own.flags & WAVECC_TARGET_BLEND_READS_ALPHA) != 0};
}

void inferFromStage(const ir::Shader& shader, GraphicsRequest& request) {
  GraphicsState& state = request.state;
  const ir::Graphics& graphics = *shader.graphics;
  if (shader.stage == Stage::Vertex) {
    for (const Varying& input : graphics.inputs) {
      const auto location = uint32_t(ir::slotOf(input.place));
      if (location >= ir::kLocations) failInvalid(input.origin, "a vertex shader has only attributes for inputs");
      state.attributes[location] = {.format = plainFormat(input, input.place % 4 / (input.bits == 64 ? 2 : 1) + 1),
                                    .offset = kInferredLocationBytes * location};
    }
  } else if (shader.stage == Stage::Fragment) {
    for (const Varying& output : graphics.outputs)
      if (const auto location = uint32_t(ir::slotOf(output.place)); location < ir::kColourTargets)
        state.targets[location] = {.format = output.number == Varying::Number::Float
                                                 ? kRgba8Unorm
                                                 : plainFormat({.number = output.number}, 4)};
  } else if (shader.stage != Stage::Geometry) {
    request.topology = kPatchList;
    state.patchControlPoints = kInferredPatchSize;
  } else if (request.topology != kPatchList) {
    request.topology = uint32_t(std::ranges::find(kTopologies, graphics.geometry.input) - kTopologies);
  }
}

void infer(GraphicsRequest& request, std::span<const ir::Function> stages) {
  request.state.attributes = {};
  request.state.targets = {};
  request.topology = uint32_t(std::ranges::find(kTopologies, Triangles) - kTopologies);
  for (const ir::Function& stage : stages) inferFromStage(*stage.shader, request);
  request.state.primitive = kTopologies[request.topology];
  const Stage last = stages.back().shader->stage;
  if (last == Stage::Fragment) request.flags |= WAVECC_GRAPHICS_WHOLE_PIPELINE;
  if (stages.front().shader->stage != Stage::Vertex || last == Stage::TessellationControl)
    request.flags &= ~uint32_t{WAVECC_GRAPHICS_WHOLE_PIPELINE};
  request.flags &= ~uint32_t{WAVECC_GRAPHICS_INFER};
}

void checkAgainstStages(const GraphicsRequest& request, std::span<const ir::Function> stages) {
  EnumSet<Stage> present;
  for (const ir::Function& stage : stages) present |= stage.shader->stage;
  const bool tessellates = present.hasAny({Stage::TessellationControl, Stage::TessellationEvaluation});
  const bool isWhole = request.flags & WAVECC_GRAPHICS_WHOLE_PIPELINE;
  if (isWhole && (!present.has(Stage::Vertex) || stages.back().shader->stage == Stage::TessellationControl))
    failInvalid(Origin::Unknown, "a whole pipeline needs a {} stage",
                ir::nameOf(present.has(Stage::Vertex) ? Stage::TessellationEvaluation : Stage::Vertex));
  if (tessellates && (request.topology != kPatchList || request.state.patchControlPoints == 0))
    failInvalid(Origin::Unknown, "tessellation needs a topology of patches, and their number of control points");
  if (!tessellates && present.has(Stage::Vertex) && request.topology == kPatchList)
    failInvalid(Origin::Unknown, "a topology of patches needs tessellation stages");
}

}  // namespace

const GraphicsRequest* adoptState(const wavecc_graphics_state* theirs, Arena& arena) {
  const wavecc_graphics_state own = adopt(theirs, "wavecc_graphics_state");
  requireKnownFlags(own.flags, kKnownFlags, "wavecc_graphics_state::flags");
  const auto require = [](bool holds, const char* field, uint32_t value, const char* rule) {
    if (!holds) throw BadArgument(fmt::format("the state's {} is {}, but must be {}", field, value, rule));
  };
  require(own.topology <= kPatchList, "topology", own.topology, "a VkPrimitiveTopology");
  require(own.patch_control_points <= ir::kMostPatchVertices, "patch_control_points", own.patch_control_points,
          "at most 32");
  require(own.samples <= kMostSamples && std::popcount(own.samples) <= 1, "samples", own.samples, "1, 2, 4 or 8");
  require(own.rasterised_stream < ir::kStreams, "rasterised_stream", own.rasterised_stream, "below 4");

  GraphicsRequest& request = *arena.allocate<GraphicsRequest>(1) = {.flags = own.flags, .topology = own.topology};
  GraphicsState& state = request.state;
  for (const auto* each : adoptList(own.attributes, own.attribute_count, "wavecc_graphics_state::attributes"))
    adoptAttribute(each, state);
  for (const auto* each : adoptList(own.targets, own.target_count, "wavecc_graphics_state::targets"))
    adoptTarget(each, state);
  for (const auto& [flag, member] : kSwitches) state.*member = own.flags & flag;
  state.primitive = kTopologies[own.topology];
  state.patchControlPoints = own.patch_control_points;
  state.samples = std::max(own.samples, 1U);
  state.rasterisedStream = own.rasterised_stream;
  return &request;
}

const GraphicsRequest& completeState(const GraphicsRequest* given, std::span<const ir::Function> stages, Arena& arena) {
  if (!given || (given->flags & WAVECC_GRAPHICS_INFER)) {
    GraphicsRequest& inferred = *arena.allocate<GraphicsRequest>(1) = given ? *given : GraphicsRequest();
    infer(inferred, stages);
    given = &inferred;
  }
  checkAgainstStages(*given, stages);
  return *given;
}

const wavecc_graphics_state* describeState(const GraphicsRequest& request, Arena& arena) {
  const GraphicsState& state = request.state;
  const auto flag = [](bool isSet, uint32_t bit) { return isSet ? bit : 0; };
  Vector<const wavecc_vertex_attribute*> attributes(arena);
  for (uint32_t location = 0; location < ir::kLocations; ++location) {
    const abi::VertexAttribute& each = state.attributes[location];
    if (!each.format) continue;
    attributes.push(
        lend(arena, wavecc_vertex_attribute{.flags = flag(each.perInstance, WAVECC_ATTRIBUTE_PER_INSTANCE) |
                                                     flag(!each.divisor, WAVECC_ATTRIBUTE_FIRST_INSTANCE_ONLY),
                                            .location = location,
                                            .binding = each.binding,
                                            .format = each.format,
                                            .offset = each.offset,
                                            .divisor = each.divisor}));
  }
  Vector<const wavecc_colour_target*> targets(arena);
  for (uint32_t location = 0; location < ir::kColourTargets; ++location) {
    const abi::ColourTarget& each = state.targets[location];
    if (!each.format) continue;
    targets.push(lend(arena, wavecc_colour_target{.flags = flag(each.blends, WAVECC_TARGET_BLEND) |
                                                           flag(each.blendReadsAlpha, WAVECC_TARGET_BLEND_READS_ALPHA),
                                                  .location = location,
                                                  .format = each.format,
                                                  .write_mask = each.writeMask}));
  }
  return lend(arena, wavecc_graphics_state{.flags = request.flags,
                                           .attributes = attributes.data(),
                                           .targets = targets.data(),
                                           .attribute_count = attributes.size(),
                                           .target_count = targets.size(),
                                           .topology = request.topology,
                                           .patch_control_points = state.patchControlPoints,
                                           .samples = state.samples,
                                           .rasterised_stream = state.rasterisedStream});
}

}  // namespace wavecc::compiler
