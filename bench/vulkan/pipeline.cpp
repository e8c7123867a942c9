#include "pipeline.h"

#include <algorithm>
#include <ctime>
#include <string_view>
#include <vector>

#include "graphics_state.h"

namespace wavecc::bench {
namespace {

const std::string kWaveSize = "Wave size";

// Of the whole process, so that a driver cannot hide work on other threads.
uint64_t cpuNanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return uint64_t(now.tv_sec) * 1'000'000'000 + now.tv_nsec;
}

struct Job {
  VkDevice device;
  std::span<const Module> modules;
  std::span<const Interface> interfaces;
  GraphicsState graphics;
  VkPipelineLayout layout;
  uint32_t waveSize;
};

// It makes the shader modules too, so that no driver can do its work ahead of the clock.
class Pipeline {
 public:
  Pipeline(const Job& job, VkPipelineCreateFlags flags) : device_(job.device) {
    stages_.reserve(job.modules.size());
    for (const Module& words : job.modules) {
      const Interface& interface = job.interfaces[stages_.size()];
      const VkShaderModuleCreateInfo source{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = std::span(words).size_bytes(),
                                            .pCode = words.data()};
      stages_.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                         .stage = interface.stage,
                         .pName = interface.entryPoint.c_str()});
      require(vkCreateShaderModule(device_, &source, nullptr, &stages_.back().module), "creating a module");
    }
    handle_ = stages_[0].stage == VK_SHADER_STAGE_COMPUTE_BIT
                  ? createCompute(job, flags)
                  : job.graphics.create(device_, flags, job.layout, stages_);
  }
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() {
    vkDestroyPipeline(device_, handle_, nullptr);
    for (const VkPipelineShaderStageCreateInfo& stage : stages_) vkDestroyShaderModule(device_, stage.module, nullptr);
  }

  Statistics statistics() const {
    Statistics result;
    for (uint32_t index = 0; const VkPipelineExecutablePropertiesKHR& executable : executables()) {
      result[kWaveSize] = std::max<uint64_t>(result[kWaveSize], executable.subgroupSize);
      addStatistics(index++, result);
    }
    return result;
  }

  std::vector<Listing> listings() const {
    std::vector<Listing> result;
    for (uint32_t index = 0; const VkPipelineExecutablePropertiesKHR& executable : executables())
      result.push_back({executable.subgroupSize, assembly(index++)});
    return result;
  }

 private:
  std::vector<VkPipelineExecutablePropertiesKHR> executables() const {
    const auto getProperties = reinterpret_cast<PFN_vkGetPipelineExecutablePropertiesKHR>(
        vkGetDeviceProcAddr(device_, "vkGetPipelineExecutablePropertiesKHR"));
    const VkPipelineInfoKHR pipeline{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, handle_};
    uint32_t count = 0;
    require(getProperties(device_, &pipeline, &count, nullptr), "counting executables");
    std::vector<VkPipelineExecutablePropertiesKHR> list(count, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR});
    require(getProperties(device_, &pipeline, &count, list.data()), "listing executables");
    return list;
  }

  std::string assembly(uint32_t index) const {
    const auto getTexts = reinterpret_cast<PFN_vkGetPipelineExecutableInternalRepresentationsKHR>(
        vkGetDeviceProcAddr(device_, "vkGetPipelineExecutableInternalRepresentationsKHR"));
    const VkPipelineExecutableInfoKHR executable{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, handle_,
                                                 index};
    uint32_t count = 0;
    require(getTexts(device_, &executable, &count, nullptr), "counting listings");
    std::vector<VkPipelineExecutableInternalRepresentationKHR> list(
        count, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR});
    require(getTexts(device_, &executable, &count, list.data()), "measuring listings");
    std::string text;
    for (VkPipelineExecutableInternalRepresentationKHR& each : list) {
      if (std::string_view(each.name) != "Assembly") continue;
      text.resize(each.dataSize);
      each.pData = text.data();
    }
    require(getTexts(device_, &executable, &count, list.data()), "reading listings");
    return text.substr(0, text.find('\0'));
  }

  VkPipeline createCompute(const Job& job, VkPipelineCreateFlags flags) const {
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo wave{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = job.waveSize};
    VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                     .flags = flags,
                                     .stage = stages_[0],
                                     .layout = job.layout};
    info.stage.pNext = &wave;
    VkPipeline pipeline = nullptr;
    require(vkCreateComputePipelines(device_, nullptr, 1, &info, nullptr, &pipeline), "creating the pipeline");
    return pipeline;
  }

  void addStatistics(uint32_t index, Statistics& sums) const {
    const auto getStatistics = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
        vkGetDeviceProcAddr(device_, "vkGetPipelineExecutableStatisticsKHR"));
    const VkPipelineExecutableInfoKHR executable{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, handle_,
                                                 index};
    uint32_t count = 0;
    require(getStatistics(device_, &executable, &count, nullptr), "counting statistics");
    std::vector<VkPipelineExecutableStatisticKHR> list(count, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
    require(getStatistics(device_, &executable, &count, list.data()), "reading statistics");
    for (const VkPipelineExecutableStatisticKHR& each : list) {
      const bool adds = each.format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR && each.name != kWaveSize;
      if (adds) sums[each.name] += each.value.u64;
    }
  }

  VkDevice device_;
  std::vector<VkPipelineShaderStageCreateInfo> stages_;
  VkPipeline handle_ = nullptr;
};

std::vector<Interface> interfacesOf(std::span<const Module> modules) {
  std::vector<Interface> interfaces;
  for (const Module& module : modules) interfaces.push_back(readInterface(module));
  return interfaces;
}

Job makeJob(VkDevice device, std::span<const Module> modules, std::span<const Interface> interfaces,
            uint32_t waveSize) {
  Interface all;
  for (const Interface& interface : interfaces) all.addResourcesOf(interface);
  return {device, modules, interfaces, GraphicsState(interfaces), createLayout(device, all).pipeline, waveSize};
}

// Capturing costs time, so this compile only warms up and reports.
Measurement capture(const Job& job, bool lists) {
  const Pipeline pipeline(job, VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                                   (lists ? VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR : 0));
  return {pipeline.statistics(), lists ? pipeline.listings() : std::vector<Listing>()};
}

}  // namespace

Measurement measurePipeline(VkDevice device, std::span<const Module> modules, uint32_t waveSize, uint32_t repeat,
                            bool lists) {
  const std::vector<Interface> interfaces = interfacesOf(modules);
  const Job job = makeJob(device, modules, interfaces, waveSize);
  Measurement measurement = capture(job, lists);

  uint64_t least = UINT64_MAX;
  for (uint32_t run = 0; run < repeat; ++run) {
    const uint64_t start = cpuNanoseconds();
    const Pipeline pipeline(job, 0);
    least = std::min(least, cpuNanoseconds() - start);
  }
  measurement.statistics["Microseconds"] = repeat == 0 ? 0 : (least + 500) / 1000;
  return measurement;
}

}  // namespace wavecc::bench
