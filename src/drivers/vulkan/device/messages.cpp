#include "drivers/vulkan/device/messages.h"

#include <cstdio>
#include <cstring>

#include "drivers/vulkan/api/tables.h"

namespace wavecc::vulkan {

// The callback of either extension.
struct Messenger : Object<Messenger, VkDebugUtilsMessengerEXT> {
  Messenger(const HostMemory& memory, const VkDebugUtilsMessengerCreateInfoEXT& info) : Object(memory), utils(info) {}
  Messenger(const HostMemory& memory, const VkDebugReportCallbackCreateInfoEXT& info) : Object(memory), legacy(info) {}

  const VkDebugUtilsMessengerCreateInfoEXT utils{};
  const VkDebugReportCallbackCreateInfoEXT legacy{};
};

namespace {

constexpr const char* kUtils = "VK_EXT_debug_utils";
constexpr const char* kReport = "VK_EXT_debug_report";

struct Spelling {
  const char* word;
  VkDebugUtilsMessageSeverityFlagBitsEXT severity;
  VkDebugUtilsMessageTypeFlagsEXT type;
  VkDebugReportFlagsEXT flags;
};

// In the order of Severity.
constexpr Spelling kSpellings[] = {
    {"error", VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT, VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
     VK_DEBUG_REPORT_ERROR_BIT_EXT},
    {"warning", VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT, VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
     VK_DEBUG_REPORT_PERFORMANCE_WARNING_BIT_EXT},
};

// Gives whether the messenger wanted it.
bool deliver(const Messenger& messenger, const Message& message) {
  const Spelling& spelling = kSpellings[size_t(message.severity)];
  const auto handle = reinterpret_cast<uint64_t>(message.object);
  if (messenger.legacy.flags & spelling.flags) {
    // The two extensions number the types of Vulkan 1.0 alike.
    messenger.legacy.pfnCallback(spelling.flags, VkDebugReportObjectTypeEXT(message.objectType), handle, 0, 0, "wavecc",
                                 message.text, messenger.legacy.pUserData);
    return true;
  }
  if (!(messenger.utils.messageSeverity & spelling.severity) || !(messenger.utils.messageType & spelling.type))
    return false;
  const bool named = message.object && !message.object->debugName.empty();
  const VkDebugUtilsObjectNameInfoEXT object{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr,
                                             message.objectType, handle,
                                             named ? message.object->debugName.data() : nullptr};
  const VkDebugUtilsMessengerCallbackDataEXT data{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
                                                  .pMessageIdName = message.source,
                                                  .pMessage = message.text,
                                                  .objectCount = message.object ? 1U : 0U,
                                                  .pObjects = &object};
  messenger.utils.pfnUserCallback(spelling.severity, spelling.type, &data, messenger.utils.pUserData);
  return true;
}

template <typename Info, typename Handle>
void createMessenger(Instance& instance, const Info& info, const VkAllocationCallbacks* callbacks, Handle& handle) {
  Owned<Messenger> messenger = create<Messenger>(instance.host.child(callbacks), info);
  const std::scoped_lock lock(instance.messengersMutex);
  instance.messengers.push_back(messenger.get());
  handle = reinterpret_cast<Handle>(messenger.release()->handle());
}

template <typename Handle>
void destroyMessenger(Instance& instance, Handle handle, const VkAllocationCallbacks* /*callbacks*/) {
  const Owned<Messenger> messenger(Messenger::from(reinterpret_cast<VkDebugUtilsMessengerEXT>(handle)));
  const std::scoped_lock lock(instance.messengersMutex);
  std::erase(instance.messengers, messenger.get());
}

// Messages mention no other kind of object.
void setObjectName(VkDevice /*device*/, const VkDebugUtilsObjectNameInfoEXT& info) {
  if (info.objectType != VK_OBJECT_TYPE_PIPELINE && info.objectType != VK_OBJECT_TYPE_SHADER_MODULE) return;
  const char* name = info.pObjectName;
  AnyObject::fromNumber(info.objectHandle).debugName.assign(name, name ? name + std::strlen(name) + 1 : name);
}

// The loader itself passes on the application's own messages.
const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateDebugUtilsMessengerEXT,
                 createMessenger<VkDebugUtilsMessengerCreateInfoEXT, VkDebugUtilsMessengerEXT>)
        .in(kUtils),
    WAVECC_ENTRY(vkDestroyDebugUtilsMessengerEXT, destroyMessenger<VkDebugUtilsMessengerEXT>).in(kUtils),
    WAVECC_ENTRY(vkCreateDebugReportCallbackEXT,
                 createMessenger<VkDebugReportCallbackCreateInfoEXT, VkDebugReportCallbackEXT>)
        .in(kReport),
    WAVECC_ENTRY(vkDestroyDebugReportCallbackEXT, destroyMessenger<VkDebugReportCallbackEXT>).in(kReport),
    WAVECC_ENTRY(vkSetDebugUtilsObjectNameEXT, setObjectName).in(kUtils),
    WAVECC_NO_EFFECT(vkSetDebugUtilsObjectTagEXT).in(kUtils),
    WAVECC_NO_EFFECT(vkCmdBeginDebugUtilsLabelEXT).in(kUtils),
    WAVECC_NO_EFFECT(vkCmdEndDebugUtilsLabelEXT).in(kUtils),
    WAVECC_NO_EFFECT(vkCmdInsertDebugUtilsLabelEXT).in(kUtils),
    WAVECC_NO_EFFECT(vkQueueBeginDebugUtilsLabelEXT).in(kUtils),
    WAVECC_NO_EFFECT(vkQueueEndDebugUtilsLabelEXT).in(kUtils),
    WAVECC_NO_EFFECT(vkQueueInsertDebugUtilsLabelEXT).in(kUtils),
};

}  // namespace

void report(Instance& instance, const Message& message) {
  const std::scoped_lock lock(instance.messengersMutex);
  bool taken = false;
  for (const Messenger* messenger : instance.messengers) taken |= deliver(*messenger, message);
  if (instance.settings.debug.has(Debug::Messages) || (!taken && message.severity == Severity::Error))
    std::fprintf(stderr, "wavecc: %s: %s\n", kSpellings[size_t(message.severity)].word, message.text);
}

bool wantsMessages(const Instance& instance) {
  return instance.settings.debug.has(Debug::Messages) || instance.extensions.has(kUtils) ||
         instance.extensions.has(kReport);
}

EntryPoints messageEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
