#include "drivers/vulkan/pipelines/pipeline.h"

#include <chrono>
#include <cstring>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/device/messages.h"
#include "drivers/vulkan/graphics/compiler_state.h"
#include "drivers/vulkan/pipelines/cache.h"
#include "drivers/vulkan/pipelines/compile.h"
#include "drivers/vulkan/pipelines/traps.h"
#include "runner/launch.h"

namespace wavecc::vulkan {
namespace {

void giveFeedback(const void* chain, const VkPipelineCreationFeedback& feedback) {
  const auto* wanted = findInChain<const VkPipelineCreationFeedbackCreateInfo>(
      chain, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
  if (!wanted) return;
  *wanted->pPipelineCreationFeedback = feedback;
  std::fill_n(wanted->pPipelineStageCreationFeedbacks, wanted->pipelineStageCreationFeedbackCount, feedback);
}

Compiled compileFor(Pipeline& pipeline, Device& device, PipelineCache* cache, const VkComputePipelineCreateInfo& info) {
  return compile(pipeline.host, device, cache, {info.flags, {&info.stage, 1}, info.layout});
}

Compiled compileFor(Pipeline& pipeline, Device& device, PipelineCache* cache,
                    const VkGraphicsPipelineCreateInfo& info) {
  const PipelineState& state = pipeline.graphics.emplace(info);
  const CompilerState given(CompilerState::For::Pipeline, state, state.values, device.physical.instance.settings.debug);
  return compile(pipeline.host, device, cache,
                 {info.flags, {info.pStages, info.stageCount}, info.layout, given.get(), !state.rasterises});
}

template <typename Info>
VkPipeline createPipeline(const HostMemory& host, Device& device, PipelineCache* cache, const Info& info) {
  giveFeedback(info.pNext, {});
  const auto start = std::chrono::steady_clock::now();
  Owned<Pipeline> pipeline = create<Pipeline>(host);
  Compiled compiled = compileFor(*pipeline, device, cache, info);
  for (runner::Executable& executable : compiled.executables)
    pipeline->shaders.push_back(create<Shader>(host, device, std::move(executable)));
  const std::chrono::nanoseconds duration = std::chrono::steady_clock::now() - start;
  VkPipelineCreationFeedback feedback{VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT, uint64_t(duration.count())};
  if (compiled.cacheHit) feedback.flags |= VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
  giveFeedback(info.pNext, feedback);
  return pipeline.release()->handle();
}

template <typename Info>
VkResult createPipelines(Device& device, PipelineCache* cache, uint32_t count, const Info* infos,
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
    WAVECC_ENTRY(vkCreateComputePipelines, createPipelines<VkComputePipelineCreateInfo>),
    WAVECC_ENTRY(vkCreateGraphicsPipelines, createPipelines<VkGraphicsPipelineCreateInfo>),
    WAVECC_ENTRY(vkDestroyPipeline, destroyObject<Pipeline>),
};

}  // namespace

Shader::Shader(const HostMemory& memory, Device& device, runner::Executable compiled)
    : host(memory), executable(std::move(compiled)), code(*device.code, 4 * executable.code.size()) {
  std::memcpy(code.bytes.data(), executable.code.data(), 4 * executable.code.size());
}

void loseDevice(Device& device, const Pipeline& pipeline, const emulator::Fault& fault, const Shader* shader) {
  checkForTrap(device, pipeline);
  const runner::Location source = shader ? shader->executable.locate(fault.offset) : runner::Location();
  const std::string text = runner::Outcome{.fault = fault, .location = source}.message();
  report(device.physical.instance, {Severity::Error, "emulator", text.c_str(), VK_OBJECT_TYPE_PIPELINE, &pipeline});
  throw Failure{VK_ERROR_DEVICE_LOST};
}

EntryPoints pipelineEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
