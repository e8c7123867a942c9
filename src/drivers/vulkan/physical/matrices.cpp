// VK_KHR_cooperative_matrix: the products that a shader may ask for.
#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/instance.h"
#include "drivers/vulkan/physical/newer_extensions.h"
#include "drivers/vulkan/physical/offers.h"

namespace wavecc::vulkan {
namespace {

constexpr uint32_t kSide = 16;

struct Product {
  VkComponentTypeNV a, b, sum;
  bool saturates = false;
};

constexpr auto kHalf = VK_COMPONENT_TYPE_FLOAT16_NV;
constexpr auto kFloat = VK_COMPONENT_TYPE_FLOAT32_NV;
constexpr auto kByte = VK_COMPONENT_TYPE_UINT8_NV;
constexpr auto kSignedByte = VK_COMPONENT_TYPE_SINT8_NV;
constexpr auto kWord = VK_COMPONENT_TYPE_UINT32_NV;
constexpr auto kSignedWord = VK_COMPONENT_TYPE_SINT32_NV;

// clang-format off
constexpr Product kProducts[] = {
    {kHalf,       kHalf,       kHalf},       {kHalf,       kHalf,       kFloat},
    {kByte,       kByte,       kWord},       {kByte,       kByte,       kWord,       true},
    {kByte,       kByte,       kSignedWord}, {kByte,       kByte,       kSignedWord, true},
    {kByte,       kSignedByte, kSignedWord}, {kByte,       kSignedByte, kSignedWord, true},
    {kSignedByte, kByte,       kSignedWord}, {kSignedByte, kByte,       kSignedWord, true},
    {kSignedByte, kSignedByte, kSignedWord}, {kSignedByte, kSignedByte, kSignedWord, true},
};
// clang-format on

VkResult getProducts(const PhysicalDevice& device, uint32_t& count, MatrixProductProperties* properties) {
  Enumeration list(count, properties);
  if (!offers(device.chip, Offer::Matrices)) return list.result();
  for (const auto& [a, b, sum, saturates] : kProducts)
    if (MatrixProductProperties* item = list.next())
      *item = {item->type, item->next, kSide, kSide, kSide, a, b, sum, sum, saturates, VK_SCOPE_SUBGROUP_NV};
  return list.result();
}

const EntryPoint kEntryPoints[] = {
    Trampoline<GetMatrixProducts, getProducts>::named("vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"),
};

}  // namespace

EntryPoints matrixEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
