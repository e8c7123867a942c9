// The formats that images and texel buffers can have.
#pragma once

#include <vulkan/vulkan_core.h>

#include "target/api_formats.h"

namespace wavecc::vulkan {

using FormatMapping = target::ApiFormat;

// Null if the driver lacks it.
const FormatMapping* findFormat(VkFormat format);

// Throws a Failure instead.
const FormatMapping& requireFormat(VkFormat format);

}  // namespace wavecc::vulkan
