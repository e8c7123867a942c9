#include "drivers/vulkan/api/entry_point.h"

#include <new>

#include "drivers/gpu.h"
#include "drivers/settings.h"
#include "drivers/vulkan/commands/command_buffer.h"

namespace wavecc::vulkan {

VkResult resultOfException() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.result;
  } catch (const BadSetting&) {
    return VK_ERROR_INITIALIZATION_FAILED;
  } catch (const OutOfGpuMemory&) {
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  } catch (const std::bad_alloc&) {
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  } catch (...) {
    return VK_ERROR_UNKNOWN;
  }
}

void failRecording(VkCommandBuffer commandBuffer, VkResult result) noexcept {
  CommandBuffer::from(commandBuffer)->status = result;
}

}  // namespace wavecc::vulkan
