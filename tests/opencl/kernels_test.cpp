// Arguments, launches, faults and printf.
#include <cstdlib>

#include "opencl/session.h"

namespace wavecc::opencl {
namespace {

using Kernels = Session;
using testing::HasSubstr;

TEST_F(Kernels, ALaunchHasItsGridAndTheArgumentsOfItsMoment) {
  cl_kernel kernel = kernelOf(R"(
    kernel void test(global int* out, local int* room, char scale, long2 bias, global int* absent) {
      const int lane = get_local_id(0), x = get_global_id(0), y = get_global_id(1);
      room[lane] = x;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[(y - 20) * 4 + x - 10] = room[1 - lane] + scale * y + bias.y + (absent ? 1 : 0);
    })");
  const size_t offset[] = {10, 20}, global[] = {4, 2}, local[] = {2, 1};
  cl_event gate = userEvent();
  const auto enqueue = [&](const size_t* size) {
    return clEnqueueNDRangeKernel(queue, kernel, 2, offset, global, size, 1, &gate, nullptr);
  };
  cl_mem buffer = bufferOf(Ints(8));
  EXPECT_OK(set(kernel, 0, buffer));
  EXPECT_OK(set(kernel, 1, Local{1 << 20}));
  EXPECT_OK(set(kernel, 2, cl_char{100}));
  EXPECT_OK(set(kernel, 3, cl_long2{{0, 10000}}));
  EXPECT_EQ(enqueue(local), CL_INVALID_KERNEL_ARGS);
  EXPECT_OK(set(kernel, 4, cl_mem{}));
  EXPECT_EQ(enqueue(local), CL_OUT_OF_RESOURCES);
  EXPECT_OK(set(kernel, 1, Local{8}));
  EXPECT_EQ(enqueue(Triple{3, 1}.data()), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(enqueue(Triple{0, 1}.data()), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_OK(enqueue(local));
  EXPECT_OK(set(kernel, 2, cl_char{0}));
  EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(contentsOf(buffer), (Ints{12011, 12010, 12013, 12012, 12111, 12110, 12113, 12112}));

  EXPECT_EQ(set(kernel, 5, 0), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(set(kernel, 2, 0), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(set(kernel, 1, 0), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(set(kernel, 0, queue), CL_INVALID_MEM_OBJECT);
}

// clang-22 gives the first an undefined operand of the wrong type, and the second a negative alignment.
TEST_F(Kernels, FlawedModulesFromClangStillRun) {
  cl_program program = built(programOf(R"(
    kernel void even(global float8* in, global float4* out) { out[get_global_id(0)] = in[get_global_id(0)].even; }
    kernel void aligned(global int* out) {
      volatile int before = 0;
      volatile long16 wide = 0;
      volatile uintptr_t address = (uintptr_t)&wide;
      *out = address % 128;
    })"));
  cl_mem out = bufferOf(Ints(4));
  run(kernelOf(program, "even"), {1}, bufferOf({1, 2, 3, 4, 5, 6, 7, 8}), out);
  EXPECT_EQ(contentsOf(out), (Ints{1, 3, 5, 7}));
  run(kernelOf(program, "aligned"), {1}, out);
  EXPECT_EQ(contentsOf(out)[0], 0);
}

TEST_F(Kernels, AVectorTypeHintKeepsItsSign) {
  for (const std::string type : {"uchar", "int4", "uint4", "ulong16", "float2", "double"}) {
    const std::string attribute = "vec_type_hint(" + type + ")";
    const std::string source = "__attribute__((" + attribute + ")) kernel void test() {}";
    cl_kernel kernel = kernelOf(built(programOf(source.c_str())));
    EXPECT_EQ(textFrom(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES), attribute);
  }
}

TEST_F(Kernels, QueriesGiveWhatTheSourceDeclares) {
  cl_program program = programOf(R"(
    __attribute__((reqd_work_group_size(4, 2, 1)))
    kernel void test(global const float4* restrict in, constant int* table, write_only image2d_t picture, uint count) {})");
  cl_kernel kernel = kernelOf(built(program, "-cl-kernel-arg-info"));
  EXPECT_EQ(valueFrom<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS), 4);
  EXPECT_EQ(textFrom(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES), "reqd_work_group_size(4,2,1)");
  EXPECT_EQ(valueFrom<Triple>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
            (Triple{4, 2, 1}));
  EXPECT_EQ(textFrom(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "float4*");
  EXPECT_EQ(textFrom(clGetKernelArgInfo, kernel, 3, CL_KERNEL_ARG_TYPE_NAME), "uint");
  EXPECT_EQ(textFrom(clGetKernelArgInfo, kernel, 3, CL_KERNEL_ARG_NAME), "count");
  EXPECT_EQ(valueFrom<cl_bitfield>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
            CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
  EXPECT_EQ(valueFrom<cl_uint>(clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
            CL_KERNEL_ARG_ADDRESS_CONSTANT);
  EXPECT_EQ(valueFrom<cl_uint>(clGetKernelArgInfo, kernel, 2, CL_KERNEL_ARG_ACCESS_QUALIFIER),
            CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
}

TEST_F(Kernels, AFaultFailsTheEventAndTheNextWait) {
  cl_kernel kernel = kernelOf("kernel void test(global int* out) { out[get_global_id(0)] = 1; }");
  cl_mem buffer = bufferOf(Ints(4));
  EXPECT_OK(set(kernel, 0, buffer));
  const size_t global = std::getenv("WAVECC_DEBUG") ? 5 : 65;  // Only validation ends a buffer at its own size.
  cl_event event = nullptr;
  EXPECT_OK(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, nullptr, 0, nullptr, &event));
  EXPECT_EQ(valueFrom<cl_int>(clGetEventInfo, keep(clReleaseEvent, event), CL_EVENT_COMMAND_EXECUTION_STATUS),
            CL_OUT_OF_RESOURCES);
  EXPECT_THAT(messages, testing::AllOf(HasSubstr("kernel 'test'"), HasSubstr("outside every allocation")));
  EXPECT_EQ(clFinish(queue), CL_OUT_OF_RESOURCES);

  run(make(clReleaseKernel, clCloneKernel, kernel), {4}, buffer);
  EXPECT_EQ(contentsOf(buffer), Ints(4, 1));
}

TEST_F(Kernels, TheApplicationsOwnMemoryEndsAtItsLastByte) {
  cl_program program = built(programOf(R"(
      kernel void get(constant uchar* in, global int* out) { *out = in[4]; }
      kernel void put(global uchar* out) { out[5] = 0; })"));
  alignas(4) std::array<uint8_t, 8> host = {1, 2, 3, 4, 5, 6, 7, 8};
  cl_mem buffer = make(clReleaseMemObject, clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 5, host.data());
  cl_mem out = bufferOf({0});
  run(kernelOf(program, "get"), {1}, buffer, out);
  EXPECT_EQ(contentsOf(out), Ints{5});
  run(kernelOf(program, "put"), {1}, buffer);
  EXPECT_EQ(clFinish(queue), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(host[5], 6);
}

TEST_F(Kernels, ABufferThatHasEndedIsNoArgument) {
  cl_kernel kernel = kernelOf("kernel void test(global int* out) { *out = 1; }");
  cl_mem buffer = clCreateBuffer(context, 0, 4, nullptr, nullptr);
  EXPECT_OK(set(kernel, 0, buffer));
  EXPECT_OK(clReleaseMemObject(buffer));
  const size_t global = 1;
  EXPECT_EQ(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, nullptr, 0, nullptr, nullptr),
            CL_INVALID_KERNEL_ARGS);
}

TEST_F(Kernels, PrintfWritesWhatTheSpecificationShows) {
  cl_kernel kernel = kernelOf(R"(
    kernel void test(int number) {
      printf("f4 = %2.2v4hlf\n", (float4)(1.0f, 2.0f, 3.0f, 4.0f));
      printf("uc = %#v4hhx\n", (uchar4)(0xFA, 0xFB, 0xFC, 0xFD));
      printf("%s: %-4d|%5.1e|%c|100%%|%lu|%hhd\\n\n", "text", number, 1250.5, 'x', 1UL << 40, 255);
      printf("%v3hd\n", (short3)(-1, 2, number));
    })");
  testing::internal::CaptureStdout();
  run(kernel, {1}, -7);
  EXPECT_OK(clFinish(queue)) << messages;
  EXPECT_EQ(
      testing::internal::GetCapturedStdout(),
      "f4 = 1.00,2.00,3.00,4.00\nuc = 0xfa,0xfb,0xfc,0xfd\ntext: -7  |1.3e+03|x|100%|1099511627776|-1\\n\n-1,2,-7\n");
}

TEST_F(Kernels, PrintfWorksInAFunctionThatIsNoKernel) {
  for (const char* options : {"", "-cl-opt-disable"}) {
    cl_program program = programOf(R"(
      int show(int number) { printf("number %d\n", number); return number; }
      kernel void test(global int* out) { *out = show(7); })");
    cl_kernel kernel = kernelOf(built(program, options));
    testing::internal::CaptureStdout();
    run(kernel, {1}, bufferOf({0}));
    EXPECT_OK(clFinish(queue)) << messages;
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "number 7\n") << options;
  }
}

}  // namespace
}  // namespace wavecc::opencl
