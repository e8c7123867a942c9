// A kernel's images and samplers, against the addressing and filtering rules of the OpenCL specification.
#include <gmock/gmock.h>

#include <algorithm>

#include "program.h"
#include "target/image_descriptors.h"
#include "wavecc/kernel_runtime.h"

namespace wavecc::test {
namespace {

using testing::ElementsAre;
using enum target::ImageType;

constexpr uint32_t kHsaFloat = 15;
constexpr uint32_t kHsaR = 1;
constexpr target::Swizzle kRed = {target::Select::X, target::Select::Zero, target::Select::Zero, target::Select::One};

// One channel of floats. A texel holds 1 + x + 10 y + 100 z + 1000 layer.
struct Image {
  Image(Program& program, const target::Chip& chip, target::ImageType type, target::Extent size, uint32_t layers = 1) {
    const target::ImageShape shape{target::Format::R32Float, size};
    const target::LevelLayout level = target::levelLayout(shape, 0);
    std::vector<float> values(layers * target::layerPitch(shape) / sizeof(float));
    for (uint32_t i = 0; i < layers * size[2] * size[1] * size[0]; ++i) {
      const uint32_t x = i % size[0], y = i / size[0] % size[1], z = i / size[0] / size[1] % size[2];
      const uint32_t layer = i / size[0] / size[1] / size[2];
      values[(layer * target::layerPitch(shape) + level.offsetOf(x, y, z)) / 4] =
          float(1 + x + 10 * y + 100 * z + 1000 * layer);
    }
    texels = program.upload(values);
    wavecc_kernel_image record{.channel_type = kHsaFloat, .channel_order = kHsaR, .width = size[0]};
    std::ranges::copy(target::imageDescriptor(chip, {.address = texels,
                                                     .type = type,
                                                     .shape = shape,
                                                     .layerCount = layers,
                                                     .swizzle = kRed,
                                                     .isForKernel = true}),
                      record.descriptor);
    argument = program.upload(std::vector{record});
  }

  uint64_t texels, argument;
};

constexpr const char* kSource = R"(
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void sample(global float* out, read_only image2d_t flat, read_only image2d_array_t stack, read_only image3d_t box,
                   sampler_t given) {
  const sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
  const sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
  const sampler_t mirror = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
  *out++ = read_imagef(flat, edge, (int2)(9, -3)).x;
  *out++ = read_imagef(flat, border, (int2)(4, 0)).x;
  *out++ = read_imagef(flat, border, (int2)(4, 0)).w;
  *out++ = read_imagef(flat, repeat, (float2)(1.3f, -0.2f)).x;
  *out++ = read_imagef(flat, mirror, (float2)(1.3f, -0.2f)).x;
  *out++ = read_imagef(flat, given, (float2)(1.75f, 1.0f)).x;
  *out++ = read_imageh(flat, (int2)(2, 1)).x;
  *out++ = read_imagef(stack, edge, (float4)(1.9f, 0, 1.6f, 0)).x;
  *out++ = read_imagef(stack, edge, (int4)(0, 1, 7, 0)).x;
  *out++ = read_imagef(box, (int4)(1, 2, 3, 0)).x;
}
kernel void query(global int* out, read_only image2d_array_t stack, write_only image3d_t box) {
  vstore4(get_image_dim(box), 0, out);
  out[4] = get_image_width(stack), out[5] = get_image_array_size(stack);
  out[6] = get_image_channel_order(stack) == CLK_R, out[7] = get_image_channel_data_type(box) == CLK_FLOAT;
  write_imagef(box, (int4)(1, 0, 0, 0), (float4)(-7));
}
kernel void formats(global int* out, read_only image1d_buffer_t line) {
  out[0] = get_image_channel_order(line), out[1] = get_image_channel_data_type(line);
  out[2] = get_image_width(line), out[3] = read_imagei(line, 2).x;
})";

TEST(Images, AreSampledReadWrittenAndMeasured) {
  for (size_t turn = 0; turn < std::max<size_t>(3, harness::chipNames().size()); ++turn) {
    Build build{harness::modeInTurn(turn, turn % 3 == 1 ? 64 : 32), turn % 3 == 1 ? "-cl-opt-disable" : ""};
    if (turn % 3 == 2) build.toolchain = harness::Toolchain{15, 2};
    SCOPED_TRACE(build.mode.chip);
    Program program(kSource, build);
    const Image flat(program, build.chip(), D2, {4, 2, 1});
    const Image stack(program, build.chip(), D2Array, {5, 2, 1}, 3);
    const Image box(program, build.chip(), D3, {2, 3, 4});
    const auto edge = target::AddressMode::ClampToEdge;
    const target::SamplerDescriptor linear = target::singleLevelSamplerDescriptor({.magFilter = target::Filter::Linear,
                                                                                   .minFilter = target::Filter::Linear,
                                                                                   .addressModes = {edge, edge, edge},
                                                                                   .isUnnormalised = true});
    const uint64_t out = program.allocate(64);

    program.run("sample", {out, flat.argument, stack.argument, box.argument, program.upload(std::vector{linear})});
    EXPECT_THAT(program.download<float>(out, 10), ElementsAre(4, 0, 1, 12, 3, 7.25, 13, 2002, 2011, 322));
    program.run("query", {out, stack.argument, box.argument});
    EXPECT_THAT(program.download<int>(out, 8), ElementsAre(2, 3, 4, 0, 5, 3, 1, 1));
    EXPECT_THAT(program.download<float>(box.texels, 2), ElementsAre(1, -7));
  }
}

TEST(Images, ReportEveryFormatByOpenClsNumber) {
#define ROW(name, hsa, openCl) {hsa, openCl},
  const std::vector<std::pair<uint32_t, int>> orders = {WAVECC_CHANNEL_ORDERS(ROW)},
                                              types = {WAVECC_CHANNEL_TYPES(ROW)};
#undef ROW
  const Build build{harness::modeInTurn(2, 32)};
  Program program(kSource, build);
  const uint64_t out = program.allocate(16);
  const auto descriptor =
      target::typedBufferDescriptor(build.chip(), program.upload(std::vector{5, 6, -7}), 3, target::Format::R32Sint);
  for (size_t i = 0; i < orders.size(); ++i) {
    const auto& type = types[i % types.size()];
    wavecc_kernel_image record{.channel_type = type.first, .channel_order = orders[i].first, .width = 3};
    std::ranges::copy(descriptor, record.descriptor);
    program.run("formats", {out, program.upload(std::vector{record})});
    EXPECT_THAT(program.download<int>(out, 4), ElementsAre(orders[i].second, type.second, 3, -7));
  }
}

}  // namespace
}  // namespace wavecc::test
