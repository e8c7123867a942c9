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
#include "wavecc/traps.h"

namespace wavecc::vulkan {
namespace {

constexpr size_t kMostStages = 5;

// It points into itself.
struct Stage {
  Stage(const HostMemory& host, const Device& device, const VkPipelineShaderStageCreateInfo& info,
        VkPipelineCreateFlags flags);

  const ShaderModule& source;
  const VkShaderStageFlagBits kind;
  HostVector<wavecc_specialisation> values;
  HostVector<const wavecc_specialisation*> pointers;
  wavecc_module module;
  wavecc_stage stage;
};

// What the compiler's callbacks work on.
struct Job {
  Device& device;
  PipelineCache* cache;
  std::array<std::optional<Stage>, kMostStages> stages;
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
  const ShaderModule* module = nullptr;
  for (const std::optional<Stage>& each : job.stages)
    if (each && (&each->stage == diagnostic.location->stage || !job.stages[1])) module = &each->source;
  report(job.device.physical.instance,
         {diagnostic.level == WAVECC_LEVEL_ERROR ? Severity::Error : Severity::Performance, "compiler", text.c_str(),
          module ? VK_OBJECT_TYPE_SHADER_MODULE : VK_OBJECT_TYPE_UNKNOWN, module});
}

void takeExecutable(Job& job, const wavecc_executable& executable) {
  job.compiled.executables.push_back(runner::Executable::copyOf(executable));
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

uint32_t waveSizeFor(const Device& device, const VkPipelineShaderStageCreateInfo& stage) {
  const auto* required = findInChain<const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      stage.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  return required ? required->requiredSubgroupSize : device.physical.waveSize;
}

bool usesLlvm(const Device& device, VkShaderStageFlagBits stage) {
  const wavecc_stage_kind kind =
      stage == VK_SHADER_STAGE_COMPUTE_BIT ? uint32_t{WAVECC_KIND_COMPUTE} : stage * uint32_t{WAVECC_KIND_VERTEX};
  return device.physical.instance.settings.llvmStages & kind;
}

Stage::Stage(const HostMemory& host, const Device& device, const VkPipelineShaderStageCreateInfo& info,
             VkPipelineCreateFlags flags)
    : source(*ShaderModule::from(info.module)), kind(info.stage), values(host), pointers(host) {
  if (const VkSpecializationInfo* given = info.pSpecializationInfo)
    for (const VkSpecializationMapEntry& entry : std::span(given->pMapEntries, given->mapEntryCount)) {
      uint64_t bits = 0;
      std::memcpy(&bits, static_cast<const std::byte*>(given->pData) + entry.offset, std::min(entry.size, sizeof bits));
      values.push_back({sizeof(wavecc_specialisation), entry.constantID, bits});
    }
  for (const wavecc_specialisation& value : values) pointers.push_back(&value);
  module = {.size = sizeof module, .data = source.words.data(), .bytes = 4 * source.words.size()};
  stage = {
      .size = sizeof stage,
      .flags = flagIf(flags & VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT, WAVECC_STAGE_NO_OPTIMISATION) |
               flagIf(usesLlvm(device, info.stage), WAVECC_STAGE_LLVM) |
               flagIf(device.robustBuffers, WAVECC_STAGE_ROBUST_BUFFERS) |
               (info.stage & VK_SHADER_STAGE_ALL_GRAPHICS) * WAVECC_STAGE_VERTEX,  // Both list the stages in one order.
      .module = &module,
      .entry_point = info.pName,
      .specialisations = pointers.data(),
      .specialisation_count = uint32_t(pointers.size()),
      .wave_size = waveSizeFor(device, info)};
  if (device.physical.instance.settings.debug.has(Debug::Spill)) {
    stage.sgpr_limit = WAVECC_FEWEST_SGPRS;
    stage.vgpr_limit = WAVECC_FEWEST_VGPRS;
  }
}

// Each output costs time, so only those that someone could ask for are made.
uint32_t outputsFor(const Device& device, VkPipelineCreateFlags flags) {
  const Instance& instance = device.physical.instance;
  const EnumSet<Debug> debug = instance.settings.debug;
  const bool texts = flags & VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
  return flagIf((flags & VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR) || debug.has(Debug::Statistics),
                WAVECC_OUTPUT_STATISTICS) |
         flagIf(wantsMessages(instance), WAVECC_OUTPUT_SOURCE_MAP) |
         flagIf(texts || debug.has(Debug::Ir), WAVECC_OUTPUT_IR | WAVECC_OUTPUT_LLVM_IR) |
         flagIf(texts || debug.has(Debug::Assembly) || device.extensions.has(VK_AMD_SHADER_INFO_EXTENSION_NAME),
                WAVECC_OUTPUT_DISASSEMBLY);
}

// In one write, so that those of several threads do not mix.
void dump(const Job& job, const runner::Executable& executable, EnumSet<Debug> debug) {
  if (!debug.hasAny({Debug::Statistics, Debug::Ir, Debug::Assembly})) return;
  std::string text = "wavecc: " + executable.name;
  for (const std::optional<Stage>& each : job.stages) {
    if (!each || !(each->kind & stagesOf(executable))) continue;
    text += std::string(" '") + each->stage.entry_point + "'";
    if (!each->source.debugName.empty()) text += std::string(" of ") + each->source.debugName.data();
  }
  text += "\n";
  if (debug.has(Debug::Ir)) text += executable.ir + executable.llvmIr;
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

void finish(const Job& job, wavecc_status status) {
  const VkResult result = job.result == VK_SUCCESS ? resultOf(status) : job.result;
  if (result != VK_SUCCESS) throw Failure{result};
  for (const runner::Executable& executable : job.compiled.executables)
    dump(job, executable, job.device.physical.instance.settings.debug);
}

}  // namespace

VkShaderStageFlags stagesOf(const runner::Executable& executable) {
  if (!executable.graphics) return VK_SHADER_STAGE_COMPUTE_BIT;
  return executable.stages / WAVECC_KIND_VERTEX;  // Both list the stages in one order.
}

Compiled compile(const HostMemory& host, Device& device, PipelineCache* cache, const CompileRequest& request) {
  const EnumSet<Debug> debug = device.physical.instance.settings.debug;
  const HostMemory temporary = host.child(nullptr, VK_SYSTEM_ALLOCATION_SCOPE_COMMAND);
  Job job{device, cache};
  std::array<const wavecc_stage*, kMostStages> stages;
  uint32_t count = 0;
  for (const VkPipelineShaderStageCreateInfo& info : request.stages) {
    if (request.dropsFragmentStage && info.stage == VK_SHADER_STAGE_FRAGMENT_BIT) continue;
    stages.at(count) = &job.stages.at(count).emplace(temporary, device, info, request.flags).stage;
    ++count;
  }
  const HostVector<const wavecc_binding*>& bindings = PipelineLayout::from(request.layout)->pointers;
  const wavecc_layout layout{sizeof layout, uint32_t(bindings.size()), bindings.data()};
  const std::string chip(device.chip.name);
  const wavecc_pipeline pipeline{
      .size = sizeof pipeline,
      .flags =
          flagIf(debug.has(Debug::Validate), WAVECC_PIPELINE_VALIDATE) |
          flagIf(debug.has(Debug::Traps), WAVECC_PIPELINE_TRAPS) |
          flagIf(request.flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT, WAVECC_PIPELINE_CACHED_ONLY),
      .chip = chip.c_str(),
      .stages = stages.data(),
      .stage_count = count,
      .outputs = outputsFor(device, request.flags),
      .layout = &layout,
      .address_window = Gpu::kAddressWindow,
      .graphics = request.graphics};
  const wavecc_callbacks callbacks = callbacksFor(job);
  finish(job, wavecc_compile(device.compiler.get(), &pipeline, &callbacks));
  return std::move(job.compiled);
}

runner::Executable compilePart(Device& device, std::string_view key, const wavecc_graphics_state& state) {
  Job job{device, nullptr};
  const wavecc_part part{sizeof part, outputsFor(device, 0), key.data(), key.size(), &state};
  const wavecc_callbacks callbacks = callbacksFor(job);
  finish(job, wavecc_compile_part(device.compiler.get(), &part, &callbacks));
  return std::move(job.compiled.executables.at(0));
}

runner::Executable buildTrapHandler(Device& device) {
  Job job{device, nullptr};
  const wavecc_callbacks callbacks = callbacksFor(job);
  finish(job, wavecc_build_trap_handler(device.compiler.get(), std::string(device.chip.name).c_str(), &callbacks));
  return std::move(job.compiled.executables.at(0));
}

}  // namespace wavecc::vulkan
