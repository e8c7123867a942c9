#include "opencl/session.h"

namespace wavecc::opencl {
namespace {

using Buffers = Session;

TEST_F(Buffers, CopiesAndFillsReachOnlyTheirRange) {
  cl_mem source = bufferOf(counting(8)), target = bufferOf(Ints(8, -1));
  const int pattern[] = {7, 9};
  EXPECT_OK(clEnqueueCopyBuffer(queue, source, target, 20, 0, 4, 0, nullptr, nullptr));
  EXPECT_OK(clEnqueueFillBuffer(queue, target, pattern, 8, 8, 16, 0, nullptr, nullptr));
  EXPECT_OK(clEnqueueWriteBuffer(queue, target, CL_FALSE, 28, 4, &pattern[1], 0, nullptr, nullptr));
  EXPECT_EQ(contentsOf(target), (Ints{5, -1, 7, 9, 7, 9, -1, 9}));

  EXPECT_EQ(clEnqueueCopyBuffer(queue, source, source, 0, 4, 8, 0, nullptr, nullptr), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueCopyBuffer(queue, source, target, SIZE_MAX - 1, 0, 4, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueFillBuffer(queue, target, pattern, 8, 4, 8, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueFillBuffer(queue, target, pattern, 8, 0, 40, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(Buffers, RectanglesFollowTheirPitches) {
  // Two slices of three rows of four.
  cl_mem buffer = bufferOf(counting(24));
  const Triple origin = {4, 1, 0}, zero = {}, region = {8, 2, 2};
  Ints host(8);
  EXPECT_OK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin.data(), zero.data(), region.data(), 16, 48, 0, 0,
                                    host.data(), 0, nullptr, nullptr));
  EXPECT_EQ(host, (Ints{5, 6, 9, 10, 17, 18, 21, 22}));

  // The two halves of each row lie between one another, but do not overlap.
  const auto copyTo = [&](const Triple& to) {
    return clEnqueueCopyBufferRect(queue, buffer, buffer, zero.data(), to.data(), Triple{8, 3, 1}.data(), 16, 0, 16, 0,
                                   0, nullptr, nullptr);
  };
  EXPECT_OK(copyTo({8, 0, 0}));
  EXPECT_EQ(copyTo({4, 2, 0}), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(copyTo({0, 4, 0}), CL_INVALID_VALUE);
  EXPECT_OK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, Triple{0, 0, 1}.data(), zero.data(),
                                     Triple{4, 2, 1}.data(), 16, 48, 8, 0, host.data(), 0, nullptr, nullptr));
  EXPECT_EQ(contentsOf(buffer),
            (Ints{0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 5, 13, 14, 15, 9, 17, 18, 19, 20, 21, 22, 23}));
}

TEST_F(Buffers, APartSharesItsParentsBytesAndLimits) {
  Ints host = counting(64);
  cl_mem whole =
      make(clReleaseMemObject, clCreateBuffer, context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, 256, host.data());
  const cl_buffer_region region = {128, 8}, misaligned = {4, 8}, outside = {256, 8};
  cl_mem part = make(clReleaseMemObject, clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  EXPECT_EQ(contentsOf(part), (Ints{32, 33}));
  EXPECT_EQ(valueFrom<void*>(clGetMemObjectInfo, part, CL_MEM_HOST_PTR), &host[32]);
  EXPECT_EQ(valueFrom<cl_mem_flags>(clGetMemObjectInfo, part, CL_MEM_FLAGS), CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY);
  EXPECT_EQ(clEnqueueCopyBuffer(queue, whole, part, 132, 0, 8, 0, nullptr, nullptr), CL_MEM_COPY_OVERLAP);

  const auto errorOfPart = [](cl_mem parent, cl_mem_flags flags, const cl_buffer_region& where) {
    return errorOf(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &where);
  };
  EXPECT_EQ(errorOfPart(whole, 0, misaligned), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EXPECT_EQ(errorOfPart(whole, 0, outside), CL_INVALID_VALUE);
  EXPECT_EQ(errorOfPart(whole, CL_MEM_READ_WRITE, region), CL_INVALID_VALUE);
  EXPECT_EQ(errorOfPart(part, 0, region), CL_INVALID_MEM_OBJECT);
}

TEST_F(Buffers, AMapGivesTheBytesUntilItIsUndone) {
  cl_mem buffer = bufferOf(counting(4));
  auto* mapped =
      static_cast<int*>(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 8, 4, 0, nullptr, nullptr, nullptr));
  ASSERT_NE(mapped, nullptr);
  *mapped += 40;
  EXPECT_EQ(clEnqueueUnmapMemObject(queue, buffer, mapped, 1, nullptr, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(valueFrom<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
  EXPECT_OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
  EXPECT_EQ(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(contentsOf(buffer), (Ints{0, 1, 42, 3}));
}

TEST_F(Buffers, FlagsAreCheckedAndObeyed) {
  int value = 0;
  EXPECT_EQ(errorOf(clCreateBuffer, context, 0, 0, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(errorOf(clCreateBuffer, context, 0, SIZE_MAX, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(errorOf(clCreateBuffer, context, 0, 4, &value), CL_INVALID_HOST_PTR);
  EXPECT_EQ(errorOf(clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr), CL_INVALID_VALUE);
  cl_mem buffer = bufferOf({1}, CL_MEM_HOST_READ_ONLY);
  EXPECT_EQ(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 0, nullptr, nullptr), CL_INVALID_OPERATION);
  EXPECT_EQ(errorOf(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, nullptr, nullptr),
            CL_INVALID_OPERATION);
  EXPECT_EQ(contentsOf(buffer), Ints{1});
}

}  // namespace
}  // namespace wavecc::opencl
