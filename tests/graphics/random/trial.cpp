#include "graphics/random/trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <utility>

#include "check/check.h"
#include "graphics/support/frame.h"
#include "harness/chips.h"
#include "random/dice.h"
#include "random/shrink.h"

namespace wavecc::random {
namespace {

using namespace vulkan;

constexpr VkImageLayout kGeneral = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkDescriptorType kSampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
static_assert(kPictureSide == kSide);

class Sessions : public testing::Environment {
 public:
  Session& at(const DriverSetting& setting) {
    const std::string wave = std::to_string(setting.waveSize), debug = setting.debug + asked_;
    const SessionOptions options{
        .gpu = setting.chip.c_str(), .wave = wave.c_str(), .debug = debug.c_str(), .validate = false};
    if (harness::testsLlvm()) setenv("WAVECC_BACKEND", "llvm", 1);
    return open_.try_emplace(setting.chip + wave + debug, options).first->second;
  }

  void TearDown() override { open_.clear(); }

 private:
  static std::string askedWords() {
    const char* words = std::getenv("WAVECC_DEBUG");
    return words && *words ? std::string(",") + words : "";
  }

  const std::string asked_ = askedWords();
  std::map<std::string, Session> open_;
};

Sessions& sessions = *static_cast<Sessions*>(testing::AddGlobalTestEnvironment(new Sessions));

Scene sceneOf(const Pipeline& pipeline, const DriverSetting& setting) {
  const auto text = [&](Stage stage) { return printNodeInGlsl(pipeline.shaders[stage]); };
  Scene scene{text(kVertex), text(kControl), text(kEvaluation), text(kGeometry), text(kFragment)};
  scene.patchPoints = pipeline.tessellates ? pipeline.points : 0;
  for (const VertexStream& stream : pipeline.streams) {
    VertexBuffer buffer{stream.words, stream.stride, {}, !scene.vertexBuffers.empty()};
    for (const auto& [format, location, offset] : stream.attributes)
      buffer.attributes.push_back({location, format.name, offset});
    scene.vertexBuffers.push_back(buffer);
  }
  scene.targets.clear();
  for (const Format& format : pipeline.targets) scene.targets.push_back(format.name);
  scene.depthFormat = VK_FORMAT_D32_SFLOAT;
  scene.state = [&](PipelineState& state) {
    // It is wider than the picture, so that no triangle is clipped.
    state.viewports = {{-16, -16, 64, 64, 0, 1}};
    if (!setting.optimises) state.pipeline.flags = VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT;
    if (!pipeline.multipliesSources) return;
    state.targets[0].blendEnable = VK_TRUE;
    state.targets[0].srcColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR;
    state.targets[0].srcAlphaBlendFactor = VK_BLEND_FACTOR_SRC1_ALPHA;
  };
  return scene;
}

Picture wordImage(Frame& frame, uint32_t side, uint32_t levels, VkImageUsageFlags usage,
                  const std::function<uint32_t(uint32_t, uint32_t, uint32_t)>& texel) {
  const Picture made = frame.makeImage({.format = VK_FORMAT_R32_UINT,
                                        .extent = {side, side, 1},
                                        .mipLevels = levels,
                                        .arrayLayers = 1,
                                        .samples = VK_SAMPLE_COUNT_1_BIT,
                                        .usage = usage | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  Words texels;
  std::vector<VkBufferImageCopy> regions;
  for (uint32_t level = 0; level < levels; ++level, side /= 2) {
    regions.push_back({4 * texels.size(), 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1}, {}, {side, side, 1}});
    for (uint32_t i = 0; i < side * side; ++i) texels.push_back(texel(level, i % side, i / side));
  }
  VkBuffer source = frame.session.buffer(texels).handle;
  frame.session.run([&](VkCommandBuffer commands) {
    vkCmdCopyBufferToImage(commands, source, made.image, kGeneral, levels, regions.data());
  });
  return made;
}

// One pipeline's resources and commands.
class Drawer {
 public:
  Drawer(Session& session, const Pipeline& pipeline, const DriverSetting& setting)
      : session_(session), pipeline_(pipeline), setting_(setting), frame_(session, false) {}

  Drawing draw() {
    const Scene scene = sceneOf(pipeline_, setting_);
    std::vector<VkRenderingAttachmentInfo> attachments;
    const auto attach = [&](VkFormat format, VkClearValue clear) {
      attachments.push_back({.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                             .imageView = frame_.picture(format).view,
                             .imageLayout = kGeneral,
                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                             .clearValue = clear});
    };
    for (const VkFormat format : scene.targets) attach(format, {});
    attach(scene.depthFormat, {.depthStencil = {1, 0}});
    const Picture canvas = wordImage(frame_, kSide, 1, VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                     [](uint32_t, uint32_t, uint32_t) { return 0U; });
    VkBuffer painted = frame_.buffer(Words(kSide * kSide)).handle;
    VkDescriptorSet set = describe(canvas);
    made_ = frame_.pipeline(scene);

    const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                    .renderArea = kWholePicture,
                                    .layerCount = 1,
                                    .colorAttachmentCount = uint32_t(scene.targets.size()),
                                    .pColorAttachments = attachments.data(),
                                    .pDepthAttachment = &attachments.back()};
    session_.run([&](VkCommandBuffer commands) {
      vkCmdBeginRendering(commands, &rendering);
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, made_);
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, frame_.layout, 0, 1, &set, 0, nullptr);
      vkCmdPushConstants(commands, frame_.layout, VK_SHADER_STAGE_ALL, 0, 16, pipeline_.table.data());
      const VkBuffer streams[] = {session_.buffer(pipeline_.streams[0].words).handle,
                                  session_.buffer(pipeline_.streams[1].words).handle};
      const VkDeviceSize starts[2] = {};
      vkCmdBindVertexBuffers(commands, 0, 2, streams, starts);
      vkCmdDraw(commands, pipeline_.primitives * pipeline_.points, pipeline_.instances, 0, 0);
      vkCmdEndRendering(commands);
    });
    session_.run([&](VkCommandBuffer commands) {
      const VkBufferImageCopy region{0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {kSide, kSide, 1}};
      vkCmdCopyImageToBuffer(commands, canvas.image, kGeneral, painted, 1, &region);
    });
    Drawing drawing;
    for (Outcome& outcome : frame_.outcomes()) drawing.push_back(std::move(outcome.after));
    return drawing;
  }

  // The first thing that the checker objects to, in the code that was drawn with.
  std::string finding() const {
    const auto getInfo = WAVECC_COMMAND(session_, vkGetShaderInfoAMD);
    const target::Chip& chip = *target::findChip(setting_.chip);
    for (uint32_t stage = 0; stage < kStages; ++stage) {
      const auto bit = VkShaderStageFlagBits(1 << stage);
      size_t bytes = 0;
      if (getInfo(session_.device, made_, bit, VK_SHADER_INFO_TYPE_BINARY_AMD, &bytes, nullptr) != VK_SUCCESS) continue;
      Words code(bytes / 4);
      vulkan::check(getInfo(session_.device, made_, bit, VK_SHADER_INFO_TYPE_BINARY_AMD, &bytes, code.data()));
      const auto found = wavecc::check::checkCode(chip, setting_.waveSize, code, {.strict = !harness::testsLlvm()});
      if (!found.empty()) return fmt::format("the checker objects to stage {}: {}", stage, toString(found.front()));
    }
    return "";
  }

 private:
  VkDescriptorSet describe(const Picture& canvas) {
    VkDescriptorSetLayout layout =
        session_.setLayout({binding(0, kStorage), binding(1, kStorage), binding(2, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE),
                            binding(3, kSampled, 2)});
    frame_.layout = session_.pipelineLayout({layout}, {VK_SHADER_STAGE_ALL, 0, 16});
    VkDescriptorSet set = session_.set(layout);
    std::vector<std::array<float, 2>> corners(4 * kCells);
    for (uint32_t place = 0; place < corners.size(); ++place) corners[place] = cornerAt(place);
    Words table = wordsOf(corners);
    table.insert(table.end(), pipeline_.table.begin(), pipeline_.table.end());
    session_.write(set, 0, kStorage, {session_.buffer(table).range()});
    session_.write(set, 1, kStorage, {frame_.buffer(Words(4 + kSide * kSide * kPixelWords)).range()});

    VkSampler nearest = session_.make(vkCreateSampler, vkDestroySampler,
                                      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .maxLod = VK_LOD_CLAMP_NONE});
    std::vector<VkDescriptorImageInfo> images{{nullptr, canvas.view, kGeneral}};
    for (const uint32_t texture : {0, 1}) {
      const auto texel = [&](uint32_t level, uint32_t x, uint32_t y) { return texelOf(texture, level, x, y); };
      images.push_back({nearest, wordImage(frame_, 16, 5, VK_IMAGE_USAGE_SAMPLED_BIT, texel).view, kGeneral});
    }
    const VkWriteDescriptorSet writes[] = {
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 2, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
         images.data()},
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 3, 0, 2, kSampled, &images[1]}};
    vkUpdateDescriptorSets(session_.device, 2, writes, 0, nullptr);
    return set;
  }

  Session& session_;
  const Pipeline& pipeline_;
  const DriverSetting& setting_;
  Frame frame_;
  VkPipeline made_ = nullptr;
};

std::string difference(const Drawing& found, const Drawing& expected) {
  for (size_t i = 0; i < expected.size(); ++i) {
    if (found.at(i) == expected[i]) continue;
    const auto [ours, theirs] = std::ranges::mismatch(found[i], expected[i]);
    constexpr const char* kLast[] = {"the buffer", "the storage image", "the depth"};
    const size_t fromEnd = expected.size() - 1 - i;
    return fmt::format("wrong value: word {} of {} is {:#x}, and {:#x} on the host", ours - found[i].begin(),
                       fromEnd < 3 ? kLast[fromEnd] : fmt::format("target {}", i), *ours, *theirs);
  }
  return "";
}

// The letters before the first detail.
std::string gist(std::string fault) {
  if (fault.starts_with("wrong value")) return "wrong value";
  std::erase_if(fault, [](unsigned char letter) { return std::isalpha(letter) == 0; });
  return fault.substr(0, 24);
}

}  // namespace

std::string DriverSetting::name() const {
  return fmt::format("WAVECC_GPU={} WAVECC_WAVE={} WAVECC_DEBUG={}{}", chip, waveSize, debug,
                     optimises ? "" : ", not optimised");
}

std::vector<DriverSetting> settingsFor(const Pipeline& pipeline) {
  const std::string text = printShaders(pipeline);
  const bool shuffles = text.find("subgroupShuffle") != std::string::npos;
  // Only a vote tells a discard from a demotion.
  const bool mayDemote = text.find("bool votes") == std::string::npos;
  std::vector<DriverSetting> all;
  for (const std::string& name : harness::chipNames()) {
    const target::Chip& chip = *target::findChip(name);
    Dice dice(uint64_t{pipeline.seed} << 32 | std::stoul(name.substr(3), nullptr, 16));
    const bool hasBoth = chip.has(target::Feature::Ngg) && chip.has(target::Feature::LegacyStages);
    const bool isLegacy = hasBoth && dice.percent(30);
    // docs/graphics.md gives what gfx10.x cannot do: a legacy geometry shader in wave32, and some shuffles beside
    // parts.
    const bool mayBeLegacy = isLegacy || (hasBoth && pipeline.tessellates);
    const bool isNarrow =
        chip.has(target::Feature::Wave32) && dice.percent(50) && !(mayBeLegacy && pipeline.has(kGeometry));
    const bool hasParts = dice.percent(25) && !(hasBoth && !isNarrow && shuffles);
    const bool spills = dice.percent(45), demotes = dice.percent(15) && mayDemote;
    all.push_back({name, isNarrow ? 32U : 64U,
                   fmt::format("validate{}{}{}{}", isLegacy ? ",nongg" : "", hasParts ? ",parts" : "",
                               spills ? ",spill" : "", demotes ? ",demote" : ""),
                   dice.percent(85)});
  }
  return all;
}

std::string faultOf(const Pipeline& pipeline, const DriverSetting& setting, const Drawing& expected) {
  Session& session = sessions.at(setting);
  std::string fault;
  const VkResult result = resultOf([&] {
    Drawer drawer(session, pipeline, setting);
    fault = difference(drawer.draw(), expected);
    if (fault.empty()) fault = drawer.finding();
  });
  const std::vector<std::string> messages = std::exchange(session.messages, {});
  if (result == VK_ERROR_DEVICE_LOST) {
    session.closeDevice();
    session.openDevice(nullptr);
  }
  if (result == VK_SUCCESS) return fault;
  return fmt::format("{} (VkResult {})", messages.empty() ? "no message" : messages.back(), int(result));
}

Pipeline shrinkPipeline(Pipeline pipeline, const DriverSetting& setting, const std::string& fault) {
  for (const Stage stage : {kFragment, kGeometry, kEvaluation, kControl, kVertex}) {
    const auto failsAlike = [&](const Program& part) {
      if (part.functions.role == Node::Role::List) return false;
      pipeline.shaders[stage] = part.functions;
      try {
        // Only a wrong value needs the host's answer, which is the slowest part.
        const Drawing expected = gist(fault) == "wrong value" ? drawOnHost({&pipeline, 1})[0] : Drawing();
        return gist(faultOf(pipeline, setting, expected)) == gist(fault);
      } catch (const std::runtime_error&) {
        return false;
      }
    };
    const Program smallest = shrink({.functions = pipeline.shaders[stage]}, failsAlike);
    pipeline.shaders[stage] = smallest.functions;
  }
  return pipeline;
}

std::string printShaders(const Pipeline& pipeline) {
  constexpr const char* kNames[] = {"vert", "tesc", "tese", "geom", "frag"};
  std::string text;
  for (const Stage stage : {kVertex, kControl, kEvaluation, kGeometry, kFragment})
    if (pipeline.has(stage)) text += fmt::format("// {}\n{}", kNames[stage], printNodeInGlsl(pipeline.shaders[stage]));
  return text;
}

}  // namespace wavecc::random
