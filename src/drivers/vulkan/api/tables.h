// The commands of each file, which loader.cpp joins.
#pragma once

#include "drivers/vulkan/api/entry_point.h"

namespace wavecc::vulkan {

EntryPoints absentEntryPoints();
EntryPoints bindingEntryPoints();
EntryPoints bufferEntryPoints();
EntryPoints commandPoolEntryPoints();
EntryPoints computeEntryPoints();
EntryPoints descriptorPoolEntryPoints();
EntryPoints descriptorUpdateEntryPoints();
EntryPoints deviceEntryPoints();
EntryPoints drawEntryPoints();
EntryPoints dynamicStateEntryPoints();
EntryPoints eventEntryPoints();
EntryPoints instanceEntryPoints();
EntryPoints layoutEntryPoints();
EntryPoints matrixEntryPoints();
EntryPoints memoryEntryPoints();
EntryPoints messageEntryPoints();
EntryPoints physicalDeviceEntryPoints();
EntryPoints pipelineEntryPoints();
EntryPoints pipelineCacheEntryPoints();
EntryPoints privateDataEntryPoints();
EntryPoints queryEntryPoints();
EntryPoints renderPassEntryPoints();
EntryPoints renderingEntryPoints();
EntryPoints shaderInfoEntryPoints();
EntryPoints signalEntryPoints();
EntryPoints submitEntryPoints();
EntryPoints surfaceEntryPoints();
EntryPoints swapchainEntryPoints();
EntryPoints transferEntryPoints();

// The function of a command that has nothing to do on this device.
template <typename Command>
struct Nothing;

template <typename Result, typename... Parameters>
struct Nothing<Result (*)(Parameters...)> {
  static void toDo(Parameters... /*unused*/) {}
};

#define WAVECC_NOTHING_TO_DO(command) WAVECC_ENTRY(command, ::wavecc::vulkan::Nothing<PFN_##command>::toDo)

}  // namespace wavecc::vulkan
