// What tools can learn of a compiled shader: VK_KHR_pipeline_executable_properties and VK_AMD_shader_info.
#include <algorithm>
#include <cstring>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/pipelines/compile.h"
#include "drivers/vulkan/pipelines/pipeline.h"

namespace wavecc::vulkan {
namespace {

constexpr const char* kExecutables = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;

// Copies as much as fits, or only gives the size if `to` is null.
VkResult giveBytes(const void* from, size_t bytes, size_t& size, void* to) {
  size = to ? std::min(size, bytes) : bytes;
  if (to) std::memcpy(to, from, size);
  return size < bytes ? VK_INCOMPLETE : VK_SUCCESS;
}

// Text that is cut short still ends in a zero.
VkResult giveText(const std::string& text, size_t& size, void* to) {
  const VkResult result = giveBytes(text.c_str(), text.size() + 1, size, to);
  if (to && size) static_cast<char*>(to)[size - 1] = 0;
  return result;
}

VkResult getProperties(VkDevice /*device*/, const VkPipelineInfoKHR& info, uint32_t& count,
                       VkPipelineExecutablePropertiesKHR* properties) {
  Enumeration list(count, properties);
  for (const Owned<Shader>& shader : Pipeline::from(info.pipeline)->shaders)
    if (VkPipelineExecutablePropertiesKHR* item = list.next()) {
      const runner::Executable& executable = shader->executable;
      item->stages = stagesOf(executable);
      item->subgroupSize = executable.waveSize;
      copyText(item->name, executable.name.c_str());
      copyText(item->description, ("Machine code for " + executable.chip).c_str());
    }
  return list.result();
}

const runner::Executable& executableOf(const VkPipelineExecutableInfoKHR& info) {
  return Pipeline::from(info.pipeline)->shaders.at(info.executableIndex)->executable;
}

VkResult getStatistics(VkDevice /*device*/, const VkPipelineExecutableInfoKHR& info, uint32_t& count,
                       VkPipelineExecutableStatisticKHR* statistics) {
  Enumeration list(count, statistics);
  for (const runner::Statistic& statistic : executableOf(info).statistics)
    if (VkPipelineExecutableStatisticKHR* item = list.next()) {
      copyText(item->name, statistic.name.c_str());
      copyText(item->description, statistic.description.c_str());
      item->format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
      item->value.u64 = statistic.value;
    }
  return list.result();
}

struct Representation {
  const char* name;
  const char* description;
  std::string runner::Executable::* text;
};

constexpr Representation kRepresentations[] = {
    {"IR", "The program as the back end receives it", &runner::Executable::ir},
    {"LLVM IR", "The program as LLVM's code generator receives it", &runner::Executable::llvmIr},
    {"Assembly", "The machine code, as llvm-mc reads it", &runner::Executable::disassembly},
};

VkResult getRepresentations(VkDevice /*device*/, const VkPipelineExecutableInfoKHR& info, uint32_t& count,
                            VkPipelineExecutableInternalRepresentationKHR* representations) {
  const runner::Executable& executable = executableOf(info);
  Enumeration list(count, representations);
  bool whole = true;
  for (const Representation& row : kRepresentations) {
    if (row.text == &runner::Executable::llvmIr && executable.llvmIr.empty()) continue;
    if (VkPipelineExecutableInternalRepresentationKHR* item = list.next()) {
      copyText(item->name, row.name);
      copyText(item->description, row.description);
      item->isText = VK_TRUE;
      whole &= giveText(executable.*row.text, item->dataSize, item->pData) == VK_SUCCESS;
    }
  }
  return whole ? list.result() : VK_INCOMPLETE;
}

VkShaderStatisticsInfoAMD resourcesOf(const runner::Executable& executable, const target::Limits& limits) {
  const wavecc_registers& registers = executable.registers;
  return {
      .shaderStageMask = stagesOf(executable),
      .resourceUsage = {.numUsedVgprs = registers.vgprs,
                        .numUsedSgprs = registers.sgprs,
                        .ldsSizePerLocalWorkGroup = limits.ldsPerWorkgroup,
                        .ldsUsageSizeInBytes = registers.lds_bytes,
                        .scratchMemUsageInBytes = registers.scratch_bytes_per_wave},
      .numPhysicalVgprs = limits.wave64VgprsPerSimd * (64 / executable.waveSize),
      .numPhysicalSgprs = uint32_t{limits.sgprs} * limits.wavesPerSimd,
      .numAvailableVgprs = limits.vgprs,
      .numAvailableSgprs = limits.sgprs,
      .computeWorkGroupSize = {executable.workgroupSize[0], executable.workgroupSize[1], executable.workgroupSize[2]}};
}

VkResult getShaderInfo(const Device& device, const Pipeline& pipeline, VkShaderStageFlagBits stage,
                       VkShaderInfoTypeAMD type, size_t& size, void* data) {
  const auto shader =
      std::ranges::find_if(pipeline.shaders, [=](const auto& each) { return stagesOf(each->executable) & stage; });
  if (shader == pipeline.shaders.end()) return VK_ERROR_FEATURE_NOT_PRESENT;
  const runner::Executable& executable = (*shader)->executable;
  switch (type) {
    case VK_SHADER_INFO_TYPE_STATISTICS_AMD: {
      const VkShaderStatisticsInfoAMD resources = resourcesOf(executable, device.chip.limits);
      return giveBytes(&resources, sizeof resources, size, data);
    }
    case VK_SHADER_INFO_TYPE_BINARY_AMD:
      return giveBytes(executable.code.data(), 4 * executable.code.size(), size, data);
    case VK_SHADER_INFO_TYPE_DISASSEMBLY_AMD: return giveText(executable.disassembly, size, data);
    default: return VK_ERROR_FEATURE_NOT_PRESENT;
  }
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkGetPipelineExecutablePropertiesKHR, getProperties).in(kExecutables),
    WAVECC_ENTRY(vkGetPipelineExecutableStatisticsKHR, getStatistics).in(kExecutables),
    WAVECC_ENTRY(vkGetPipelineExecutableInternalRepresentationsKHR, getRepresentations).in(kExecutables),
    WAVECC_ENTRY(vkGetShaderInfoAMD, getShaderInfo).in(VK_AMD_SHADER_INFO_EXTENSION_NAME),
};

}  // namespace

EntryPoints shaderInfoEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
