#include "drivers/vulkan/device/extensions.h"

#include "drivers/vulkan/api/entry_point.h"
#include "drivers/vulkan/api/structures.h"

namespace wavecc::vulkan {
namespace {

struct Extension {
  const char* name;
  uint32_t version;
};

// clang-format off
#define EXTENSION(name) {VK_##name##_EXTENSION_NAME, VK_##name##_SPEC_VERSION}
constexpr Extension kInstanceExtensions[] = {
    EXTENSION(EXT_DEBUG_REPORT),
    EXTENSION(EXT_DEBUG_UTILS),
    EXTENSION(KHR_DEVICE_GROUP_CREATION),
    EXTENSION(KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2),
};

constexpr Extension kDeviceExtensions[] = {
    EXTENSION(AMD_GCN_SHADER),
    EXTENSION(AMD_SHADER_BALLOT),
    EXTENSION(AMD_SHADER_FRAGMENT_MASK),
    EXTENSION(AMD_SHADER_IMAGE_LOAD_STORE_LOD),
    EXTENSION(AMD_SHADER_INFO),
    EXTENSION(AMD_SHADER_TRINARY_MINMAX),
    EXTENSION(AMD_TEXTURE_GATHER_BIAS_LOD),
    EXTENSION(EXT_DESCRIPTOR_INDEXING),
    EXTENSION(EXT_HOST_QUERY_RESET),
    EXTENSION(EXT_IMAGE_ROBUSTNESS),
    EXTENSION(EXT_INLINE_UNIFORM_BLOCK),
    EXTENSION(EXT_PIPELINE_CREATION_CACHE_CONTROL),
    EXTENSION(EXT_PIPELINE_CREATION_FEEDBACK),
    EXTENSION(EXT_PRIVATE_DATA),
    EXTENSION(EXT_SAMPLER_FILTER_MINMAX),
    EXTENSION(EXT_SCALAR_BLOCK_LAYOUT),
    EXTENSION(EXT_SHADER_ATOMIC_FLOAT),
    EXTENSION(EXT_SHADER_ATOMIC_FLOAT_2),
    EXTENSION(EXT_SHADER_SUBGROUP_BALLOT),
    EXTENSION(EXT_SHADER_SUBGROUP_VOTE),
    EXTENSION(EXT_SUBGROUP_SIZE_CONTROL),
    EXTENSION(KHR_16BIT_STORAGE),
    EXTENSION(KHR_8BIT_STORAGE),
    EXTENSION(KHR_BIND_MEMORY_2),
    EXTENSION(KHR_BUFFER_DEVICE_ADDRESS),
    EXTENSION(KHR_COPY_COMMANDS_2),
    EXTENSION(KHR_DESCRIPTOR_UPDATE_TEMPLATE),
    EXTENSION(KHR_DEVICE_GROUP),
    EXTENSION(KHR_DRIVER_PROPERTIES),
    EXTENSION(KHR_FORMAT_FEATURE_FLAGS_2),
    EXTENSION(KHR_GET_MEMORY_REQUIREMENTS_2),
    EXTENSION(KHR_IMAGE_FORMAT_LIST),
    EXTENSION(KHR_MAINTENANCE_1),
    EXTENSION(KHR_MAINTENANCE_2),
    EXTENSION(KHR_MAINTENANCE_3),
    EXTENSION(KHR_MAINTENANCE_4),
    EXTENSION(KHR_PIPELINE_EXECUTABLE_PROPERTIES),
    EXTENSION(KHR_RELAXED_BLOCK_LAYOUT),
    EXTENSION(KHR_SAMPLER_MIRROR_CLAMP_TO_EDGE),
    EXTENSION(KHR_SHADER_ATOMIC_INT64),
    EXTENSION(KHR_SHADER_CLOCK),
    EXTENSION(KHR_SHADER_FLOAT16_INT8),
    EXTENSION(KHR_SHADER_FLOAT_CONTROLS),
    EXTENSION(KHR_SHADER_INTEGER_DOT_PRODUCT),
    EXTENSION(KHR_SHADER_NON_SEMANTIC_INFO),
    EXTENSION(KHR_SHADER_SUBGROUP_EXTENDED_TYPES),
    EXTENSION(KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW),
    EXTENSION(KHR_SPIRV_1_4),
    EXTENSION(KHR_STORAGE_BUFFER_STORAGE_CLASS),
    EXTENSION(KHR_SYNCHRONIZATION_2),
    EXTENSION(KHR_TIMELINE_SEMAPHORE),
    EXTENSION(KHR_UNIFORM_BUFFER_STANDARD_LAYOUT),
    EXTENSION(KHR_VARIABLE_POINTERS),
    EXTENSION(KHR_VULKAN_MEMORY_MODEL),
    EXTENSION(KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT),
    EXTENSION(KHR_ZERO_INITIALIZE_WORKGROUP_MEMORY),
    {"VK_KHR_shader_maximal_reconvergence", 1},
    {"VK_KHR_shader_subgroup_rotate", 2},
};
#undef EXTENSION
// clang-format on
static_assert(std::size(kDeviceExtensions) <= 64, "ExtensionSet has a bit for each");

std::span<const Extension> offered(ExtensionLevel level) {
  if (level == ExtensionLevel::Instance) return kInstanceExtensions;
  return kDeviceExtensions;
}

// Zero for a name that is not offered.
uint64_t bitOf(ExtensionLevel level, std::string_view name) {
  const std::span<const Extension> rows = offered(level);
  for (size_t row = 0; row < rows.size(); ++row)
    if (rows[row].name == name) return uint64_t{1} << row;
  return 0;
}

}  // namespace

ExtensionSet::ExtensionSet(ExtensionLevel level, std::span<const char* const> names) : level_(level) {
  for (const char* name : names) {
    const uint64_t bit = bitOf(level, name);
    if (!bit) throw Failure{VK_ERROR_EXTENSION_NOT_PRESENT};
    rows_ |= bit;
  }
}

bool ExtensionSet::has(std::string_view name) const { return (rows_ & bitOf(level_, name)) != 0; }

VkResult enumerateExtensions(ExtensionLevel level, uint32_t& count, VkExtensionProperties* properties) {
  Enumeration list(count, properties);
  for (const Extension& extension : offered(level))
    if (VkExtensionProperties* item = list.next()) {
      copyText(item->extensionName, extension.name);
      item->specVersion = extension.version;
    }
  return list.result();
}

}  // namespace wavecc::vulkan
