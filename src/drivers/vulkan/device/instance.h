// The instance, and its one physical device.
#pragma once

#include <mutex>

#include "drivers/settings.h"
#include "drivers/vulkan/api/object.h"
#include "drivers/vulkan/physical/extensions.h"

namespace wavecc::vulkan {

struct Instance;
struct Messenger;

struct PhysicalDevice : Object<PhysicalDevice, VkPhysicalDevice> {
  PhysicalDevice(const HostMemory& memory, Instance& parent, const Settings& settings)
      : Object(memory), instance(parent), chip(*settings.chip), waveSize(settings.waveSize) {}

  Instance& instance;
  const target::Chip& chip;
  const uint32_t waveSize;  // Unless a pipeline requires another.
};

struct Instance : Object<Instance, VkInstance> {
  Instance(const HostMemory& memory, const VkInstanceCreateInfo& info);

  const Settings settings;
  const ExtensionSet extensions;
  PhysicalDevice physicalDevice{host, *this, settings};

  std::mutex messengersMutex;
  HostVector<Messenger*> messengers{host};
};

}  // namespace wavecc::vulkan
