#include "drivers/vulkan/images/formats.h"

#include "drivers/vulkan/api/entry_point.h"

namespace wavecc::vulkan {

static_assert(FormatMapping::kColour == VK_IMAGE_ASPECT_COLOR_BIT &&
              FormatMapping::kDepth == VK_IMAGE_ASPECT_DEPTH_BIT &&
              FormatMapping::kStencil == VK_IMAGE_ASPECT_STENCIL_BIT);

const FormatMapping* findFormat(VkFormat format) {
  const FormatMapping* row = target::findApiFormat(format);
  return row && row->suitsTexels() ? row : nullptr;
}

uint32_t normalisedDepthBits(const FormatMapping& format) {
  if (format.number == VK_FORMAT_X8_D24_UNORM_PACK32 || format.number == VK_FORMAT_D24_UNORM_S8_UINT) return 24;
  return format.hardware == target::Format::R16Unorm && (format.aspects & VK_IMAGE_ASPECT_DEPTH_BIT) ? 16 : 0;
}

const FormatMapping& requireFormat(VkFormat format) {
  if (const target::PlanarFormat* planar = target::findPlanarFormat(format))
    format = planar->bits == 8 ? VK_FORMAT_R8_UNORM : VK_FORMAT_R16_UNORM;
  if (const FormatMapping* row = findFormat(format)) return *row;
  throw Failure{VK_ERROR_FORMAT_NOT_SUPPORTED};
}

}  // namespace wavecc::vulkan
