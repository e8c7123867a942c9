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
EntryPoints formatEntryPoints();
EntryPoints imageEntryPoints();
EntryPoints imageCommandEntryPoints();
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
EntryPoints viewEntryPoints();
EntryPoints ycbcrEntryPoints();

// The function of a command that has no effect on this device.
template <typename Command>
struct NoEffect;

template <typename Result, typename... Parameters>
struct NoEffect<Result (*)(Parameters...)> {
  static void call(Parameters... /*unused*/) {}
};

#define WAVECC_NO_EFFECT(command) WAVECC_ENTRY(command, ::wavecc::vulkan::NoEffect<PFN_##command>::call)

}  // namespace wavecc::vulkan
