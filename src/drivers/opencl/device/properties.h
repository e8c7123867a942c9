// What clGetPlatformInfo and clGetDeviceInfo say.
#pragma once

#include "drivers/opencl/device/platform.h"

namespace wavecc::opencl {

Info getPlatformInfo(Platform& platform, cl_platform_info name);
Info getDeviceInfo(Device& device, cl_device_info name);

}  // namespace wavecc::opencl
