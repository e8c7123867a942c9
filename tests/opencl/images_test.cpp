#include <cstring>

#include "opencl/session.h"

namespace wavecc::opencl {
namespace {

using Colour = std::array<float, 4>;
constexpr cl_image_format kInts = {CL_R, CL_SIGNED_INT32};
constexpr Triple kZero = {};

class Images : public Session {
 protected:
  cl_mem imageOf(const cl_image_format& format, const cl_image_desc& shape, cl_mem_flags flags = 0,
                 void* host = nullptr) {
    return make(clReleaseMemObject, clCreateImage, context, flags, &format, &shape, host);
  }

  Ints texelsOf(cl_mem image, const Triple& size) {
    Ints texels(size[0] * size[1] * size[2]);
    EXPECT_OK(
        clEnqueueReadImage(queue, image, CL_TRUE, kZero.data(), size.data(), 0, 0, texels.data(), 0, nullptr, nullptr));
    return texels;
  }
};

TEST_F(Images, KernelsReadAndWriteEveryType) {
  cl_program program = built(programOf(R"(
    #pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
    #define X (int)get_global_id(0)
    #define XY (int2)(X, get_global_id(1))
    #define XYZ (int4)(XY, get_global_id(2), 0)
    #define ADD(type, at) kernel void on_##type(read_only type in, write_only type out) { \
      write_imagei(out, at, read_imagei(in, at) + 100 * get_image_width(in)); }
    ADD(image1d_t, X) ADD(image1d_buffer_t, X) ADD(image1d_array_t, XY)
    ADD(image2d_t, XY) ADD(image2d_array_t, XYZ) ADD(image3d_t, XYZ))"));
  const struct {
    const char* kernel;
    cl_image_desc shape;
    Triple size;
  } rows[] = {{"on_image1d_t", {CL_MEM_OBJECT_IMAGE1D, 5}, {5, 1, 1}},
              {"on_image1d_buffer_t", {CL_MEM_OBJECT_IMAGE1D_BUFFER, 5}, {5, 1, 1}},
              {"on_image1d_array_t", {CL_MEM_OBJECT_IMAGE1D_ARRAY, 5, 0, 0, 3}, {5, 3, 1}},
              {"on_image2d_t", {CL_MEM_OBJECT_IMAGE2D, 5, 3}, {5, 3, 1}},
              {"on_image2d_array_t", {CL_MEM_OBJECT_IMAGE2D_ARRAY, 5, 3, 0, 2}, {5, 3, 2}},
              {"on_image3d_t", {CL_MEM_OBJECT_IMAGE3D, 5, 3, 2}, {5, 3, 2}}};
  for (auto [name, shape, size] : rows) {
    Ints texels = counting(size[0] * size[1] * size[2]);
    cl_mem pair[2];
    for (cl_mem& image : pair) {
      if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) shape.buffer = bufferOf(Ints(5));
      image = imageOf(kInts, shape);
    }
    EXPECT_OK(clEnqueueCopyBufferToImage(queue, bufferOf(texels), pair[0], 0, kZero.data(), size.data(), 0, nullptr,
                                         nullptr));
    run(kernelOf(program, name), {size.begin(), size.end()}, pair[0], pair[1]);
    for (int& texel : texels) texel += 500;
    EXPECT_EQ(texelsOf(pair[1], size), texels) << name;
  }
  EXPECT_EQ(set(kernelOf(program, "on_image3d_t"), 0, imageOf(kInts, rows[0].shape)), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(set(kernelOf(program, "on_image1d_t"), 1, imageOf(kInts, rows[0].shape, CL_MEM_READ_ONLY)),
            CL_INVALID_ARG_VALUE);
}

TEST_F(Images, EachOrderHasItsPlacesInMemoryAndItsBorder) {
  cl_program program = built(programOf(R"(
    kernel void store(write_only image1d_t image, float4 colour) { write_imagef(image, 1, colour); }
    kernel void load(read_only image1d_t image, sampler_t sampler, global float4* out, global int2* format) {
      out[0] = read_imagef(image, sampler, 0);
      out[1] = read_imagef(image, sampler, 2);
      *format = (int2)(get_image_channel_order(image), get_image_channel_data_type(image));
    })"));
  constexpr Colour kColour = {1.0F, 0.2F, 0.0F, 0.6F};
  const struct {
    cl_image_format format;
    uint32_t bits;
    Colour read;
    float borderAlpha;
  } rows[] = {{{CL_RGBA, CL_UNORM_INT8}, 0x990033ff, kColour, 0},
              {{CL_BGRA, CL_UNORM_INT8}, 0x99ff3300, kColour, 0},
              {{CL_ARGB, CL_UNORM_INT8}, 0x0033ff99, kColour, 0},
              {{CL_ABGR, CL_UNORM_INT8}, 0xff330099, kColour, 0},
              {{CL_RG, CL_UNORM_INT16}, 0x3333ffff, {1, 0.2F, 0, 1}, 1},
              {{CL_RA, CL_UNORM_INT8}, 0x99ff, {1, 0, 0, 0.6F}, 0},
              {{CL_A, CL_UNORM_INT8}, 0x99, {0, 0, 0, 0.6F}, 0},
              {{CL_INTENSITY, CL_HALF_FLOAT}, 0x3c00, {1, 1, 1, 1}, 0},
              {{CL_LUMINANCE, CL_FLOAT}, 0x3f800000, {1, 1, 1, 1}, 1},
              {{CL_RGB, CL_UNORM_SHORT_565}, 31 << 11 | 13 << 5, {1, 13 / 63.0F, 0, 1}, 1},
              {{CL_RGB, CL_UNORM_SHORT_555}, 31 << 10 | 6 << 5, {1, 6 / 31.0F, 0, 1}, 1},
              {{CL_RGB, CL_UNORM_INT_101010}, 1023 << 20 | 205 << 10, {1, 205 / 1023.0F, 0, 1}, 1}};
  const cl_sampler_properties clamped[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0};
  cl_sampler sampler = make(clReleaseSampler, clCreateSamplerWithProperties, context, clamped);
  for (const auto& row : rows) {
    SCOPED_TRACE(&row - rows);
    cl_mem image = imageOf(row.format, {CL_MEM_OBJECT_IMAGE1D, 2});
    const Triple one = {1, 1, 1};
    EXPECT_OK(clEnqueueFillImage(queue, image, kColour.data(), kZero.data(), one.data(), 0, nullptr, nullptr));
    run(kernelOf(program, "store"), {1}, image, kColour);
    for (const size_t x : {0, 1}) {
      uint32_t bits = 0;
      EXPECT_OK(
          clEnqueueReadImage(queue, image, CL_TRUE, Triple{x}.data(), one.data(), 0, 0, &bits, 0, nullptr, nullptr));
      EXPECT_EQ(bits, row.bits) << x;
    }
    cl_mem out = bufferOf(Ints(8)), format = bufferOf(Ints(2));
    run(kernelOf(program, "load"), {1}, image, sampler, out, format);
    Colour colours[2];
    std::memcpy(colours, contentsOf(out).data(), sizeof colours);
    EXPECT_THAT(colours[0], testing::Pointwise(testing::FloatEq(), row.read));
    EXPECT_EQ(colours[1], (Colour{0, 0, 0, row.borderAlpha}));
    EXPECT_EQ(contentsOf(format), (Ints{int(row.format.image_channel_order), int(row.format.image_channel_data_type)}));
  }
}

TEST_F(Images, OneThatUsesTheHostsMemoryMapsIntoIt) {
  Ints host = counting(12);
  cl_mem image = imageOf(kInts, {CL_MEM_OBJECT_IMAGE2D, 3, 3, 0, 0, 16}, CL_MEM_USE_HOST_PTR, host.data());
  const Triple middle = {1, 1, 0}, pair = {2, 1, 1};
  EXPECT_OK(clEnqueueCopyImage(queue, image, image, kZero.data(), middle.data(), pair.data(), 0, nullptr, nullptr));
  size_t pitch = 0;
  void* mapped = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, middle.data(), pair.data(),
                                   &pitch, nullptr, 0, nullptr, nullptr, nullptr);
  EXPECT_EQ(mapped, &host[5]);
  EXPECT_EQ(pitch, 16);
  host[6] += 40;
  EXPECT_OK(clEnqueueUnmapMemObject(queue, image, mapped, 0, nullptr, nullptr));
  EXPECT_EQ(texelsOf(image, {3, 3, 1}), (Ints{0, 1, 2, 4, 0, 41, 8, 9, 10}));

  EXPECT_EQ(
      clEnqueueCopyImage(queue, image, image, kZero.data(), middle.data(), Triple{2, 2, 1}.data(), 0, nullptr, nullptr),
      CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueFillImage(queue, image, host.data(), middle.data(), Triple{3, 1, 1}.data(), 0, nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST_F(Images, ImpossibleOnesGetTheirErrors) {
  const cl_image_desc square = {CL_MEM_OBJECT_IMAGE2D, 4, 4};
  const std::tuple<cl_image_format, cl_image_desc, cl_int> rows[] = {
      {{CL_BGRA, CL_FLOAT}, square, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR},
      {{CL_FLOAT, CL_R}, square, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR},
      {{CL_DEPTH, CL_FLOAT}, square, CL_IMAGE_FORMAT_NOT_SUPPORTED},
      {kInts, {CL_MEM_OBJECT_IMAGE2D, 1 << 20, 4}, CL_INVALID_IMAGE_SIZE},
      {kInts, {CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 16}, CL_INVALID_IMAGE_DESCRIPTOR},
      {kInts, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 4}, CL_INVALID_IMAGE_DESCRIPTOR},
      {kInts, {CL_MEM_OBJECT_IMAGE3D, 16384, 16384, 2048}, CL_MEM_OBJECT_ALLOCATION_FAILURE}};
  for (const auto& [format, shape, error] : rows)
    EXPECT_EQ(errorOf(clCreateImage, context, 0, &format, &shape, nullptr), error);
}

}  // namespace
}  // namespace wavecc::opencl
