#include "drivers/vulkan/pipelines/pipeline.h"

#include <chrono>
#include <cstring>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/pipelines/cache.h"
#include "drivers/vulkan/pipelines/compile.h"

namespace wavecc::vulkan {
namespace {

void giveFeedback(const VkComputePipelineCreateInfo& info, const VkPipelineCreationFeedback& feedback) {
  const auto* wanted = findInChain<const VkPipelineCreationFeedbackCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
  if (!wanted) return;
  *wanted->pPipelineCreationFeedback = feedback;
  std::fill_n(wanted->pPipelineStageCreationFeedbacks, wanted->pipelineStageCreationFeedbackCount, feedback);
}

VkPipeline createPipeline(const HostMemory& host, Device& device, PipelineCache* cache,
                          const VkComputePipelineCreateInfo& info) {
  giveFeedback(info, {});
  const auto start = std::chrono::steady_clock::now();
  Compiled compiled = compile(host, device, cache, info);
  Owned<Pipeline> pipeline = create<Pipeline>(host, device, std::move(compiled.executable));
  const std::chrono::nanoseconds duration = std::chrono::steady_clock::now() - start;
  VkPipelineCreationFeedback feedback{VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT, uint64_t(duration.count())};
  if (compiled.cacheHit) feedback.flags |= VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
  giveFeedback(info, feedback);
  return pipeline.release()->handle();
}

VkResult createPipelines(Device& device, PipelineCache* cache, uint32_t count, const VkComputePipelineCreateInfo* infos,
                         const VkAllocationCallbacks* callbacks, VkPipeline* pipelines) {
  std::fill_n(pipelines, count, VK_NULL_HANDLE);
  VkResult result = VK_SUCCESS;
  for (uint32_t i = 0; i < count; ++i) {
    try {
      pipelines[i] = createPipeline(device.host.child(callbacks), device, cache, infos[i]);
    } catch (...) {
      // An error outranks VK_PIPELINE_COMPILE_REQUIRED.
      if (result >= VK_SUCCESS) result = resultOfException();
      if (infos[i].flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT) break;
    }
  }
  return result;
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateShaderModule, createObject<ShaderModule, VkShaderModuleCreateInfo>),
    WAVECC_ENTRY(vkDestroyShaderModule, destroyObject<ShaderModule>),
    WAVECC_ENTRY(vkCreateComputePipelines, createPipelines),
    WAVECC_ENTRY(vkDestroyPipeline, destroyObject<Pipeline>),
};

}  // namespace

Pipeline::Pipeline(const HostMemory& memory, Device& device, runner::Executable compiled)
    : Object(memory), executable(std::move(compiled)), code(*device.code, 4 * executable.code.size()) {
  std::memcpy(code.bytes.data(), executable.code.data(), 4 * executable.code.size());
}

EntryPoints pipelineEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
