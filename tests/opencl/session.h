// A context and a queue on wavecc's driver, through the system's loader. It releases all that it makes.
#pragma once

#include <CL/cl.h>
#include <gmock/gmock.h>

#include <array>
#include <functional>
#include <string>
#include <vector>

#define EXPECT_OK(call) EXPECT_EQ(call, CL_SUCCESS)

namespace wavecc::opencl {

using Ints = std::vector<int>;
using Triple = std::array<size_t, 3>;

// The argument for a pointer to local memory.
struct Local {
  size_t bytes;
};

template <typename T, typename Query, typename... Keys>
std::vector<T> listFrom(Query query, Keys... keys) {
  size_t bytes = 0;
  EXPECT_OK(query(keys..., 0, nullptr, &bytes));
  std::vector<T> list(bytes / sizeof(std::array<T, 1>));
  EXPECT_OK(query(keys..., bytes, static_cast<void*>(list.data()), nullptr));
  return list;
}

template <typename T, typename Query, typename... Keys>
T valueFrom(Query query, Keys... keys) {
  const std::vector<T> list = listFrom<T>(query, keys...);
  EXPECT_EQ(list.size(), 1);
  return list.at(0);
}

template <typename Query, typename... Keys>
std::string textFrom(Query query, Keys... keys) {
  const std::vector<char> list = listFrom<char>(query, keys...);
  EXPECT_EQ(list.at(list.size() - 1), 0);
  return list.data();
}

// The error of a command that makes an object, which must then give none.
template <typename Command, typename... Arguments>
cl_int errorOf(Command command, Arguments... arguments) {
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(command(arguments..., &code), nullptr);
  return code;
}

Ints counting(size_t count);

class Session : public testing::Test {
 protected:
  Session();
  ~Session() override;

  template <typename Handle, typename Command, typename... Arguments>
  Handle make(cl_int (*release)(Handle), Command command, Arguments... arguments) {
    cl_int code = CL_INVALID_VALUE;
    Handle handle = command(arguments..., &code);
    EXPECT_OK(code);
    return keep(release, handle);
  }

  template <typename Handle>
  Handle keep(cl_int (*release)(Handle), Handle handle) {
    releases.emplace_back([=] { return release(handle); });
    return handle;
  }

  cl_command_queue makeQueue(cl_command_queue_properties flags);
  cl_event userEvent() { return make(clReleaseEvent, clCreateUserEvent, context); }
  cl_mem bufferOf(Ints contents, cl_mem_flags flags = 0);
  Ints contentsOf(cl_mem buffer);

  cl_program programOf(const char* source);
  cl_program programOfBinary(const std::string& binary);
  cl_program built(cl_program program, const char* options = nullptr);
  std::string logOf(cl_program program);
  cl_kernel kernelOf(cl_program program, const char* name = "test");
  cl_kernel kernelOf(const char* source) { return kernelOf(built(programOf(source))); }

  static cl_int set(cl_kernel kernel, cl_uint index, Local room) {
    return clSetKernelArg(kernel, index, room.bytes, nullptr);
  }
  template <typename T>
  static cl_int set(cl_kernel kernel, cl_uint index, const T& value) {
    return clSetKernelArg(kernel, index, sizeof(std::array<T, 1>), static_cast<const void*>(&value));
  }

  template <typename... Arguments>
  void run(cl_kernel kernel, std::vector<size_t> global, const Arguments&... arguments) {
    cl_uint index = 0;
    for (const cl_int code : {set(kernel, index++, arguments)...}) EXPECT_OK(code);
    EXPECT_OK(
        clEnqueueNDRangeKernel(queue, kernel, global.size(), nullptr, global.data(), nullptr, 0, nullptr, nullptr));
  }

  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  std::string messages;  // That the context has reported.
  std::vector<std::function<cl_int()>> releases;
};

}  // namespace wavecc::opencl
