#include "pipeline.h"

#include <algorithm>
#include <ctime>
#include <vector>

#include "interface.h"

namespace wavecc::bench {
namespace {

// Of the whole process, so that a driver cannot hide work on other threads.
uint64_t cpuNanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return uint64_t(now.tv_sec) * 1'000'000'000 + now.tv_nsec;
}

struct Job {
  VkDevice device;
  std::span<const uint32_t> module;
  const char* entryPoint;
  VkPipelineLayout layout;
  uint32_t waveSize;
};

// It makes the shader module too, so that no driver can do its work ahead of the clock.
class Pipeline {
 public:
  Pipeline(const Job& job, VkPipelineCreateFlags flags) : device_(job.device) {
    const VkShaderModuleCreateInfo source{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = job.module.size_bytes(),
                                          .pCode = job.module.data()};
    require(vkCreateShaderModule(device_, &source, nullptr, &module_), "creating the module");
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo wave{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = job.waveSize};
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .flags = flags,
                                           .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     .pNext = &wave,
                                                     .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                     .module = module_,
                                                     .pName = job.entryPoint},
                                           .layout = job.layout};
    require(vkCreateComputePipelines(device_, nullptr, 1, &info, nullptr, &handle_), "creating the pipeline");
  }
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() {
    vkDestroyPipeline(device_, handle_, nullptr);
    vkDestroyShaderModule(device_, module_, nullptr);
  }

  Statistics statistics() const {
    const auto getProperties = reinterpret_cast<PFN_vkGetPipelineExecutablePropertiesKHR>(
        vkGetDeviceProcAddr(device_, "vkGetPipelineExecutablePropertiesKHR"));
    const auto getStatistics = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
        vkGetDeviceProcAddr(device_, "vkGetPipelineExecutableStatisticsKHR"));

    const VkPipelineInfoKHR pipeline{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, handle_};
    VkPipelineExecutablePropertiesKHR properties{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
    uint32_t count = 1;
    require(getProperties(device_, &pipeline, &count, &properties), "listing executables");

    const VkPipelineExecutableInfoKHR executable{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, handle_, 0};
    require(getStatistics(device_, &executable, &count, nullptr), "counting statistics");
    std::vector<VkPipelineExecutableStatisticKHR> list(count, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
    require(getStatistics(device_, &executable, &count, list.data()), "reading statistics");

    Statistics result = {{"Wave size", properties.subgroupSize}};
    for (const VkPipelineExecutableStatisticKHR& each : list) {
      if (each.format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR) result[each.name] = each.value.u64;
    }
    return result;
  }

 private:
  VkDevice device_;
  VkShaderModule module_ = nullptr;
  VkPipeline handle_ = nullptr;
};

}  // namespace

Statistics measurePipeline(VkDevice device, std::span<const uint32_t> module, uint32_t waveSize, uint32_t repeat) {
  const Interface interface = readInterface(module);
  const Job job{device, module, interface.entryPoint.c_str(), createLayout(device, interface).pipeline, waveSize};
  // Capturing costs time, so this compile only warms up and reports.
  Statistics statistics = Pipeline(job, VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR).statistics();

  uint64_t least = UINT64_MAX;
  for (uint32_t run = 0; run < repeat; ++run) {
    const uint64_t start = cpuNanoseconds();
    const Pipeline pipeline(job, 0);
    least = std::min(least, cpuNanoseconds() - start);
  }
  statistics["Microseconds"] = repeat == 0 ? 0 : least / 1000;
  return statistics;
}

}  // namespace wavecc::bench
