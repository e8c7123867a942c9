// The one platform and its one device. They last as long as the process.
#pragma once

#include "drivers/gpu.h"
#include "drivers/opencl/api/info.h"
#include "drivers/settings.h"
#include "runner/compiler.h"

namespace wavecc::opencl {

struct Device : Object<Device, cl_device_id, CL_INVALID_DEVICE> {
  Device();

  const drivers::Settings settings;
  const target::Chip& chip = *settings.chip;
  const runner::Compiler compiler;
  drivers::Gpu gpu;
};

struct Platform : Object<Platform, cl_platform_id, CL_INVALID_PLATFORM> {
  Platform() = default;
  static Platform& instance();

  Device device;
};

// Fails unless a list of devices, which may be empty, holds only the driver's.
void checkDevices(cl_uint count, const cl_device_id* devices);
// Fails unless `type` is valid, and the device is of it.
void checkDeviceType(cl_device_type type);

// The nanoseconds that both the host's timer and the device's give.
cl_ulong timeNow();

}  // namespace wavecc::opencl
