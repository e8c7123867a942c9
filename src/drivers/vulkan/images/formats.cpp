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

const FormatMapping& requireFormat(VkFormat format) {
  if (const FormatMapping* row = findFormat(format)) return *row;
  throw Failure{VK_ERROR_FORMAT_NOT_SUPPORTED};
}

}  // namespace wavecc::vulkan
