// Values that the application hangs on objects.
#include <atomic>

#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/device.h"

namespace wavecc::vulkan {
namespace {

constexpr const char* kExtension = "VK_EXT_private_data";

struct Slot : Object<Slot, VkPrivateDataSlot> {
  Slot(const HostMemory& memory, Device& /*device*/, const VkPrivateDataSlotCreateInfo& /*info*/) : Object(memory) {}

  // Objects keep the values of a slot that has ended, so no number is used twice.
  static inline std::atomic<uint64_t> made = 0;
  const uint64_t number = ++made;
};

uint64_t* valueIn(AnyObject& object, const Slot& slot) {
  for (AnyObject::PrivateValue& each : object.privateData)
    if (each.slot == slot.number) return &each.value;
  return nullptr;
}

void setData(Device& device, VkObjectType /*type*/, uint64_t handle, const Slot& slot, uint64_t value) {
  const std::scoped_lock lock(device.privateDataMutex);
  AnyObject& object = AnyObject::fromNumber(handle);
  if (uint64_t* place = valueIn(object, slot)) {
    *place = value;
  } else {
    object.privateData.push_back({slot.number, value});
  }
}

void getData(Device& device, VkObjectType /*type*/, uint64_t handle, const Slot& slot, uint64_t& value) {
  const std::scoped_lock lock(device.privateDataMutex);
  const uint64_t* place = valueIn(AnyObject::fromNumber(handle), slot);
  value = place ? *place : 0;
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreatePrivateDataSlot, createObject<Slot, VkPrivateDataSlotCreateInfo>).in(kExtension),
    WAVECC_ENTRY(vkDestroyPrivateDataSlot, destroyObject<Slot>).in(kExtension),
    WAVECC_ENTRY(vkSetPrivateData, setData).in(kExtension),
    WAVECC_ENTRY(vkGetPrivateData, getData).in(kExtension),
};

}  // namespace

EntryPoints privateDataEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
