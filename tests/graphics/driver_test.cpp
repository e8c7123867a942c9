// What the driver does with graphics pipelines beside drawing: executables, caches, parts, options and faults.
#include <gmock/gmock.h>

#include <utility>

#include "graphics/support/frame.h"
#include "harness/chips.h"

namespace wavecc::vulkan {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const Scene kAllStages = {.vertex = "void main() { gl_Position = kCorners[gl_VertexIndex]; }",
                          .control = R"(layout(vertices = 3) out;
                  void main() {
                    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
                    gl_TessLevelInner = float[](1, 1);
                    gl_TessLevelOuter = float[](1, 1, 1, 1);
                  })",
                          .evaluation = R"(layout(triangles) in;
                     void main() { gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord; })",
                          .geometry = R"(layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
                   void main() { for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } })",
                          .fragment = "layout(location = 0) out vec4 o; void main() { o = vec4(1); }",
                          .patchPoints = 3};

TEST(Driver, EachHardwareStageIsAnExecutable) {
  Session session;
  Frame frame(session, false);
  Scene scene = kAllStages;
  scene.state = [](PipelineState& state) { state.pipeline.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR; };
  const VkPipelineInfoKHR pipeline{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, frame.pipeline(scene)};
  std::vector executables(4, VkPipelineExecutablePropertiesKHR{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR});
  uint32_t count = 4;
  check(WAVECC_COMMAND(session, vkGetPipelineExecutablePropertiesKHR)(session.device, &pipeline, &count,
                                                                      executables.data()));
  Words stages;
  for (uint32_t i = 0; i < count; ++i) {
    stages.push_back(executables[i].stages);
    const VkPipelineExecutableInfoKHR which{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline.pipeline,
                                            i};
    uint32_t statistics = 0;
    check(WAVECC_COMMAND(session, vkGetPipelineExecutableStatisticsKHR)(session.device, &which, &statistics, nullptr));
    EXPECT_GT(statistics, 0U);
  }
  EXPECT_THAT(stages, ElementsAre(VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                                  VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT | VK_SHADER_STAGE_GEOMETRY_BIT,
                                  VK_SHADER_STAGE_FRAGMENT_BIT));
}

TEST(Driver, ACachedPipelineDrawsTheSameAndServesOnlyItsOwnState) {
  Session session;
  Frame frame(session, false);
  frame.cache =
      session.make(vkCreatePipelineCache, vkDestroyPipelineCache, {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO});
  VkPipelineCreationFeedback feedback{};
  const VkPipelineCreationFeedbackCreateInfo ask{VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO, nullptr,
                                                 &feedback};
  Scene scene = kAllStages;
  scene.state = [&](PipelineState& state) { state.pipeline.pNext = &ask; };
  std::vector<bool> hits;
  for (const VkFormat format : {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R32_SFLOAT}) {
    scene.targets = {format};
    frame.draw(scene);
    hits.push_back(feedback.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT);
  }
  EXPECT_THAT(hits, ElementsAre(false, true, false));
  const std::vector<Outcome> pictures = frame.outcomes();
  EXPECT_THAT(pictures[0].after, testing::Contains(~0U));
  EXPECT_EQ(pictures[1].after, pictures[0].after);
}

TEST(Driver, PartsAreCompiledOnceForEachState) {
  Session session({.debug = "stats,parts", .validate = false});
  Frame frame(session, false);
  const auto executablesCompiledFor = [&](const Scene& scene) {
    testing::internal::CaptureStderr();
    frame.draw(scene);
    const std::string text = testing::internal::GetCapturedStderr();
    uint32_t count = 0;
    for (size_t at = 0; (at = text.find("wavecc: ", at)) != std::string::npos; ++at) ++count;
    return count;
  };
  EXPECT_EQ(executablesCompiledFor({}), 4U);
  EXPECT_EQ(executablesCompiledFor({}), 2U);
  EXPECT_EQ(executablesCompiledFor({.targets = {VK_FORMAT_R32_SFLOAT}}), 3U);
}

TEST(Driver, DebugWordsDemoteDiscardsAndZeroNans) {
  const auto sceneWith = [](const std::string& leave, const std::string& green) {
    return Scene{.fragment = "layout(location = 0) out vec4 o; void main() { if (int(gl_FragCoord.x) % 4 == 0) " +
                             leave + "; o = vec4(dFdxFine(sin(gl_FragCoord.x)), " + green + ", 0, 1); }",
                 .targets = {VK_FORMAT_R32G32B32A32_SFLOAT},
                 .debug = "demote,zeronan"};
  };
  expectSame(sceneWith("discard", "uintBitsToFloat(0x7fc00000u + uint(gl_FragCoord.y))"), sceneWith("demote", "0"));
}

TEST(Driver, AFaultInADrawNamesItsStageAndSource) {
  Session session({.validate = false});
  Frame frame(session, false);
  const Scene scene{.fragment = R"(#extension GL_EXT_buffer_reference : require
                                   layout(buffer_reference) buffer Pointer { uint value; };
                                   void main() { Pointer wild = Pointer(uint64_t(4096)); wild.value = 1; })"};
  EXPECT_EQ(resultOf([&] { frame.draw(scene); }), VK_ERROR_DEVICE_LOST);
  EXPECT_THAT(session.messages,
              ElementsAre(AllOf(HasSubstr("pixel stage"), HasSubstr("global_store"), HasSubstr("SPIR-V word"))));
}

TEST(Driver, TheTrapHandlerCatchesABadAccessInEveryStage) {
  const std::pair<std::string Scene::*, const char*> stages[] = {{&Scene::vertex, "Vertex"},
                                                                 {&Scene::control, "Control"},
                                                                 {&Scene::evaluation, "Evaluation"},
                                                                 {&Scene::geometry, "Geometry"},
                                                                 {&Scene::fragment, "Fragment"}};
  for (const std::string& gpu : harness::chipNames()) {
    if (!target::findChip(gpu)->has(target::Feature::TrapHandlers)) continue;
    Session session({.gpu = gpu.c_str(), .debug = "traps", .validate = false});
    for (const auto& [stage, name] : stages) {
      Scene scene = kAllStages;
      std::string& text = scene.*stage;
      text.insert(text.find("void main() {") + 13, "Pointer wild = Pointer(uint64_t(4096)); wild.value = 1;");
      text.insert(
          0, "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer Pointer { uint value; };");
      EXPECT_EQ(resultOf([&] { Frame(session, false).draw(scene); }), VK_ERROR_DEVICE_LOST) << gpu;
      EXPECT_THAT(std::exchange(session.messages, {}),
                  ElementsAre(AllOf(HasSubstr("a memory violation"), HasSubstr(name), HasSubstr("_store"))))
          << gpu;
      session.closeDevice();
      session.openDevice(nullptr);
    }
  }
}

TEST(Driver, RobustVerticesPastTheBufferAreZero) {
  for (const std::string& gpu : harness::chipNames()) {
    Session session({.gpu = gpu.c_str(), .validate = false, .robust = true});
    Frame frame(session, false);
    frame.draw({.vertex = R"(layout(location = 0) in uvec2 given; layout(binding = 0) buffer B { uvec2 seen[]; };
                             void main() { seen[gl_VertexIndex] = given; })",
                .fragment = "",
                .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                .vertexBuffers = {{{1, 2, 3, 4, 5, 6, 7, 8}, 12, {{0, VK_FORMAT_R32G32_UINT, 4}}}},
                .vertexCount = 4,
                .targets = {},
                .buffers = {Words(8, 99)},
                .state = [](PipelineState& state) { state.raster.rasterizerDiscardEnable = VK_TRUE; }});
    EXPECT_EQ(frame.outcomes()[0].after, (Words{2, 3, 5, 6, 0, 0, 0, 0})) << gpu;
  }
}

// Lavapipe has only one or four. The positions are Vulkan's standard ones, in sixteenths.
TEST(Driver, TwoAndEightSamplesLieAtTheStandardPositions) {
  const std::pair<VkSampleCountFlagBits, Words> rows[] = {
      {VK_SAMPLE_COUNT_2_BIT, {12, 12, 4, 4}},
      {VK_SAMPLE_COUNT_8_BIT, {9, 5, 7, 11, 13, 9, 5, 3, 3, 13, 1, 7, 11, 15, 15, 1}}};
  for (const std::string& gpu : harness::chipNames())
    for (const auto& [samples, positions] : rows) {
      Session session({.gpu = gpu.c_str(), .validate = false});
      Frame frame(session, false);
      frame.draw({.vertex = "layout(location = 0) out vec2 p; void main() { gl_Position = kCorners[gl_VertexIndex]; p "
                            "= (gl_Position.xy / gl_Position.w + 1) * 16; }",
                  .fragment = R"(layout(location = 0) noperspective in vec2 p;
                                 layout(binding = 0) buffer A { uvec2 told[]; };
                                 layout(binding = 1) buffer B { uvec2 interpolated[]; };
                                 void main() {
                                   told[gl_SampleID] = uvec2(gl_SamplePosition * 16);
                                   interpolated[gl_SampleID] = uvec2(round(fract(interpolateAtSample(p, gl_SampleID)) * 16));
                                 })",
                  .targets = {},
                  .samples = samples,
                  .buffers = {Words(positions.size()), Words(positions.size())}});
      for (const Outcome& outcome : frame.outcomes()) EXPECT_EQ(outcome.after, positions) << gpu;
    }
}

TEST(Driver, ShadersWithAPrologAndAnEpilogShuffleAcrossTheWave) {
  // Lanes take turns to ask the first and the last active lane for its number.
  const std::string check = R"(
    #extension GL_KHR_shader_subgroup_shuffle : enable
    layout(binding = 0) buffer Counts { uint right[2], wrong, far[2]; };
    void check(uint stage) {
      uvec4 lanes = subgroupBallot(true);
      uint source = gl_SubgroupInvocationID % 2 == 0 ? subgroupBallotFindLSB(lanes) : subgroupBallotFindMSB(lanes);
      if (subgroupShuffle(3 * gl_SubgroupInvocationID, source) == 3 * source) right[stage] = 1; else wrong = 1;
      if ((source ^ gl_SubgroupInvocationID) >= 32) far[stage] = 1;
    })";
  for (const char* gpu : {"gfx1010", "gfx1030"}) {
    Session session({.gpu = gpu, .debug = "validate,parts"});
    Frame frame(session, false);
    frame.draw({.vertex = check + "void main() { check(0); gl_Position = kCorners[min(gl_VertexIndex, 2)]; }",
                .fragment = check + "layout(location = 0) out vec4 o; void main() { check(1); o = vec4(1); }",
                .vertexCount = 63,
                .buffers = {Words(5)}});
    EXPECT_EQ(frame.outcomes().back().after, (Words{1, 1, 0, 1, 1})) << gpu;
  }
}

}  // namespace
}  // namespace wavecc::vulkan
