// Compiling, caching, and what tools can ask of a shader.
#include <cstring>
#include <map>

#include "harness/chips.h"
#include "harness/scratch_folder.h"
#include "harness/vulkan_session.h"

namespace wavecc::vulkan {
namespace {

constexpr VkPipelineCreateFlags kCachedOnly = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;

Words storing(uint32_t value) { return compute("void main() { result[0] = " + std::to_string(value) + "; }"); }

std::map<std::string, uint64_t> statisticsOf(const Session& session, VkPipeline pipeline) {
  const auto get = session.find<PFN_vkGetPipelineExecutableStatisticsKHR>("vkGetPipelineExecutableStatisticsKHR");
  const VkPipelineExecutableInfoKHR info{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline};
  uint32_t count = 0;
  check(get(session.device, &info, &count, nullptr));
  std::vector<VkPipelineExecutableStatisticKHR> list(count, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
  check(get(session.device, &info, &count, list.data()));
  std::map<std::string, uint64_t> values;
  for (const VkPipelineExecutableStatisticKHR& each : list) values[each.name] = each.value.u64;
  return values;
}

VkPipelineCache makeCache(Session& session, const std::string& data = {}) {
  return session.make(vkCreatePipelineCache, vkDestroyPipelineCache,
                      {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0, data.size(), data.data()});
}

TEST(Pipelines, SpecialisationsOfEachWidthApply) {
  Session session;
  const TestBuffer output = session.buffer(Words(3));
  struct {
    double wide = 2.5;
    uint32_t lanes = 2;
    VkBool32 flag = VK_TRUE;
  } const data;
  const VkSpecializationMapEntry entries[] = {{7, 0, 8}, {0, 8, 4}, {3, 12, 4}};
  const VkSpecializationInfo info{3, entries, sizeof data, &data};
  session.dispatch(session.program(compute(R"(
      layout(local_size_x_id = 0) in;
      layout(constant_id = 3) const bool flag = false;
      layout(constant_id = 7) const double wide = 0;
      void main() { result[gl_LocalInvocationIndex] = flag ? uint(wide * 4) : 1; })"),
                                   output, {.specialisation = &info}));
  EXPECT_EQ(output.read(), (Words{10, 10, 0}));
}

TEST(Pipelines, WithoutOptimisationALocalArrayRunsFromScratchMemory) {
  const Words module =
      compute("void main() { uint a[4]; for (uint i = 0; i < 4; ++i) a[i] = 3 * i; result[0] = a[result[0]]; }");
  for (const std::string& name : harness::chipNames()) {
    const char* gpu = name.c_str();
    Session session({.gpu = gpu});
    for (const VkPipelineCreateFlags flags : {0, int{VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT}}) {
      const TestBuffer output = session.buffer({2});
      const Program program =
          session.program(module, output, {.flags = flags | VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR});
      session.dispatch(program);
      EXPECT_EQ(output.words[0], 6U);
      EXPECT_EQ(statisticsOf(session, program.pipeline).at("Scratch size") != 0, flags != 0);
    }
  }
}

TEST(Pipelines, AnExecutableGivesItsIrAndAssembly) {
  Session session({.wave = "32"});
  VkPipeline pipeline = session
                            .program(storing(1), session.buffer({0}),
                                     {.flags = VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR})
                            .pipeline;
  const VkPipelineInfoKHR whole{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline};
  VkPipelineExecutablePropertiesKHR properties{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
  uint32_t count = 1;
  check(session.find<PFN_vkGetPipelineExecutablePropertiesKHR>("vkGetPipelineExecutablePropertiesKHR")(
      session.device, &whole, &count, &properties));
  EXPECT_STREQ(properties.name, "Compute Shader");
  EXPECT_EQ(properties.subgroupSize, 32U);

  const auto get = session.find<PFN_vkGetPipelineExecutableInternalRepresentationsKHR>(
      "vkGetPipelineExecutableInternalRepresentationsKHR");
  const VkPipelineExecutableInfoKHR info{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline};
  std::vector<VkPipelineExecutableInternalRepresentationKHR> texts(
      count = 2, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR});
  EXPECT_EQ(get(session.device, &info, &count, texts.data()), VK_SUCCESS);
  std::string ir(texts[0].dataSize, '?'), assembly(texts[1].dataSize, '?');
  texts[0].pData = ir.data();
  texts[1].pData = assembly.data();
  EXPECT_EQ(get(session.device, &info, &count, texts.data()), VK_SUCCESS);
  EXPECT_NE(ir.find("Store"), std::string::npos) << ir;
  EXPECT_NE(assembly.find("s_endpgm"), std::string::npos) << assembly;
  texts[0].dataSize = 3;
  EXPECT_EQ(get(session.device, &info, &count, texts.data()), VK_INCOMPLETE);
  EXPECT_EQ(ir[2], '\0');
}

TEST(Pipelines, ShaderInfoFillsShortBuffersAndNoMore) {
  Session session;
  VkPipeline pipeline =
      session.program(compute("layout(local_size_y = 3) in; void main() { result[0] = 1; }"), session.buffer({0}))
          .pipeline;
  const auto get = [&](VkShaderInfoTypeAMD type, size_t& size, void* data) {
    return session.find<PFN_vkGetShaderInfoAMD>("vkGetShaderInfoAMD")(session.device, pipeline,
                                                                      VK_SHADER_STAGE_COMPUTE_BIT, type, &size, data);
  };
  std::vector<std::string> wholes;
  for (const auto type :
       {VK_SHADER_INFO_TYPE_STATISTICS_AMD, VK_SHADER_INFO_TYPE_BINARY_AMD, VK_SHADER_INFO_TYPE_DISASSEMBLY_AMD}) {
    size_t size = 0;
    EXPECT_EQ(get(type, size, nullptr), VK_SUCCESS);
    std::string& whole = wholes.emplace_back(size, '?');
    EXPECT_EQ(get(type, size, whole.data()), VK_SUCCESS);
    std::string part(12, '?');
    EXPECT_EQ(get(type, size = 8, part.data()), VK_INCOMPLETE);
    EXPECT_EQ(size, 8U);
    EXPECT_EQ(part.substr(0, 7), whole.substr(0, 7));
    EXPECT_EQ(part.substr(8), "????");
  }
  VkShaderStatisticsInfoAMD statistics{};
  ASSERT_EQ(wholes[0].size(), sizeof statistics);
  std::memcpy(&statistics, wholes[0].data(), sizeof statistics);
  EXPECT_EQ(statistics.computeWorkGroupSize[1], 3U);
  EXPECT_TRUE(wholes[1].ends_with(std::string("\0\0\x9f\xbf", 4)));  // llvm-mc's encoding of s_code_end.
  EXPECT_NE(wholes[2].find("buffer_store_dword"), std::string::npos);
}

TEST(Pipelines, OneVariableDumpsShaders) {
  Session session({.debug = "stats,asm", .validate = false});
  testing::internal::CaptureStderr();
  session.program(storing(1), session.buffer({0}));
  const std::string text = testing::internal::GetCapturedStderr();
  for (const char* part : {"Compute Shader 'main'", "s_endpgm", "Wave size: 64"})
    EXPECT_NE(text.find(part), std::string::npos) << text;
}

TEST(Pipelines, ACacheSurvivesSavingAndMergingAndDamageIsAMiss) {
  Session session;
  const TestBuffer output = session.buffer({0});
  const Words module = storing(11);
  VkPipelineCache first = makeCache(session);
  EXPECT_FALSE(session.program(module, output, {kCachedOnly, first}).pipeline);
  session.program(module, output, {.cache = first});
  size_t size = 0;
  check(vkGetPipelineCacheData(session.device, first, &size, nullptr));
  std::string data(size, '?');
  EXPECT_EQ(vkGetPipelineCacheData(session.device, first, &--size, data.data()), VK_INCOMPLETE);
  EXPECT_EQ(size, sizeof(VkPipelineCacheHeaderVersionOne));
  EXPECT_EQ(vkGetPipelineCacheData(session.device, first, &(size = data.size()), data.data()), VK_SUCCESS);

  VkPipelineCache loaded = makeCache(session, data), merged = makeCache(session);
  check(vkMergePipelineCaches(session.device, merged, 1, &loaded));
  VkPipelineCreationFeedback feedback{}, stageFeedback{};
  const VkPipelineCreationFeedbackCreateInfo wanted{VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO, nullptr,
                                                    &feedback, 1, &stageFeedback};
  const Program program = session.program(module, output, {.flags = kCachedOnly, .cache = merged, .chain = &wanted});
  ASSERT_TRUE(program.pipeline);
  EXPECT_TRUE(feedback.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT);
  session.dispatch(program);
  EXPECT_EQ(output.words[0], 11U);
  EXPECT_FALSE(session.pipeline(storing(12), program.layout, {kCachedOnly, merged}));

  // The device's identity, a key, an entry's size, and its data.
  for (const size_t place : {size_t{20}, size_t{33}, size_t{54}, data.size() - 9}) {
    std::string damaged = data;
    damaged[place] ^= 0x40;
    VkPipelineCache cache = makeCache(session, damaged);
    EXPECT_FALSE(session.pipeline(module, program.layout, {kCachedOnly, cache})) << place;
    session.pipeline(module, program.layout, {.cache = cache, .chain = &wanted});
    EXPECT_EQ(feedback.flags, VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT);
    EXPECT_TRUE(session.pipeline(module, program.layout, {kCachedOnly, cache})) << place;
  }
}

TEST(Pipelines, TheDiskCacheServesALaterInstanceUnlessItIsTurnedOff) {
  const harness::ScratchFolder home;
  const auto compiles = [&](const char* folder, VkPipelineCreateFlags flags) {
    Session session({.cacheHome = folder, .validate = false});
    return session.program(storing(5), session.buffer({0}), {flags}).pipeline != nullptr;
  };
  EXPECT_FALSE(compiles(home.path().c_str(), kCachedOnly));
  EXPECT_TRUE(compiles(home.path().c_str(), 0));
  EXPECT_TRUE(compiles(home.path().c_str(), kCachedOnly));
  EXPECT_FALSE(compiles(nullptr, kCachedOnly));
}

}  // namespace

}  // namespace wavecc::vulkan
