#include "drivers/vulkan/physical/extensions.h"

#include <optional>

#include "drivers/vulkan/api/entry_point.h"
#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/physical/offers.h"

namespace wavecc::vulkan {
namespace {

struct Extension {
  const char* name;
  uint32_t version;
  Offer offer = Offer::Always;

  bool isOffered(ExtensionLevel level) const { return !level || offers(*level, offer); }
};

// clang-format off
#define EXTENSION(name, ...) {VK_##name##_EXTENSION_NAME, VK_##name##_SPEC_VERSION, __VA_ARGS__}
constexpr Extension kInstanceExtensions[] = {
    EXTENSION(EXT_DEBUG_REPORT),
    EXTENSION(EXT_DEBUG_UTILS),
    EXTENSION(EXT_HEADLESS_SURFACE),
    EXTENSION(KHR_DEVICE_GROUP_CREATION),
    EXTENSION(KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2),
    EXTENSION(KHR_SURFACE),
    {"VK_KHR_xcb_surface", 6},
    {"VK_KHR_xlib_surface", 6},
};

constexpr Extension kDeviceExtensions[] = {
    EXTENSION(AMD_GCN_SHADER),
    EXTENSION(AMD_SHADER_BALLOT),
    EXTENSION(AMD_SHADER_EXPLICIT_VERTEX_PARAMETER),
    EXTENSION(AMD_SHADER_FRAGMENT_MASK),
    EXTENSION(AMD_SHADER_IMAGE_LOAD_STORE_LOD),
    EXTENSION(AMD_SHADER_INFO),
    EXTENSION(AMD_SHADER_TRINARY_MINMAX),
    EXTENSION(AMD_TEXTURE_GATHER_BIAS_LOD),
    EXTENSION(EXT_COLOR_WRITE_ENABLE),
    EXTENSION(EXT_DEPTH_CLIP_CONTROL),
    EXTENSION(EXT_DEPTH_CLIP_ENABLE),
    EXTENSION(EXT_DESCRIPTOR_INDEXING),
    EXTENSION(EXT_EXTENDED_DYNAMIC_STATE),
    EXTENSION(EXT_EXTENDED_DYNAMIC_STATE_2),
    EXTENSION(EXT_EXTENDED_DYNAMIC_STATE_3),
    EXTENSION(EXT_HOST_QUERY_RESET),
    EXTENSION(EXT_IMAGE_ROBUSTNESS),
    EXTENSION(EXT_INDEX_TYPE_UINT8, Offer::ByteIndices),
    EXTENSION(EXT_INLINE_UNIFORM_BLOCK),
    EXTENSION(EXT_PIPELINE_CREATION_CACHE_CONTROL),
    EXTENSION(EXT_PIPELINE_CREATION_FEEDBACK),
    EXTENSION(EXT_PRIMITIVE_TOPOLOGY_LIST_RESTART),
    EXTENSION(EXT_PRIVATE_DATA),
    EXTENSION(EXT_PROVOKING_VERTEX),
    EXTENSION(EXT_SAMPLER_FILTER_MINMAX),
    EXTENSION(EXT_SCALAR_BLOCK_LAYOUT),
    EXTENSION(EXT_SEPARATE_STENCIL_USAGE),
    EXTENSION(EXT_SHADER_ATOMIC_FLOAT),
    EXTENSION(EXT_SHADER_ATOMIC_FLOAT_2),
    EXTENSION(EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION),
    EXTENSION(EXT_SHADER_STENCIL_EXPORT),
    EXTENSION(EXT_SHADER_SUBGROUP_BALLOT),
    EXTENSION(EXT_SHADER_SUBGROUP_VOTE),
    EXTENSION(EXT_SHADER_VIEWPORT_INDEX_LAYER),
    EXTENSION(EXT_SUBGROUP_SIZE_CONTROL),
    EXTENSION(EXT_TRANSFORM_FEEDBACK),
    EXTENSION(EXT_VERTEX_ATTRIBUTE_DIVISOR),
    EXTENSION(EXT_VERTEX_INPUT_DYNAMIC_STATE),
    EXTENSION(GOOGLE_DECORATE_STRING),
    EXTENSION(GOOGLE_HLSL_FUNCTIONALITY_1),
    EXTENSION(KHR_16BIT_STORAGE),
    EXTENSION(KHR_8BIT_STORAGE),
    EXTENSION(KHR_BIND_MEMORY_2),
    EXTENSION(KHR_BUFFER_DEVICE_ADDRESS),
    EXTENSION(KHR_COPY_COMMANDS_2),
    EXTENSION(KHR_CREATE_RENDERPASS_2),
    EXTENSION(KHR_DEPTH_STENCIL_RESOLVE),
    EXTENSION(KHR_DESCRIPTOR_UPDATE_TEMPLATE),
    EXTENSION(KHR_DEVICE_GROUP),
    EXTENSION(KHR_DRAW_INDIRECT_COUNT),
    EXTENSION(KHR_DRIVER_PROPERTIES),
    EXTENSION(KHR_DYNAMIC_RENDERING),
    EXTENSION(KHR_FORMAT_FEATURE_FLAGS_2),
    EXTENSION(KHR_FRAGMENT_SHADER_BARYCENTRIC, Offer::Barycentrics),
    EXTENSION(KHR_GET_MEMORY_REQUIREMENTS_2),
    EXTENSION(KHR_IMAGELESS_FRAMEBUFFER),
    EXTENSION(KHR_IMAGE_FORMAT_LIST),
    EXTENSION(KHR_MAINTENANCE_1),
    EXTENSION(KHR_MAINTENANCE_2),
    EXTENSION(KHR_MAINTENANCE_3),
    EXTENSION(KHR_MAINTENANCE_4),
    EXTENSION(KHR_MULTIVIEW),
    EXTENSION(KHR_PIPELINE_EXECUTABLE_PROPERTIES),
    EXTENSION(KHR_RELAXED_BLOCK_LAYOUT),
    EXTENSION(KHR_SAMPLER_MIRROR_CLAMP_TO_EDGE),
    EXTENSION(KHR_SAMPLER_YCBCR_CONVERSION),
    EXTENSION(KHR_SEPARATE_DEPTH_STENCIL_LAYOUTS),
    EXTENSION(KHR_SHADER_ATOMIC_INT64),
    EXTENSION(KHR_SHADER_CLOCK),
    EXTENSION(KHR_SHADER_DRAW_PARAMETERS),
    EXTENSION(KHR_SHADER_FLOAT16_INT8),
    EXTENSION(KHR_SHADER_FLOAT_CONTROLS),
    EXTENSION(KHR_SHADER_INTEGER_DOT_PRODUCT),
    EXTENSION(KHR_SHADER_NON_SEMANTIC_INFO),
    EXTENSION(KHR_SHADER_SUBGROUP_EXTENDED_TYPES),
    EXTENSION(KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW),
    EXTENSION(KHR_SHADER_TERMINATE_INVOCATION),
    EXTENSION(KHR_SPIRV_1_4),
    EXTENSION(KHR_STORAGE_BUFFER_STORAGE_CLASS),
    EXTENSION(KHR_SWAPCHAIN),
    EXTENSION(KHR_SYNCHRONIZATION_2),
    EXTENSION(KHR_TIMELINE_SEMAPHORE),
    EXTENSION(KHR_UNIFORM_BUFFER_STANDARD_LAYOUT),
    EXTENSION(KHR_VARIABLE_POINTERS),
    EXTENSION(KHR_VULKAN_MEMORY_MODEL),
    EXTENSION(KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT),
    EXTENSION(KHR_ZERO_INITIALIZE_WORKGROUP_MEMORY),
    {"VK_KHR_cooperative_matrix", 2, Offer::Matrices},
    {"VK_KHR_shader_maximal_reconvergence", 1},
    {"VK_KHR_shader_subgroup_rotate", 2},
};
#undef EXTENSION
// clang-format on
static_assert(std::size(kDeviceExtensions) <= ExtensionSet::kMost, "ExtensionSet has a bit for each");

std::span<const Extension> rowsOf(ExtensionLevel level) {
  if (level == kInstanceLevel) return kInstanceExtensions;
  return kDeviceExtensions;
}

std::optional<size_t> rowOf(ExtensionLevel level, std::string_view name) {
  const std::span<const Extension> rows = rowsOf(level);
  for (size_t row = 0; row < rows.size(); ++row)
    if (rows[row].name == name && rows[row].isOffered(level)) return row;
  return std::nullopt;
}

}  // namespace

ExtensionSet::ExtensionSet(ExtensionLevel level, std::span<const char* const> names) : level_(level) {
  for (const char* name : names) {
    const std::optional<size_t> row = rowOf(level, name);
    if (!row) throw Failure{VK_ERROR_EXTENSION_NOT_PRESENT};
    rows_.set(*row);
  }
}

bool ExtensionSet::has(std::string_view name) const {
  const std::optional<size_t> row = rowOf(level_, name);
  return row && rows_[*row];
}

VkResult enumerateExtensions(ExtensionLevel level, uint32_t& count, VkExtensionProperties* properties) {
  Enumeration list(count, properties);
  for (const Extension& extension : rowsOf(level))
    if (VkExtensionProperties* item = extension.isOffered(level) ? list.next() : nullptr) {
      copyText(item->extensionName, extension.name);
      item->specVersion = extension.version;
    }
  return list.result();
}

}  // namespace wavecc::vulkan
