#include "drivers/vulkan/graphics/compiler_state.h"

#include <algorithm>

#include "drivers/vulkan/api/structures.h"
#include "runner/vulkan_state.h"

namespace wavecc::vulkan {
namespace {

using drivers::Debug;

bool hasFactor(const VkColorBlendEquationEXT& equation, bool (*matches)(uint32_t)) {
  return std::ranges::any_of(std::array{equation.srcColorBlendFactor, equation.dstColorBlendFactor,
                                        equation.srcAlphaBlendFactor, equation.dstAlphaBlendFactor},
                             matches);
}

}  // namespace

CompilerState::CompilerState(For purpose, const PipelineState& pipeline, const GraphicsState& values,
                             EnumSet<Debug> debug)
    : state_{.size = sizeof state_,
             .flags = WAVECC_GRAPHICS_WHOLE_PIPELINE | flagIf(pipeline.sampleShading, WAVECC_GRAPHICS_SAMPLE_SHADING) |
                      flagIf(pipeline.lastVertexProvokes, WAVECC_GRAPHICS_LAST_VERTEX_PROVOKES) |
                      flagIf(pipeline.lowerLeftDomain, WAVECC_GRAPHICS_LOWER_LEFT_DOMAIN) |
                      flagIf(pipeline.formats.viewMask, WAVECC_GRAPHICS_MULTIVIEW) |
                      flagIf(debug.has(Debug::Demote), WAVECC_GRAPHICS_DISCARD_DEMOTES) |
                      flagIf(debug.has(Debug::NoNgg), WAVECC_GRAPHICS_LEGACY_STAGES) |
                      flagIf(debug.has(Debug::ZeroNan), WAVECC_GRAPHICS_ZERO_NAN_COLOURS),
             .attributes = attributePointers_.data(),
             .targets = targetPointers_.data(),
             .topology = pipeline.values.topology,
             .patch_control_points = pipeline.patchControlPoints,
             .samples = pipeline.samples,
             .rasterised_stream = pipeline.rasterisedStream} {
  const bool isWhole = purpose == For::Pipeline;
  const bool hasProlog = isWhole && (pipeline.needsProlog || debug.has(Debug::Parts));
  const bool hasEpilog = isWhole && (pipeline.needsEpilog || debug.has(Debug::Parts));
  state_.flags |= flagIf(hasProlog, WAVECC_GRAPHICS_VERTEX_PROLOG) | flagIf(hasEpilog, WAVECC_GRAPHICS_FRAGMENT_EPILOG);
  if (purpose != For::Epilog && !hasProlog) addAttributes(values.vertexInput);
  if (purpose != For::Prolog && !hasEpilog) addTargets(pipeline.formats, values);
}

void CompilerState::addAttributes(const VertexInput& input) {
  for (uint32_t location = 0; location < kVertexAttributes; ++location) {
    const VertexInput::Attribute& given = input.attributes[location];
    if (given.format == VK_FORMAT_UNDEFINED) continue;
    const auto [perInstance, divisor] = input.rates.at(given.binding);
    const uint32_t index = state_.attribute_count++;
    attributes_[index] = {.size = sizeof(wavecc_vertex_attribute),
                          .flags = flagIf(perInstance, WAVECC_ATTRIBUTE_PER_INSTANCE) |
                                   flagIf(perInstance && divisor == 0, WAVECC_ATTRIBUTE_FIRST_INSTANCE_ONLY),
                          .location = location,
                          .binding = given.binding,
                          .format = given.format,
                          .offset = given.offset,
                          .divisor = perInstance ? divisor : 0};
    attributePointers_[index] = &attributes_[index];
  }
}

void CompilerState::addTargets(const TargetFormats& formats, const GraphicsState& values) {
  state_.flags |= flagIf(values.alphaToCoverage, WAVECC_GRAPHICS_ALPHA_TO_COVERAGE) |
                  flagIf(values.alphaToOne, WAVECC_GRAPHICS_ALPHA_TO_ONE);
  for (uint32_t location = 0; location < target::kColourTargets; ++location) {
    if (formats.colours[location] == VK_FORMAT_UNDEFINED || !values.writeMask[location]) continue;
    const bool blends = values.blendEnable[location];
    const VkColorBlendEquationEXT& equation = values.blendEquation[location];
    if (blends && hasFactor(equation, runner::readsSecondSource)) state_.flags |= WAVECC_GRAPHICS_DUAL_SOURCE_BLEND;
    const uint32_t index = state_.target_count++;
    targets_[index] = {
        .size = sizeof(wavecc_colour_target),
        .flags = flagIf(blends, WAVECC_TARGET_BLEND) |
                 flagIf(blends && hasFactor(equation, runner::readsSourceAlpha), WAVECC_TARGET_BLEND_READS_ALPHA),
        .location = location,
        .format = formats.colours[location],
        .write_mask = values.writeMask[location]};
    targetPointers_[index] = &targets_[index];
  }
}

std::string CompilerState::bytes() const {
  std::string all;
  const auto add = [&](const auto* items, size_t count) {
    all.append(reinterpret_cast<const char*>(items), count * sizeof *items);
  };
  wavecc_graphics_state numbers = state_;
  numbers.attributes = nullptr;
  numbers.targets = nullptr;
  static_assert(std::has_unique_object_representations_v<wavecc_graphics_state>);
  add(&numbers, 1);
  add(attributes_.data(), state_.attribute_count);
  add(targets_.data(), state_.target_count);
  return all;
}

}  // namespace wavecc::vulkan
