// How the driver speaks: through VK_EXT_debug_utils and VK_EXT_debug_report, or else on the standard error.
#pragma once

#include "drivers/vulkan/device/instance.h"

namespace wavecc::vulkan {

enum class Severity : uint8_t { Error, Performance };

struct Message {
  Severity severity;
  const char* source;  // "compiler", "emulator", "trap" or "unsupported".
  const char* text;
  VkObjectType objectType = VK_OBJECT_TYPE_UNKNOWN;
  const AnyObject* object = nullptr;
};

// An error that no callback takes goes to the standard error. With Debug::Messages, everything does.
void report(Instance& instance, const Message& message);

// Whether anyone has asked for messages, so that detail is worth its cost.
bool wantsMessages(const Instance& instance);

}  // namespace wavecc::vulkan
