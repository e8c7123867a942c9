#include "drivers/vulkan/pipelines/compile.h"

#include <cstdio>
#include <cstring>

#include "drivers/vulkan/api/entry_point.h"
#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/descriptors/layout.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/device/messages.h"
#include "drivers/vulkan/pipelines/cache.h"
#include "drivers/vulkan/pipelines/pipeline.h"

namespace wavecc::vulkan {
namespace {

// What the compiler's callbacks work on.
struct Job {
  Device& device;
  PipelineCache* cache;
  const ShaderModule& module;
  Compiled compiled;
  VkResult result = VK_SUCCESS;
};

// No exception may pass through the compiler.
template <auto kHandler, typename Result, typename Record>
Result guarded(void* user, Record* record) {
  Job& job = *static_cast<Job*>(user);
  try {
    kHandler(job, *record);
    return Result(WAVECC_OK);
  } catch (...) {
    job.result = resultOfException();
    return Result(WAVECC_CANCELLED);
  }
}

void takeDiagnostic(Job& job, const wavecc_diagnostic& diagnostic) {
  const std::string place = runner::Location::copyOf(*diagnostic.location).text();
  const std::string text = place + (place.empty() ? "" : ": ") + diagnostic.message;
  report(job.device.physical.instance,
         {diagnostic.level == WAVECC_LEVEL_ERROR ? Severity::Error : Severity::Performance, "compiler", text.c_str(),
          VK_OBJECT_TYPE_SHADER_MODULE, &job.module});
}

void takeExecutable(Job& job, const wavecc_executable& executable) {
  job.compiled.executable = runner::Executable::copyOf(executable);
}

void lookUp(Job& job, wavecc_cache_entry& entry) { job.compiled.cacheHit = job.cache->lookUp(entry); }

void store(Job& job, const wavecc_cache_entry& entry) {
  job.compiled.cacheHit = false;  // What lookUp gave may have been damaged.
  job.cache->store(entry);
}

wavecc_callbacks callbacksFor(Job& job) {
  wavecc_callbacks callbacks{.size = sizeof callbacks,
                             .user = &job,
                             .diagnostic = guarded<takeDiagnostic>,
                             .executable = guarded<takeExecutable>};
  if (job.cache) {
    callbacks.lookup = guarded<lookUp>;
    callbacks.store = guarded<store>;
  }
  return callbacks;
}

struct Specialisations {
  Specialisations(const HostMemory& host, const VkSpecializationInfo* info) : values(host), pointers(host) {
    if (!info) return;
    for (const VkSpecializationMapEntry& entry : std::span(info->pMapEntries, info->mapEntryCount)) {
      uint64_t bits = 0;
      std::memcpy(&bits, static_cast<const std::byte*>(info->pData) + entry.offset, std::min(entry.size, sizeof bits));
      values.push_back({sizeof(wavecc_specialisation), entry.constantID, bits});
    }
    for (const wavecc_specialisation& value : values) pointers.push_back(&value);
  }

  HostVector<wavecc_specialisation> values;
  HostVector<const wavecc_specialisation*> pointers;
};

constexpr uint32_t flagIf(bool condition, uint32_t flag) { return condition ? flag : 0; }

// Each output costs time, so only those that someone could ask for are made.
uint32_t outputsFor(const Device& device, VkPipelineCreateFlags flags) {
  const Instance& instance = device.physical.instance;
  const EnumSet<Debug> debug = instance.settings.debug;
  const bool texts = flags & VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
  return flagIf((flags & VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR) || debug.has(Debug::Statistics),
                WAVECC_OUTPUT_STATISTICS) |
         flagIf(wantsMessages(instance), WAVECC_OUTPUT_SOURCE_MAP) |
         flagIf(texts || debug.has(Debug::Ir), WAVECC_OUTPUT_IR) |
         flagIf(texts || debug.has(Debug::Assembly) || device.extensions.has(VK_AMD_SHADER_INFO_EXTENSION_NAME),
                WAVECC_OUTPUT_DISASSEMBLY);
}

uint32_t waveSizeFor(const Device& device, const VkPipelineShaderStageCreateInfo& stage) {
  const auto* required = findInChain<const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      stage.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  return required ? required->requiredSubgroupSize : device.physical.waveSize;
}

// In one write, so that those of several threads do not mix.
void dump(const Job& job, const char* entryPoint, EnumSet<Debug> debug) {
  if (!debug.hasAny({Debug::Statistics, Debug::Ir, Debug::Assembly})) return;
  const runner::Executable& executable = job.compiled.executable;
  std::string text = "wavecc: " + executable.name + " '" + entryPoint + "'";
  if (!job.module.debugName.empty()) text += std::string(" of ") + job.module.debugName.data();
  text += "\n";
  if (debug.has(Debug::Ir)) text += executable.ir;
  if (debug.has(Debug::Assembly)) text += executable.disassembly;
  if (debug.has(Debug::Statistics))
    for (const runner::Statistic& each : executable.statistics)
      text += each.name + ": " + std::to_string(each.value) + "\n";
  std::fputs(text.c_str(), stderr);
}

VkResult resultOf(wavecc_status status) {
  switch (status) {
    case WAVECC_OK: return VK_SUCCESS;
    case WAVECC_OUT_OF_MEMORY: return VK_ERROR_OUT_OF_HOST_MEMORY;
    case WAVECC_NOT_CACHED: return VK_PIPELINE_COMPILE_REQUIRED;
    default: return VK_ERROR_UNKNOWN;
  }
}

}  // namespace

Compiled compile(const HostMemory& host, Device& device, PipelineCache* cache,
                 const VkComputePipelineCreateInfo& info) {
  const EnumSet<Debug> debug = device.physical.instance.settings.debug;
  Job job{device, cache, *ShaderModule::from(info.stage.module)};
  const HostMemory temporary = host.child(nullptr, VK_SYSTEM_ALLOCATION_SCOPE_COMMAND);
  const Specialisations specialisations(temporary, info.stage.pSpecializationInfo);
  const wavecc_module module{
      .size = sizeof module, .data = job.module.words.data(), .bytes = 4 * job.module.words.size()};
  const wavecc_stage stage{
      .size = sizeof stage,
      .flags = flagIf(info.flags & VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT, WAVECC_STAGE_NO_OPTIMISATION) |
               flagIf(device.robustBuffers, WAVECC_STAGE_ROBUST_BUFFERS),
      .module = &module,
      .entry_point = info.stage.pName,
      .specialisations = specialisations.pointers.data(),
      .specialisation_count = uint32_t(specialisations.pointers.size()),
      .wave_size = waveSizeFor(device, info.stage)};
  const wavecc_stage* const stages[] = {&stage};
  const HostVector<const wavecc_binding*>& bindings = PipelineLayout::from(info.layout)->pointers;
  const wavecc_layout layout{sizeof layout, uint32_t(bindings.size()), bindings.data()};
  const std::string chip(device.chip.name);
  const wavecc_pipeline pipeline{.size = sizeof pipeline,
                                 .flags = flagIf(debug.has(Debug::Validate), WAVECC_PIPELINE_VALIDATE) |
                                          flagIf(info.flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT,
                                                 WAVECC_PIPELINE_CACHED_ONLY),
                                 .chip = chip.c_str(),
                                 .stages = stages,
                                 .stage_count = 1,
                                 .outputs = outputsFor(device, info.flags),
                                 .layout = &layout,
                                 .address_window = Gpu::kAddressWindow};
  const wavecc_callbacks callbacks = callbacksFor(job);
  const wavecc_status status = wavecc_compile(device.compiler.get(), &pipeline, &callbacks);
  if (job.result == VK_SUCCESS) job.result = resultOf(status);
  if (job.result != VK_SUCCESS) throw Failure{job.result};
  dump(job, info.stage.pName, debug);
  return std::move(job.compiled);
}

}  // namespace wavecc::vulkan
