#include "opencl/session.h"

#include <cstdlib>
#include <numeric>
#include <stdexcept>

namespace wavecc::opencl {

Ints counting(size_t count) {
  Ints numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Session::Session() {
  setenv("OCL_ICD_VENDORS", WAVECC_VENDORS, 1);
  setenv("WAVECC_NO_CACHE", "1", 1);
  if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS) throw std::runtime_error("the loader finds no platform");
  EXPECT_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, nullptr));
  const auto listen = [](const char* message, const void*, size_t, void* user) {
    *static_cast<std::string*>(user) += message;
  };
  context = make(clReleaseContext, clCreateContext, nullptr, 1, &device, +listen, &messages);
  queue = makeQueue(0);
}

// In the order of making, so that each object outlives the application's hold on those that it needs.
Session::~Session() {
  for (const auto& release : releases) EXPECT_OK(release());
}

cl_command_queue Session::makeQueue(cl_command_queue_properties flags) {
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
  return make(clReleaseCommandQueue, clCreateCommandQueueWithProperties, context, device, properties);
}

cl_mem Session::bufferOf(Ints contents, cl_mem_flags flags) {
  return make(clReleaseMemObject, clCreateBuffer, context, flags | CL_MEM_COPY_HOST_PTR, 4 * contents.size(),
              contents.data());
}

Ints Session::contentsOf(cl_mem buffer) {
  Ints contents(valueFrom<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE) / 4);
  EXPECT_OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4 * contents.size(), contents.data(), 0, nullptr, nullptr));
  return contents;
}

cl_program Session::programOf(const char* source) {
  return make(clReleaseProgram, clCreateProgramWithSource, context, 1, &source, nullptr);
}

cl_program Session::programOfBinary(const std::string& binary) {
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  return make(clReleaseProgram, clCreateProgramWithBinary, context, 1, &device, &size, &bytes, nullptr);
}

cl_program Session::built(cl_program program, const char* options) {
  EXPECT_OK(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr)) << logOf(program);
  return program;
}

std::string Session::logOf(cl_program program) {
  return textFrom(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
}

cl_kernel Session::kernelOf(cl_program program, const char* name) {
  return make(clReleaseKernel, clCreateKernel, program, name);
}

}  // namespace wavecc::opencl
