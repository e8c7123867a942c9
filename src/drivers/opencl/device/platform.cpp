#include "drivers/opencl/device/platform.h"

#include <chrono>

#include "drivers/opencl/api/entry_point.h"
#include "drivers/opencl/device/properties.h"

namespace wavecc::opencl {
namespace {

// As clang and ROCm choose.
constexpr uint32_t kPreferredWaveSize = 32;

runner::Compiler compilerFor(const drivers::Settings& settings) {
  const wavecc_compiler_options options{sizeof options, settings.diskCache ? uint32_t{WAVECC_COMPILER_DISK_CACHE} : 0};
  return runner::Compiler(&options);
}

void getPlatforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  require(platforms || count);
  if (count) *count = 0;
  giveList({Platform::instance().handle()}, room, platforms, count);
}

void getDevices(Platform& platform, cl_device_type type, cl_uint room, cl_device_id* devices, cl_uint* count) {
  require(devices ? room > 0 : count != nullptr);
  if (count) *count = 0;
  checkDeviceType(type);
  giveList({platform.device.handle()}, room, devices, count);
}

void getHostTimer(Device& /*device*/, cl_ulong* host) {
  require(host != nullptr);
  *host = timeNow();
}

void getBothTimers(Device& /*device*/, cl_ulong* onDevice, cl_ulong* host) {
  require(onDevice && host);
  *onDevice = *host = timeNow();
}

// A root device has no count of references, and the compiler holds nothing worth unloading.
template <typename... Objects>
void accept(Objects&... /*objects*/) {}

}  // namespace

Device::Device() : settings(drivers::Settings::fromEnvironment(kPreferredWaveSize)), compiler(compilerFor(settings)) {}

// It is never destroyed, since an application may release objects from its own static destructors.
Platform& Platform::instance() {
  static Platform& platform = *new Platform;
  return platform;
}

void checkDevices(cl_uint count, const cl_device_id* devices) {
  for (cl_device_id device : listOf(count, devices)) Device::from(device);
}

void checkDeviceType(cl_device_type type) {
  constexpr cl_device_type kOurs = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_GPU;
  constexpr cl_device_type kKnown = kOurs | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  require(type == CL_DEVICE_TYPE_ALL || (type && !(type & ~kKnown)), CL_INVALID_DEVICE_TYPE);
  require(type & kOurs, CL_DEVICE_NOT_FOUND);
}

cl_ulong timeNow() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

void addPlatformEntries(Table& table) {
  table.clGetPlatformIDs = Entry<getPlatforms>::call;
  table.clGetPlatformInfo = Entry<getPlatformInfo>::call;
  table.clGetDeviceIDs = Entry<getDevices>::call;
  table.clGetDeviceInfo = Entry<getDeviceInfo>::call;
  table.clGetHostTimer = Entry<getHostTimer>::call;
  table.clGetDeviceAndHostTimer = Entry<getBothTimers>::call;
  table.clRetainDevice = table.clReleaseDevice = Entry<accept<Device>>::call;
  table.clRetainDeviceEXT = table.clReleaseDeviceEXT = Entry<accept<Device>>::call;
  table.clUnloadCompiler = Entry<accept<>>::call;
  table.clUnloadPlatformCompiler = Entry<accept<Platform>>::call;
}

}  // namespace wavecc::opencl
