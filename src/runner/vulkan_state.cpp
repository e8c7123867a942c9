#include "runner/vulkan_state.h"

namespace wavecc::runner {
namespace {

// clang-format off
constexpr DescriptorType kTypes[] = {
    {VK_DESCRIPTOR_TYPE_SAMPLER,                WAVECC_DESCRIPTOR_SAMPLER,                16, false, 0},
    {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, WAVECC_DESCRIPTOR_COMBINED_IMAGE_SAMPLER, 48, false, 32},
    {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,          WAVECC_DESCRIPTOR_SAMPLED_IMAGE,          32},
    {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,          WAVECC_DESCRIPTOR_STORAGE_IMAGE,          32},
    {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,   WAVECC_DESCRIPTOR_UNIFORM_TEXEL_BUFFER,   16},
    {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,   WAVECC_DESCRIPTOR_STORAGE_TEXEL_BUFFER,   16},
    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,         WAVECC_DESCRIPTOR_UNIFORM_BUFFER,         16},
    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,         WAVECC_DESCRIPTOR_STORAGE_BUFFER,         16},
    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, WAVECC_DESCRIPTOR_DYNAMIC_UNIFORM_BUFFER, 16, true},
    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, WAVECC_DESCRIPTOR_DYNAMIC_STORAGE_BUFFER, 16, true},
    {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,       WAVECC_DESCRIPTOR_INPUT_ATTACHMENT,       32},
    {VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK,   WAVECC_DESCRIPTOR_INLINE_UNIFORM_BLOCK,   1},
    {VK_DESCRIPTOR_TYPE_MUTABLE_EXT,            WAVECC_DESCRIPTOR_MUTABLE,                32},
};
// clang-format on

}  // namespace

const DescriptorType* findDescriptorType(uint32_t type) {
  for (const DescriptorType& row : kTypes)
    if (row.type == type) return &row;
  return nullptr;
}

uint32_t conversionFlags(uint32_t range, uint32_t xChromaOffset, uint32_t yChromaOffset) {
  uint32_t flags = 0;
  if (range == VK_SAMPLER_YCBCR_RANGE_ITU_NARROW) flags |= WAVECC_YCBCR_NARROW_RANGE;
  if (xChromaOffset == VK_CHROMA_LOCATION_COSITED_EVEN) flags |= WAVECC_YCBCR_COSITED_X;
  if (yChromaOffset == VK_CHROMA_LOCATION_COSITED_EVEN) flags |= WAVECC_YCBCR_COSITED_Y;
  return flags;
}

bool readsSourceAlpha(uint32_t factor) {
  return factor == VK_BLEND_FACTOR_SRC_ALPHA || factor == VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA ||
         factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE || factor == VK_BLEND_FACTOR_SRC1_ALPHA ||
         factor == VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA;
}

bool readsSecondSource(uint32_t factor) {
  return factor >= VK_BLEND_FACTOR_SRC1_COLOR && factor <= VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA;
}

}  // namespace wavecc::runner
