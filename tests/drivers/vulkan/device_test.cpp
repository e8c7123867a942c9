// The instance and the device: what they report, and what they refuse.
#include "harness/chips.h"
#include "harness/vulkan_session.h"

namespace wavecc::vulkan {
namespace {

TEST(Device, TheValidationLayerIsListening) {
  Session session;
  session.make(vkCreateBuffer, vkDestroyBuffer, {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO});  // Of no size.
  EXPECT_FALSE(session.objections.empty());
  session.objections.clear();
}

TEST(Device, TheEnvironmentChoosesTheGpuAndTheWaveSize) {
  const Words module = compute(
      "layout(local_size_x = 128) in; void main() { result[0] = subgroupBallotBitCount(subgroupBallot(true)); }");
  for (const auto& [gpu, wave] : harness::modes()) {
    Session session({.gpu = gpu.c_str(), .wave = wave == 32 ? "32" : "64"});
    VkPhysicalDeviceSubgroupProperties subgroup{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroup};
    vkGetPhysicalDeviceProperties2(session.physical, &properties);
    EXPECT_NE(std::string(properties.properties.deviceName).find(gpu), std::string::npos);
    EXPECT_EQ(subgroup.subgroupSize, wave);

    const TestBuffer output = session.buffer({0});
    session.dispatch(session.program(module, output));
    EXPECT_EQ(output.words[0], wave);
    if (!target::findChip(gpu)->has(target::Feature::Wave32)) continue;
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo other{
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, 96 - wave};
    session.dispatch(session.program(module, output, {.stageChain = &other}));
    EXPECT_EQ(output.words[0], 96 - wave);
  }
}

TEST(Device, ABadVariableIsExplained) {
  // The validation layer leaks when an instance cannot be made.
  const std::pair<SessionOptions, const char*> rows[] = {
      {{.gpu = "voodoo", .validate = false}, "WAVECC_GPU is 'voodoo'"},
      {{.wave = "16", .validate = false}, "WAVECC_WAVE is '16'"},
      {{.debug = "asm,loud", .validate = false}, "WAVECC_DEBUG is 'asm,loud'"}};
  for (const auto& row : rows) {
    testing::internal::CaptureStderr();
    EXPECT_LT(resultOf([&] { const Session session(row.first); }), 0);
    EXPECT_NE(testing::internal::GetCapturedStderr().find(row.second), std::string::npos) << row.second;
  }
}

TEST(Device, AFeatureThatIsNotReportedIsRefused) {
  const Session session({.validate = false});
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const VkPhysicalDeviceFeatures sparse{.sparseBinding = VK_TRUE};
  const VkPhysicalDeviceProtectedMemoryFeatures secret{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROTECTED_MEMORY_FEATURES,
                                                       nullptr, VK_TRUE};
  for (VkDeviceCreateInfo info :
       {VkDeviceCreateInfo{.pEnabledFeatures = &sparse}, VkDeviceCreateInfo{.pNext = &secret}}) {
    info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    VkDevice device = nullptr;
    EXPECT_EQ(vkCreateDevice(session.physical, &info, nullptr, &device), VK_ERROR_FEATURE_NOT_PRESENT);
  }
}

TEST(Device, OnlyEnabledExtensionsHaveCommands) {
  const Session session({.validate = false});
  EXPECT_TRUE(session.find<PFN_vkVoidFunction>("vkGetShaderInfoAMD"));
  EXPECT_TRUE(session.find<PFN_vkVoidFunction>("vkWaitSemaphores"));
  EXPECT_FALSE(session.find<PFN_vkVoidFunction>("vkWaitSemaphoresKHR"));
}

TEST(Device, AnAbsentCommandIsRefusedWithAMessage) {
  Session session({.validate = false});
  EXPECT_EQ(vkQueueBindSparse(session.queue, 0, nullptr, nullptr), VK_ERROR_FEATURE_NOT_PRESENT);
  ASSERT_EQ(session.messages.size(), 1U);
  EXPECT_TRUE(session.messages[0].starts_with("unsupported: "));
}

TEST(Device, AModuleThatCannotBeCompiledIsReportedToBothDebugExtensions) {
  Session session({.validate = false});
  std::string heard;
  const auto listen = [](VkDebugReportFlagsEXT, VkDebugReportObjectTypeEXT, uint64_t, size_t, int32_t, const char*,
                         const char* text, void* user) -> VkBool32 {
    *static_cast<std::string*>(user) += text;
    return VK_FALSE;
  };
  const VkDebugReportCallbackCreateInfoEXT info{VK_STRUCTURE_TYPE_DEBUG_REPORT_CALLBACK_CREATE_INFO_EXT, nullptr,
                                                VK_DEBUG_REPORT_ERROR_BIT_EXT, listen, &heard};
  VkDebugReportCallbackEXT callback = nullptr;
  check(reinterpret_cast<PFN_vkCreateDebugReportCallbackEXT>(vkGetInstanceProcAddr(
      session.instance, "vkCreateDebugReportCallbackEXT"))(session.instance, &info, nullptr, &callback));

  const Words module = compute("void main() { result[0] = 1; }");
  EXPECT_EQ(resultOf([&] { session.pipeline(module, session.pipelineLayout({})); }), VK_ERROR_UNKNOWN);
  EXPECT_NE(heard.find("binding 0:0, which the layout lacks"), std::string::npos) << heard;
  EXPECT_EQ(session.messages, std::vector{"compiler: " + heard});
  reinterpret_cast<PFN_vkDestroyDebugReportCallbackEXT>(
      vkGetInstanceProcAddr(session.instance, "vkDestroyDebugReportCallbackEXT"))(session.instance, callback, nullptr);
}

TEST(Device, PrivateDataBelongsToOneSlotAndOneObject) {
  Session session;
  const auto slot = [&] {
    return session.make(vkCreatePrivateDataSlot, vkDestroyPrivateDataSlot,
                        {VK_STRUCTURE_TYPE_PRIVATE_DATA_SLOT_CREATE_INFO});
  };
  const auto object = [&] { return reinterpret_cast<uint64_t>(session.buffer({0}).handle); };
  const VkPrivateDataSlot slots[] = {slot(), slot()};
  const uint64_t objects[] = {object(), object()};
  for (const uint64_t value : {5, 7})
    check(vkSetPrivateData(session.device, VK_OBJECT_TYPE_BUFFER, objects[0], slots[1], value));
  for (unsigned i = 0; i < 4; ++i) {
    uint64_t value = 99;
    vkGetPrivateData(session.device, VK_OBJECT_TYPE_BUFFER, objects[i / 2], slots[i % 2], &value);
    EXPECT_EQ(value, i == 1 ? 7U : 0U);
  }
}

}  // namespace

}  // namespace wavecc::vulkan
