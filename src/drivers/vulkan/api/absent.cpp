// The commands for what the device does not report: sparse binding and some dynamic state. They must
// exist, but no valid program reaches them, so each says what is wrong and fails.
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/device/messages.h"
#include "drivers/vulkan/queue/queue.h"

namespace wavecc::vulkan {
namespace {

Device& deviceOf(VkQueue queue) { return Queue::from(queue)->device; }
Device& deviceOf(VkCommandBuffer commands) { return CommandBuffer::from(commands)->device; }

[[noreturn]] void refuse(Device& device) {
  report(device.physical.instance,
         {Severity::Error, "unsupported", "the command needs a feature that the device lacks"});
  throw Failure{VK_ERROR_FEATURE_NOT_PRESENT};
}

template <typename Command>
struct Absent;

template <typename Result, typename First, typename... Rest>
struct Absent<Result (*)(First, Rest...)> {
  static void call(First first, Rest... /*unused*/) { refuse(deviceOf(first)); }
};

constexpr const char* kExtended3 = VK_EXT_EXTENDED_DYNAMIC_STATE_3_EXTENSION_NAME;

#define ABSENT(command) WAVECC_ENTRY(command, Absent<PFN_##command>::call)
const EntryPoint kEntryPoints[] = {
    ABSENT(vkQueueBindSparse),
    ABSENT(vkCmdSetPatchControlPointsEXT).in(VK_EXT_EXTENDED_DYNAMIC_STATE_2_EXTENSION_NAME),
    ABSENT(vkCmdSetColorBlendAdvancedEXT).in(kExtended3),
    ABSENT(vkCmdSetConservativeRasterizationModeEXT).in(kExtended3),
    ABSENT(vkCmdSetExtraPrimitiveOverestimationSizeEXT).in(kExtended3),
    ABSENT(vkCmdSetLineRasterizationModeEXT).in(kExtended3),
    ABSENT(vkCmdSetLineStippleEnableEXT).in(kExtended3),
    ABSENT(vkCmdSetProvokingVertexModeEXT).in(kExtended3),
    ABSENT(vkCmdSetRasterizationSamplesEXT).in(kExtended3),
    ABSENT(vkCmdSetRasterizationStreamEXT).in(kExtended3),
    ABSENT(vkCmdSetSampleLocationsEnableEXT).in(kExtended3),
    ABSENT(vkCmdSetTessellationDomainOriginEXT).in(kExtended3),
};
#undef ABSENT

}  // namespace

EntryPoints absentEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
