// The platform, the device, and the lives of objects.
#include <cstdlib>

#include "opencl/session.h"

namespace wavecc::opencl {
namespace {

using Objects = Session;
using testing::HasSubstr;
using testing::StartsWith;

TEST_F(Objects, TheDeviceReportsVersionThreeAndItsOptionalParts) {
  EXPECT_THAT(textFrom(clGetPlatformInfo, platform, CL_PLATFORM_VERSION), StartsWith("OpenCL 3.0 "));
  EXPECT_THAT(textFrom(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION), StartsWith("SPIR-V_1.0 "));
  const std::string extensions = textFrom(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  for (const char* name : {"cl_khr_fp16", "cl_khr_fp64", "cl_khr_il_program"}) EXPECT_THAT(extensions, HasSubstr(name));
  for (const cl_name_version& each :
       listFrom<cl_name_version>(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS_WITH_VERSION))
    EXPECT_THAT(extensions, HasSubstr(each.name));
  EXPECT_TRUE(valueFrom<cl_bool>(clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT));
  EXPECT_EQ(valueFrom<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM), platform);

  size_t size = 0;
  for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; ++name) {
    const bool isUnassigned = name == 0x105F || (name >= 0x106A && name <= 0x106E);
    EXPECT_EQ(clGetDeviceInfo(device, name, 0, nullptr, &size), isUnassigned ? CL_INVALID_VALUE : CL_SUCCESS) << name;
  }
  EXPECT_EQ(clGetDeviceInfo(device, CL_DEVICE_TYPE, 4, &size, nullptr), CL_INVALID_VALUE);
}

// The driver reads its settings once, so this needs a new process.
TEST(SettingsDeathTest, ABadOneLeavesNoPlatformAndSaysWhy) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto countPlatforms = [] {
    setenv("OCL_ICD_VENDORS", WAVECC_VENDORS, 1);
    setenv("WAVECC_GPU", "voodoo", 1);
    cl_uint count = 0;
    clGetPlatformIDs(0, nullptr, &count);
    return int(count);
  };
  EXPECT_EXIT(std::exit(countPlatforms()), testing::ExitedWithCode(0), "WAVECC_GPU is 'voodoo'");
}

TEST_F(Objects, BadHandlesAndPropertiesGetTheirErrors) {
  cl_uint count = 0;
  EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 0, nullptr, &count), CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(clGetDeviceIDs(platform, 1 << 20, 0, nullptr, &count), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(clRetainMemObject(reinterpret_cast<cl_mem>(queue)), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(errorOf(clCreateCommandQueueWithProperties, context, nullptr, nullptr), CL_INVALID_DEVICE);

  const cl_context_properties twice[] = {CL_CONTEXT_INTEROP_USER_SYNC, 1, CL_CONTEXT_INTEROP_USER_SYNC, 1, 0};
  EXPECT_EQ(errorOf(clCreateContext, twice, 1, &device, nullptr, nullptr), CL_INVALID_PROPERTY);
  const cl_queue_properties onDevice[] = {CL_QUEUE_PROPERTIES,
                                          CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  EXPECT_EQ(errorOf(clCreateCommandQueueWithProperties, context, device, onDevice), CL_INVALID_QUEUE_PROPERTIES);
  EXPECT_EQ(errorOf(clCreatePipe, context, 0, 4, 4, nullptr), CL_INVALID_OPERATION);
  EXPECT_EQ(clSVMAlloc(context, 0, 4, 0), nullptr);

  cl_context other = make(clReleaseContext, clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  cl_mem foreign = make(clReleaseMemObject, clCreateBuffer, other, 0, 4, nullptr);
  EXPECT_EQ(clEnqueueReadBuffer(queue, foreign, CL_TRUE, 0, 4, &count, 0, nullptr, nullptr), CL_INVALID_CONTEXT);
}

TEST_F(Objects, OneEndsOnlyWhenNothingNeedsIt) {
  static std::string ended;
  ended.clear();
  const auto note = [](auto, void* letter) { ended += *static_cast<char*>(letter); };
  std::string letters = "abc";
  cl_context own = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue ownQueue = clCreateCommandQueueWithProperties(own, device, nullptr, nullptr);
  cl_mem buffer = clCreateBuffer(own, 0, 4, nullptr, nullptr);
  cl_event gate = clCreateUserEvent(own, nullptr);
  EXPECT_OK(clSetMemObjectDestructorCallback(buffer, note, &letters[0]));
  EXPECT_OK(clSetMemObjectDestructorCallback(buffer, note, &letters[1]));
  EXPECT_OK(clSetContextDestructorCallback(own, note, &letters[2]));
  const int value = 1;
  EXPECT_OK(clEnqueueWriteBuffer(ownQueue, buffer, CL_FALSE, 0, 4, &value, 1, &gate, nullptr));

  EXPECT_OK(clReleaseContext(own));
  EXPECT_OK(clReleaseCommandQueue(ownQueue));
  EXPECT_OK(clReleaseMemObject(buffer));
  EXPECT_EQ(ended, "");
  EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(ended, "ba");
  EXPECT_OK(clReleaseEvent(gate));
  EXPECT_EQ(ended, "bac");
}

}  // namespace
}  // namespace wavecc::opencl
