#include "drivers/opencl/device/properties.h"

#include <CL/cl_ext.h>

#include <array>
#include <thread>

#include "drivers/opencl/device/limits.h"
#include "frontend/opencl.h"
#include "target/image_layout.h"

namespace wavecc::opencl {
namespace {

using Names = std::vector<cl_name_version>;

struct Number {
  cl_uint name;
  uint8_t bytes;
  uint64_t value;
};

constexpr cl_version kVersion = CL_MAKE_VERSION(3, 0, 0);
constexpr cl_version kFirstVersion = CL_MAKE_VERSION(1, 0, 0);
constexpr unsigned kNewestSpirv = 4;
constexpr std::string_view kPlatformExtensions[] = {"cl_khr_icd", "cl_khr_il_program", "cl_khr_create_command_queue"};

constexpr cl_device_fp_config kIeee =
    CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;
constexpr uint64_t kAtomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
constexpr uint64_t kQueueProperties = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
constexpr uint8_t kSize = sizeof(size_t);

// clang-format off
constexpr Number kDeviceNumbers[] = {
    {CL_DEVICE_TYPE,                                    8,     CL_DEVICE_TYPE_GPU},
    {CL_DEVICE_VENDOR_ID,                               4,     0x1002},
    {CL_DEVICE_NUMERIC_VERSION,                         4,     kVersion},
    {CL_DEVICE_AVAILABLE,                               4,     CL_TRUE},
    {CL_DEVICE_COMPILER_AVAILABLE,                      4,     CL_TRUE},
    {CL_DEVICE_LINKER_AVAILABLE,                        4,     CL_TRUE},
    {CL_DEVICE_REFERENCE_COUNT,                         4,     1},
    {CL_DEVICE_MAX_CLOCK_FREQUENCY,                     4,     1000},
    {CL_DEVICE_PROFILING_TIMER_RESOLUTION,              kSize, 1},
    {CL_DEVICE_EXECUTION_CAPABILITIES,                  8,     CL_EXEC_KERNEL},
    {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,                8,     kQueueProperties},
    {CL_DEVICE_PREFERRED_INTEROP_USER_SYNC,             4,     CL_TRUE},

    {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS,                4,     3},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE,                     kSize, kLargestWorkgroup},
    {CL_DEVICE_MAX_PARAMETER_SIZE,                      kSize, 1024},
    {CL_DEVICE_PRINTF_BUFFER_SIZE,                      kSize, kPrintfBytes},

    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR,             4,     1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT,            4,     2},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT,              4,     1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG,             4,     1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF,             4,     2},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT,            4,     1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE,           4,     1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR,                4,     1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT,               4,     2},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_INT,                 4,     1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG,                4,     1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF,                4,     2},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,               4,     1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE,              4,     1},
    {CL_DEVICE_HALF_FP_CONFIG,                          8,     kIeee},
    {CL_DEVICE_SINGLE_FP_CONFIG,                        8,     kIeee},
    {CL_DEVICE_DOUBLE_FP_CONFIG,                        8,     kIeee},

    {CL_DEVICE_ADDRESS_BITS,                            4,     64},
    {CL_DEVICE_ENDIAN_LITTLE,                           4,     CL_TRUE},
    {CL_DEVICE_HOST_UNIFIED_MEMORY,                     4,     CL_TRUE},
    {CL_DEVICE_ERROR_CORRECTION_SUPPORT,                4,     CL_FALSE},
    {CL_DEVICE_GLOBAL_MEM_SIZE,                         8,     drivers::Gpu::kHeapBytes},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE,                      8,     kLargestAllocation},
    {CL_DEVICE_MEM_BASE_ADDR_ALIGN,                     4,     8 * kBufferAlignment},
    {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE,                4,     kBufferAlignment},
    {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE,                   4,     CL_READ_WRITE_CACHE},
    {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE,               4,     128},
    {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE,                   8,     16 << 10},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,                8,     16 << 20},
    {CL_DEVICE_MAX_CONSTANT_ARGS,                       4,     8},
    {CL_DEVICE_LOCAL_MEM_TYPE,                          4,     CL_LOCAL},
    {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,              8,     kAtomics},
    {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES,               8,     kAtomics | CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
    {CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT,     4,     0},
    {CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT,       4,     0},
    {CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT,        4,     0},

    {CL_DEVICE_IMAGE_SUPPORT,                           4,     CL_TRUE},
    {CL_DEVICE_MAX_READ_IMAGE_ARGS,                     4,     128},
    {CL_DEVICE_MAX_WRITE_IMAGE_ARGS,                    4,     64},
    {CL_DEVICE_MAX_SAMPLERS,                            4,     16},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH,                       kSize, target::kLargestImageSide},
    {CL_DEVICE_IMAGE2D_MAX_HEIGHT,                      kSize, target::kLargestImageSide},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH,                       kSize, target::kLargestImageSide},
    {CL_DEVICE_IMAGE3D_MAX_HEIGHT,                      kSize, target::kLargestImageSide},
    {CL_DEVICE_IMAGE3D_MAX_DEPTH,                       kSize, target::kMostImageLayers},
    {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,                    kSize, target::kMostImageLayers},
    {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,                   kSize, kMostBufferTexels},

    // The features that the device lacks.
    {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS,               4,     0},
    {CL_DEVICE_IMAGE_PITCH_ALIGNMENT,                   4,     0},
    {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT,            4,     0},
    {CL_DEVICE_PARENT_DEVICE,                           kSize, 0},
    {CL_DEVICE_PARTITION_MAX_SUB_DEVICES,               4,     0},
    {CL_DEVICE_PARTITION_PROPERTIES,                    kSize, 0},
    {CL_DEVICE_PARTITION_AFFINITY_DOMAIN,               8,     0},
    {CL_DEVICE_PARTITION_TYPE,                          kSize, 0},
    {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE,                kSize, 0},
    {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE,    kSize, 0},
    {CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,             8,     0},
    {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,              8,     0},
    {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE,          4,     0},
    {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE,                4,     0},
    {CL_DEVICE_MAX_ON_DEVICE_QUEUES,                    4,     0},
    {CL_DEVICE_MAX_ON_DEVICE_EVENTS,                    4,     0},
    {CL_DEVICE_SVM_CAPABILITIES,                        8,     0},
    {CL_DEVICE_PIPE_SUPPORT,                            4,     CL_FALSE},
    {CL_DEVICE_MAX_PIPE_ARGS,                           4,     0},
    {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS,            4,     0},
    {CL_DEVICE_PIPE_MAX_PACKET_SIZE,                    4,     0},
    {CL_DEVICE_MAX_NUM_SUB_GROUPS,                      4,     0},
    {CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS,  4,     CL_FALSE},
    {CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,          4,     CL_FALSE},
    {CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, 4,     CL_FALSE},
    {CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,           4,     CL_FALSE},
};
// clang-format on

cl_name_version named(std::string_view name, cl_version version) {
  cl_name_version entry = {.version = version};
  name.copy(entry.name, sizeof entry.name - 1);
  return entry;
}

Names platformExtensions() {
  Names names;
  for (const std::string_view name : kPlatformExtensions) names.push_back(named(name, kFirstVersion));
  return names;
}

Names languageParts(bool features) {
  Names names = features ? Names() : platformExtensions();
  for (const frontend::OpenClCapability& each : frontend::openClCapabilities())
    if (each.isFeature() == features) names.push_back(named(each.name, features ? kVersion : kFirstVersion));
  return names;
}

Names languageVersions() {
  Names names;
  for (unsigned minor = 0; minor <= 2; ++minor) names.push_back(named("OpenCL C", CL_MAKE_VERSION(1, minor, 0)));
  names.push_back(named("OpenCL C", kVersion));
  return names;
}

Names spirvVersions() {
  Names names;
  for (unsigned minor = 0; minor <= kNewestSpirv; ++minor)
    names.push_back(named("SPIR-V", CL_MAKE_VERSION(1, minor, 0)));
  return names;
}

std::string joined(const Names& names, bool withVersions = false) {
  std::string text;
  for (const cl_name_version& each : names) {
    text.append(text.empty() ? "" : " ").append(each.name);
    if (withVersions)
      text +=
          '_' + std::to_string(CL_VERSION_MAJOR(each.version)) + '.' + std::to_string(CL_VERSION_MINOR(each.version));
  }
  return text;
}

std::string versionText() { return std::string("OpenCL 3.0 wavecc ") + wavecc_version(); }

}  // namespace

Info getPlatformInfo(Platform& /*platform*/, cl_platform_info name) {
  switch (name) {
    case CL_PLATFORM_PROFILE: return "FULL_PROFILE";
    case CL_PLATFORM_VERSION: return versionText();
    case CL_PLATFORM_NUMERIC_VERSION: return kVersion;
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return "wavecc";
    case CL_PLATFORM_EXTENSIONS: return joined(platformExtensions());
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return platformExtensions();
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return cl_ulong{1};
    case CL_PLATFORM_ICD_SUFFIX_KHR: return "WAVECC";
    default: throw Failure{CL_INVALID_VALUE};
  }
}

Info getDeviceInfo(Device& device, cl_device_info name) {
  if (const Number* row = std::ranges::find(kDeviceNumbers, name, &Number::name); row != std::end(kDeviceNumbers))
    return row->bytes == 4 ? Info(cl_uint(row->value)) : Info(row->value);
  switch (name) {
    case CL_DEVICE_PLATFORM: return Platform::instance().handle();
    case CL_DEVICE_NAME: return std::string(device.chip.name) + " (wavecc emulator)";
    case CL_DEVICE_VENDOR: return "wavecc";
    case CL_DEVICE_PROFILE: return "FULL_PROFILE";
    case CL_DEVICE_VERSION: return versionText();
    case CL_DRIVER_VERSION: return std::string(wavecc_version());
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return "v0000-01-01-00";  // The customary way to say none.
    case CL_DEVICE_OPENCL_C_VERSION: return "OpenCL C 1.2 wavecc";
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS: return languageVersions();
    case CL_DEVICE_OPENCL_C_FEATURES: return languageParts(true);
    case CL_DEVICE_EXTENSIONS: return joined(languageParts(false));
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return languageParts(false);
    case CL_DEVICE_IL_VERSION: return joined(spirvVersions(), true);
    case CL_DEVICE_ILS_WITH_VERSION: return spirvVersions();
    case CL_DEVICE_BUILT_IN_KERNELS: return "";
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: return Info::empty();
    case CL_DEVICE_MAX_COMPUTE_UNITS: return cl_uint{std::max(std::thread::hardware_concurrency(), 1U)};
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return std::array{kLargestWorkgroup, kLargestWorkgroup, kLargestWorkgroup};
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return size_t{device.settings.waveSize};
    case CL_DEVICE_LOCAL_MEM_SIZE: return cl_ulong{device.chip.limits.ldsPerWorkgroup};
    default: throw Failure{CL_INVALID_VALUE};
  }
}

}  // namespace wavecc::opencl
