// The formats that images and texel buffers can have.
#pragma once

#include <vulkan/vulkan_core.h>

#include "target/formats/api_formats.h"
#include "target/formats/planar_formats.h"

namespace wavecc::vulkan {

using FormatMapping = target::ApiFormat;

// Null if the driver lacks it.
const FormatMapping* findFormat(VkFormat format);

// Throws a Failure instead. For a format of several planes, it gives that of the first.
const FormatMapping& requireFormat(VkFormat format);

// Zero for floats. Depth of 24 bits is kept as floats, and converted when it is copied to or from a buffer.
uint32_t normalisedDepthBits(const FormatMapping& format);

template <typename Visit>
void forEachAspect(VkImageAspectFlags aspects, Visit visit) {
  for (; aspects; aspects &= aspects - 1) visit(aspects & -aspects);
}

}  // namespace wavecc::vulkan
