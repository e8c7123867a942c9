// What the ICD loader sees: one exported function, through which it finds the platform and its table.
#include <new>
#include <string_view>

#include "drivers/gpu.h"
#include "drivers/opencl/api/entry_point.h"
#include "drivers/opencl/device/platform.h"

namespace wavecc::opencl {
namespace {

void* findFunction(const char* name) noexcept {
  const Table& table = dispatchTable();
  const std::pair<std::string_view, void*> functions[] = {
      {"clIcdGetPlatformIDsKHR", reinterpret_cast<void*>(table.clGetPlatformIDs)},
      {"clGetPlatformInfo", reinterpret_cast<void*>(table.clGetPlatformInfo)},
      {"clCreateProgramWithILKHR", reinterpret_cast<void*>(table.clCreateProgramWithIL)},
      {"clCreateCommandQueueWithPropertiesKHR", reinterpret_cast<void*>(table.clCreateCommandQueueWithProperties)},
  };
  for (const auto& [known, function] : functions)
    if (name && known == name) return function;
  return nullptr;
}

void* findFunctionOfPlatform(cl_platform_id platform, const char* name) noexcept {
  try {
    Platform::from(platform);
    return findFunction(name);
  } catch (const Failure&) {
    return nullptr;
  }
}

Table makeTable() {
  Table table = {};
  for (const auto add :
       {addAbsentEntries, addBufferEntries, addBufferTransferEntries, addBuildEntries, addContextEntries,
        addEventEntries, addImageEntries, addImageTransferEntries, addKernelEntries, addLaunchEntries, addMapEntries,
        addMemoryEntries, addPlatformEntries, addProgramEntries, addQueueEntries, addSamplerEntries})
    add(table);
  table.clGetExtensionFunctionAddress = findFunction;
  table.clGetExtensionFunctionAddressForPlatform = findFunctionOfPlatform;
  return table;
}

}  // namespace

const Table& dispatchTable() {
  static const Table table = makeTable();
  return table;
}

cl_int codeOfException() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.code;
  } catch (const drivers::BadSetting&) {
    return CL_PLATFORM_NOT_FOUND_KHR;
  } catch (const drivers::OutOfGpuMemory&) {
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  } catch (const std::bad_alloc&) {
    return CL_OUT_OF_HOST_MEMORY;
  } catch (...) {
    return CL_OUT_OF_RESOURCES;
  }
}

}  // namespace wavecc::opencl

// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name): Khronos names it.
extern "C" WAVECC_API void* clGetExtensionFunctionAddress(const char* name) {
  return wavecc::opencl::findFunction(name);
}
