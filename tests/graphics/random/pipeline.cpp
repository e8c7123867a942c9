// Chooses a pipeline's stages, its vertex input, its targets, and what passes between its stages.
#include "graphics/random/pipeline.h"

#include <algorithm>

#include "graphics/random/shader.h"

namespace wavecc::random {
namespace {

using Coding = Format::Coding;

constexpr Format kAttributeFormats[] = {
    {VK_FORMAT_R8_SINT, Coding::Signed, {8}},
    {VK_FORMAT_R8G8_USCALED, Coding::Scaled, {8, 8}},
    {VK_FORMAT_R8G8_UINT, Coding::Unsigned, {8, 8}},
    {VK_FORMAT_R8G8B8A8_UINT, Coding::Unsigned, {8, 8, 8, 8}},
    {VK_FORMAT_R8G8B8A8_SSCALED, Coding::SignedScaled, {8, 8, 8, 8}},
    {VK_FORMAT_A2B10G10R10_UINT_PACK32, Coding::Unsigned, {10, 10, 10, 2}},
    {VK_FORMAT_A2B10G10R10_SINT_PACK32, Coding::Signed, {10, 10, 10, 2}},
    {VK_FORMAT_A2B10G10R10_SSCALED_PACK32, Coding::SignedScaled, {10, 10, 10, 2}},
    {VK_FORMAT_R16_UINT, Coding::Unsigned, {16}},
    {VK_FORMAT_R16G16_SINT, Coding::Signed, {16, 16}},
    {VK_FORMAT_R16G16B16A16_UINT, Coding::Unsigned, {16, 16, 16, 16}},
    {VK_FORMAT_R32_SINT, Coding::Signed, {32}},
    {VK_FORMAT_R32G32_UINT, Coding::Unsigned, {32, 32}},
    {VK_FORMAT_R32G32B32_SINT, Coding::Signed, {32, 32, 32}},
    {VK_FORMAT_R32G32B32A32_UINT, Coding::Unsigned, {32, 32, 32, 32}},
};

constexpr Format kTargetFormats[] = {
    {VK_FORMAT_R32G32B32A32_SFLOAT, Coding::Float, {32, 32, 32, 32}},
    {VK_FORMAT_R32G32B32A32_UINT, Coding::Unsigned, {32, 32, 32, 32}},
    {VK_FORMAT_R32G32_SINT, Coding::Signed, {32, 32}},
    {VK_FORMAT_R32_UINT, Coding::Unsigned, {32}},
    {VK_FORMAT_R32_SFLOAT, Coding::Float, {32}},
    {VK_FORMAT_R16G16B16A16_SFLOAT, Coding::Float, {16, 16, 16, 16}},
    {VK_FORMAT_R16G16B16A16_SINT, Coding::Signed, {16, 16, 16, 16}},
    {VK_FORMAT_R16G16_UNORM, Coding::Normalised, {16, 16}},
    {VK_FORMAT_R16G16_UINT, Coding::Unsigned, {16, 16}},
    {VK_FORMAT_R16_SFLOAT, Coding::Float, {16}},
    {VK_FORMAT_A2B10G10R10_UINT_PACK32, Coding::Unsigned, {10, 10, 10, 2}},
    {VK_FORMAT_R8G8B8A8_UNORM, Coding::Normalised, {8, 8, 8, 8}},
    {VK_FORMAT_R8G8B8A8_SINT, Coding::Signed, {8, 8, 8, 8}},
    {VK_FORMAT_R8G8_UINT, Coding::Unsigned, {8, 8}},
};

std::vector<uint32_t> someWords(Dice& dice, uint32_t count) {
  std::vector<uint32_t> words(count);
  for (uint32_t& word : words) word = dice.percent(70) ? dice.bits() : dice.integer(32);
  return words;
}

// Attributes have only the alignment that Vulkan asks for.
VertexStream someStream(Dice& dice, uint32_t records, uint32_t& location) {
  VertexStream stream;
  uint32_t widest = 1;
  for (uint32_t count = dice.pick({0U, 1U, 2U, 5U}); count > 0; --count) {
    const Format format = dice.pick(kAttributeFormats);
    const uint32_t alignment = format.bits[0] == 10 ? 4 : format.bits[0] / 8;
    const uint32_t offset = ((stream.stride + alignment - 1) / alignment + dice.below(2)) * alignment;
    stream.attributes.push_back({format, location, offset});
    location += dice.between(1, 2);
    stream.stride = offset + format.bytes();
    widest = std::max(widest, alignment);
  }
  stream.stride = (stream.stride + widest - 1) / widest * widest;
  stream.words = someWords(dice, stream.stride * records / 4 + 1);
  return stream;
}

// Varyings that share a location agree in their scalar type and their qualifier. Location 0 is left free.
void addVaryings(Dice& dice, Link& link, bool reachesFragments, bool hasPatches) {
  const bool isNarrow = dice.percent(30);
  uint32_t location = 1;
  for (const uint32_t end = dice.pick({1U, 3U, 6U, 12U}); location < end && link.size() < 20;) {
    const Kind kind = dice.pick({Kind::Float, Kind::Float, Kind::Unsigned, Kind::Signed});
    const Type scalar{kind, dice.percent(8) ? 64U : isNarrow && dice.percent(50) ? 16U : 32U};
    Varying varying{.location = location, .length = dice.pick({0U, 0U, 0U, 2U, 3U})};
    if (hasPatches && dice.percent(35)) varying.qualifier = "patch";
    if (reachesFragments)
      varying.qualifier = kind != Kind::Float || scalar.bits == 64
                              ? "flat"
                              : dice.pick({"flat", "smooth", "smooth", "centroid", "noperspective"});
    for (varying.component = scalar.bits == 64 ? 0 : dice.pick({0U, 0U, 0U, 1U, 2U}); varying.component < 4;) {
      varying.type = scalar.withComponents(dice.between(1, 4 - varying.component));
      varying.number = link.size() + 1;
      link.push_back(varying);
      varying.component += scalar.bits == 64 ? 4 : varying.type.components + dice.below(2);
    }
    const uint32_t each = scalar.bits == 64 && varying.type.components > 2 ? 2 : 1;
    location += each * std::max(varying.length, 1U) + dice.below(2);
  }
}

}  // namespace

Pipeline generatePipeline(uint32_t seed) {
  Dice dice(seed);
  Pipeline pipeline{.seed = seed, .tessellates = dice.percent(20)};
  if (pipeline.tessellates) {
    pipeline.points = dice.pick({3U, 3U, 4U, 4U, 7U, 32U});
    pipeline.controlPoints = dice.percent(50) ? pipeline.points : dice.pick({1U, 2U, 3U, 4U, 5U, 16U, 21U});
  }
  if (dice.percent(20)) pipeline.invocations = dice.between(1, 2);
  pipeline.instances = dice.between(1, 2);
  const uint32_t room = kCells / std::max(kStripsOfAnInvocation * pipeline.invocations, 1U) / pipeline.instances;
  pipeline.primitives = dice.between(room / 4, dice.percent(25) ? room : room / 2);
  uint32_t location = 0;
  pipeline.streams[0] = someStream(dice, pipeline.primitives * pipeline.points, location);
  pipeline.streams[1] = someStream(dice, pipeline.instances, location);
  pipeline.multipliesSources = dice.percent(15);
  for (uint32_t count = pipeline.multipliesSources ? 1 : dice.pick({1U, 1U, 1U, 2U, 3U, 8U}); count > 0; --count)
    pipeline.targets.push_back(pipeline.multipliesSources ? kTargetFormats[0] : dice.pick(kTargetFormats));
  pipeline.writesDepth = dice.percent(20);
  pipeline.writesMask = dice.percent(15);
  pipeline.table = someWords(dice, kTableWords);

  const Stage last = pipeline.has(kGeometry) ? kGeometry : pipeline.tessellates ? kEvaluation : kVertex;
  Link inputs;
  for (const Stage stage : {kVertex, kControl, kEvaluation, kGeometry, kFragment}) {
    if (!pipeline.has(stage)) continue;
    Link outputs;
    if (stage != kFragment) addVaryings(dice, outputs, stage == last, stage == kControl);
    pipeline.shaders[stage] = generateShader(dice, {pipeline, stage, stage == last, inputs, outputs});
    inputs = outputs;
  }
  return pipeline;
}

std::array<float, 2> cornerAt(uint32_t place) {
  const uint32_t cell = place / 4;
  const uint32_t origin[] = {cell % 8 * 4, cell / 8 * 4};
  std::array<float, 2> corner{};
  for (uint32_t axis = 0; axis < 2; ++axis) {
    const float within = float(4 * (place >> axis & 1)) + (cell % 3 == 0 ? -0.25F : 0.25F);
    corner[axis] = float(origin[axis]) + ((cell % 5 >> axis & 1) != 0 ? 4 - within : within);
  }
  return corner;
}

}  // namespace wavecc::random
