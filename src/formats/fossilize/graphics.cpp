#include "formats/fossilize/graphics.h"

#include <algorithm>
#include <map>

#include "runner/vulkan_state.h"
#include "support/diagnostic.h"

namespace wavecc::formats::fossilize {
namespace {

// These are newer than the Vulkan headers.
constexpr uint32_t kCreateFlags2 = 1000470005;
constexpr uint32_t kAttachmentLocations = 1000232001;

constexpr size_t kMostLibraries = 32;
constexpr uint32_t kMostSamples = 8;

constexpr std::pair<uint32_t, Json GraphicsParts::*> kParts[] = {
    {VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT, &GraphicsParts::vertexInput},
    {VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT, &GraphicsParts::geometry},
    {VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT, &GraphicsParts::fragment},
    {VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT, &GraphicsParts::output},
};

// With any of these dynamic, the exports are left to an epilog.
constexpr VkDynamicState kEpilogStates[] = {
    VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT,
    VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT, VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT,
    VK_DYNAMIC_STATE_ALPHA_TO_ONE_ENABLE_EXT};

constexpr const char* kBlendFactors[] = {"srcColorBlendFactor", "dstColorBlendFactor", "srcAlphaBlendFactor",
                                         "dstAlphaBlendFactor"};

uint32_t flagIf(bool holds, uint32_t flag) { return holds ? flag : 0; }

Json elementOf(const std::vector<Json>& list, size_t index) { return index < list.size() ? list[index] : Json(); }

bool isDynamic(const Json& record, uint32_t state) {
  return std::ranges::count(record["dynamicState"]["dynamicState"].list(), state, &Json::number);
}

// Those that the record gives itself, and not through libraries.
uint32_t partsOf(const Json& record, bool hasLibraries) {
  const Json wideFlags = extensionOf(record, kCreateFlags2);
  const bool isLibrary = (wideFlags ? wideFlags : record)["flags"].wideNumber() & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
  const Json stated = extensionOf(record, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
  return stated["flags"].numberOr(isLibrary || hasLibraries ? 0 : UINT32_MAX);
}

bool rasterises(const Json& geometry) {
  return !geometry["rasterizationState"]["rasterizerDiscardEnable"].numberOr(0) ||
         isDynamic(geometry, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
}

// What a record draws to, by a render pass or by dynamic rendering.
struct Rendering {
  Rendering(const Archive& archive, const Json& record) {
    const uint64_t hash = hashOf(record["renderPass"]);
    if (!hash) {
      const Json given = extensionOf(record, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
      for (const Json& format : given["colorAttachmentFormats"].list()) formats.push_back(format.number());
      viewMask = given["viewMask"].numberOr(0);
      return;
    }
    const Json pass = archive.readJson(Kind::RenderPass, hash);
    const uint32_t index = record["subpass"].number();
    const Json subpass = elementOf(pass["subpasses"].list(), index);
    if (!subpass) failInvalid(Origin::Unknown, "its render pass has no subpass {}", index);
    const std::vector<Json> attachments = pass["attachments"].list();
    for (const Json& reference : subpass["colorAttachments"].list()) {
      const uint32_t attachment = reference["attachment"].number();
      formats.push_back(attachment == VK_ATTACHMENT_UNUSED ? 0 : elementOf(attachments, attachment)["format"].number());
    }
    const Json views = extensionOf(pass, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    viewMask = subpass["viewMask"].numberOr(elementOf(views["viewMasks"].list(), index).numberOr(0));
  }

  std::vector<uint32_t> formats;  // Of the colour attachments. Zero for one that is not used.
  uint32_t viewMask = 0;
};

void addAttributes(const Json& input, runner::GraphicsState& state) {
  std::map<uint32_t, uint32_t> divisors;  // Of the bindings that go by instance.
  for (const Json& binding : input["bindings"].list())
    if (binding["inputRate"].number() == VK_VERTEX_INPUT_RATE_INSTANCE) divisors[binding["binding"].number()] = 1;
  const Json stated = extensionOf(input, VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
  for (const Json& each : stated["vertexBindingDivisors"].list())
    if (const auto found = divisors.find(each["binding"].number()); found != divisors.end())
      found->second = each["divisor"].number();

  for (const Json& given : input["attributes"].list()) {
    wavecc_vertex_attribute attribute{.location = given["location"].number(),
                                      .binding = given["binding"].number(),
                                      .format = given["format"].number(),
                                      .offset = given["offset"].number()};
    if (const auto found = divisors.find(attribute.binding); found != divisors.end()) {
      attribute.divisor = found->second;
      attribute.flags =
          WAVECC_ATTRIBUTE_PER_INSTANCE | flagIf(!attribute.divisor, WAVECC_ATTRIBUTE_FIRST_INSTANCE_ONLY);
    }
    state.attributes.push_back(attribute);
  }
}

void addTargets(const Archive& archive, const Json& output, runner::GraphicsState& state) {
  const Json samples = output["multisampleState"];
  state.flags |= flagIf(samples["alphaToCoverageEnable"].numberOr(0), WAVECC_GRAPHICS_ALPHA_TO_COVERAGE) |
                 flagIf(samples["alphaToOneEnable"].numberOr(0), WAVECC_GRAPHICS_ALPHA_TO_ONE);
  const std::vector<uint32_t> formats = Rendering(archive, output).formats;
  const std::vector<Json> blends = output["colorBlendState"]["attachments"].list();
  const std::vector<Json> locations = extensionOf(output, kAttachmentLocations)["colorAttachmentLocations"].list();
  for (uint32_t index = 0; index < formats.size(); ++index) {
    const Json blend = elementOf(blends, index);
    wavecc_colour_target target{.location = elementOf(locations, index).numberOr(index),
                                .format = formats[index],
                                .write_mask = blend["colorWriteMask"].numberOr(0)};
    if (!target.format || !target.write_mask || target.location == VK_ATTACHMENT_UNUSED) continue;
    if (blend["blendEnable"].number()) {
      for (const char* field : kBlendFactors) {
        const uint32_t factor = blend[field].number();
        target.flags |= WAVECC_TARGET_BLEND | flagIf(runner::readsSourceAlpha(factor), WAVECC_TARGET_BLEND_READS_ALPHA);
        state.flags |= flagIf(runner::readsSecondSource(factor), WAVECC_GRAPHICS_DUAL_SOURCE_BLEND);
      }
    }
    state.targets.push_back(target);
  }
}

void addGeometryState(const Json& geometry, runner::GraphicsState& state) {
  if (const Json patches = geometry["tessellationState"]) {
    state.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    state.patchControlPoints = patches["patchControlPoints"].number();
    const Json domain = extensionOf(patches, VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO);
    state.flags |= flagIf(domain["domainOrigin"].numberOr(0) == VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT,
                          WAVECC_GRAPHICS_LOWER_LEFT_DOMAIN);
  }
  const auto tessellates = [](const Json& stage) {
    return stage["stage"].number() == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
  };
  if (isDynamic(geometry, VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT) &&
      std::ranges::any_of(geometry["stages"].list(), tessellates))
    failUnsupported(Origin::Unknown, "a dynamic patch size is not supported");

  const Json rasteriser = geometry["rasterizationState"];
  const Json provoking =
      extensionOf(rasteriser, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT);
  state.flags |= flagIf(provoking["provokingVertexMode"].numberOr(0) == VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT,
                        WAVECC_GRAPHICS_LAST_VERTEX_PROVOKES);
  const Json stream = extensionOf(rasteriser, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT);
  state.rasterisedStream = stream["rasterizationStream"].numberOr(0);
}

void addSamples(const Json& given, runner::GraphicsState& state) {
  if (!given) return;
  state.samples = given["rasterizationSamples"].number();
  if (state.samples > kMostSamples) failUnsupported(Origin::Unknown, "it has more than {} samples", kMostSamples);
  state.flags |= flagIf(given["sampleShadingEnable"].number() && given["minSampleShading"].real() * state.samples > 1,
                        WAVECC_GRAPHICS_SAMPLE_SHADING);
}

}  // namespace

GraphicsParts::GraphicsParts(const Archive& archive, const Json& pipeline) {
  // A library may be made of libraries.
  std::vector<Json> records = {pipeline};
  for (size_t next = 0; next < records.size(); ++next) {
    const Json record = records[next];
    const std::vector<Json> libraries =
        extensionOf(record, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR)["libraries"].list();
    if (records.size() + libraries.size() > kMostLibraries)
      failInvalid(Origin::Unknown, "it is made of more than {} libraries, or of itself", kMostLibraries);
    for (const Json& library : libraries) records.push_back(archive.readJson(Kind::GraphicsPipeline, hashOf(library)));
    const uint32_t given = partsOf(record, !libraries.empty());
    for (const auto& [bit, part] : kParts)
      if ((given & bit) && !(this->*part)) this->*part = record;
    if (const uint64_t layout = hashOf(record["layout"]); layout && !std::ranges::count(layouts, layout))
      layouts.push_back(layout);
  }
}

std::vector<std::pair<Json, Json>> GraphicsParts::stages() const {
  std::vector<std::pair<Json, Json>> all;
  for (const Json& stage : geometry["stages"].list())
    if (stage["stage"].number() != VK_SHADER_STAGE_FRAGMENT_BIT) all.emplace_back(stage, geometry);
  for (const Json& stage : fragment["stages"].list())
    if (stage["stage"].number() == VK_SHADER_STAGE_FRAGMENT_BIT && rasterises(geometry))
      all.emplace_back(stage, fragment);
  return all;
}

runner::GraphicsState GraphicsParts::state(const Archive& archive) const {
  const bool isDrawn = rasterises(geometry);
  const bool isWhole = geometry && (fragment || !isDrawn);
  const bool hasProlog = geometry && (!vertexInput || isDynamic(vertexInput, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT));
  const auto isOutputDynamic = [&](VkDynamicState each) { return isDynamic(output, each); };
  const bool hasEpilog = fragment && isDrawn && (!output || std::ranges::any_of(kEpilogStates, isOutputDynamic));
  runner::GraphicsState state{
      .flags = flagIf(isWhole, WAVECC_GRAPHICS_WHOLE_PIPELINE) | flagIf(hasProlog, WAVECC_GRAPHICS_VERTEX_PROLOG) |
               flagIf(hasEpilog, WAVECC_GRAPHICS_FRAGMENT_EPILOG) |
               flagIf(Rendering(archive, geometry ? geometry : fragment).viewMask, WAVECC_GRAPHICS_MULTIVIEW),
      .topology = vertexInput["inputAssemblyState"]["topology"].numberOr(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST)};
  if (!hasProlog) addAttributes(vertexInput["vertexInputState"], state);
  addGeometryState(geometry, state);
  if (!isDrawn) return state;
  addSamples((fragment["multisampleState"] ? fragment : output)["multisampleState"], state);
  if (!hasEpilog) addTargets(archive, output, state);
  return state;
}

}  // namespace wavecc::formats::fossilize
