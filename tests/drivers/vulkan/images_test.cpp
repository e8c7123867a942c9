// Images, views, samplers and buffer views, through transfers and shaders.
#include <algorithm>
#include <bit>
#include <numeric>

#include "harness/chips.h"
#include "harness/vulkan_session.h"

namespace wavecc::vulkan {
namespace {

constexpr VkImageLayout kGeneral = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkImageAspectFlags kColour = VK_IMAGE_ASPECT_COLOR_BIT;
constexpr VkImageAspectFlags kDepth = VK_IMAGE_ASPECT_DEPTH_BIT, kStencil = VK_IMAGE_ASPECT_STENCIL_BIT;

constexpr VkImageSubresourceRange everything(VkImageAspectFlags aspects = kColour) {
  return {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
}

Words counting(uint32_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 0);
  return words;
}

struct ImageOptions {
  VkFormat format;
  VkExtent3D extent;
  uint32_t levels = 1;
  uint32_t layers = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  VkImageAspectFlags aspects = kColour;
  bool isPlanar = false;
};

// Its image is in the general layout, and linear where it can be.
class TestImage {
 public:
  TestImage(Session& session, const ImageOptions& options) : session_(session), format_(options.format) {
    const VkImageUsageFlags storage = options.aspects == kColour && !options.isPlanar ? VK_IMAGE_USAGE_STORAGE_BIT : 0;
    const VkImageTiling tiling = options.samples > 1 || options.format == VK_FORMAT_D24_UNORM_S8_UINT
                                     ? VK_IMAGE_TILING_OPTIMAL
                                     : VK_IMAGE_TILING_LINEAR;
    handle = session.make(
        vkCreateImage, vkDestroyImage,
        {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, nullptr,
         options.layers == 6 ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
         options.extent.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D, options.format, options.extent, options.levels,
         options.layers, options.samples, tiling,
         storage | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(session.device, handle, &needs);
    VkDeviceMemory memory =
        session.make(vkAllocateMemory, vkFreeMemory,
                     {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.alignment + needs.size});
    check(vkBindImageMemory(session.device, handle, memory, needs.alignment));
    check(vkMapMemory(session.device, memory, needs.alignment, VK_WHOLE_SIZE, 0, &mapped));
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .newLayout = kGeneral,
                                       .image = handle,
                                       .subresourceRange = everything(options.aspects)};
    session.run([&](VkCommandBuffer commands) {
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                           nullptr, 0, nullptr, 1, &barrier);
    });
  }

  void upload(const Words& words, const VkBufferImageCopy& region) const {
    VkBuffer buffer = session_.buffer(words).handle;
    session_.run(
        [&](VkCommandBuffer commands) { vkCmdCopyBufferToImage(commands, buffer, handle, kGeneral, 1, &region); });
  }

  Words download(uint32_t count, const VkImageSubresourceLayers& part, VkExtent3D extent) const {
    const TestBuffer buffer = session_.buffer(Words(count));
    const VkBufferImageCopy region{.imageSubresource = part, .imageExtent = extent};
    session_.run([&](VkCommandBuffer commands) {
      vkCmdCopyImageToBuffer(commands, handle, kGeneral, buffer.handle, 1, &region);
    });
    return buffer.read();
  }

  VkImageView view(VkImageViewType type, const VkImageSubresourceRange& range, VkComponentMapping components = {},
                   const void* chain = nullptr) const {
    return session_.make(
        vkCreateImageView, vkDestroyImageView,
        {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, chain, 0, handle, type, format_, components, range});
  }

  VkImage handle;
  void* mapped = nullptr;

 private:
  Session& session_;
  VkFormat format_;
};

TEST(Images, AreCopiedBetweenBuffersLayersAndSlices) {
  Session session;
  const TestImage array(session, {.format = VK_FORMAT_R32_UINT, .extent = {8, 8, 1}, .levels = 2, .layers = 3});
  const TestImage volume(session, {VK_FORMAT_R8G8B8A8_UNORM, {2, 2, 3}});
  array.upload(counting(64), {4, 5, 4, {kColour, 1, 1, 2}, {1, 2, 0}, {3, 2, 1}});
  const VkClearColorValue colour = {.float32 = {1, 0, 0.2F, 0}};
  const VkImageSubresourceRange range = everything();
  const VkImageCopy region{{kColour, 1, 1, 2}, {2, 2, 0}, {kColour, 0, 0, 1}, {1, 0, 1}, {1, 2, 2}};
  session.run([&](VkCommandBuffer commands) {
    vkCmdClearColorImage(commands, volume.handle, kGeneral, &colour, 1, &range);
    vkCmdCopyImage(commands, array.handle, kGeneral, volume.handle, kGeneral, 1, &region);
  });
  constexpr uint32_t kClear = 0x3300ff;
  EXPECT_EQ(volume.download(12, {kColour, 0, 0, 1}, {2, 2, 3}),
            (Words{kClear, kClear, kClear, kClear, kClear, 2, kClear, 7, kClear, 22, kClear, 27}));

  const VkImageSubresource part{kColour, 1, 2};
  VkSubresourceLayout layout{};
  vkGetImageSubresourceLayout(session.device, array.handle, &part, &layout);
  EXPECT_EQ(static_cast<uint32_t*>(array.mapped)[(layout.offset + 3 * layout.rowPitch) / 4 + 3], 28U);
}

TEST(Images, PackedFormatsHaveVulkansOrderOfComponents) {
  Session session;
  const VkClearColorValue colour = {.float32 = {1, 0, 0, 1}};
  const VkImageSubresourceRange range = everything();
  const std::pair<VkFormat, uint32_t> rows[] = {
      {VK_FORMAT_B8G8R8A8_UNORM, 0xffff0000},    {VK_FORMAT_A2R10G10B10_UNORM_PACK32, 0xfff00000},
      {VK_FORMAT_R4G4_UNORM_PACK8, 0xf0},        {VK_FORMAT_R4G4B4A4_UNORM_PACK16, 0xf00f},
      {VK_FORMAT_B4G4R4A4_UNORM_PACK16, 0x00ff}, {VK_FORMAT_R5G6B5_UNORM_PACK16, 0xf800},
      {VK_FORMAT_R5G5B5A1_UNORM_PACK16, 0xf801}, {VK_FORMAT_B5G5R5A1_UNORM_PACK16, 0x003f},
      {VK_FORMAT_A1R5G5B5_UNORM_PACK16, 0xfc00}, {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 0x03c0}};
  for (const auto& [format, bits] : rows) {
    const TestImage image(session, {format, {1, 1, 1}});
    session.run(
        [&](VkCommandBuffer commands) { vkCmdClearColorImage(commands, image.handle, kGeneral, &colour, 1, &range); });
    EXPECT_EQ(image.download(1, {kColour, 0, 0, 1}, {1, 1, 1}), Words{bits}) << format;
  }
}

// The layer would object that these commands need a graphics queue.
TEST(Images, AreBlittedResolvedAndClearedByAspect) {
  Session session({.validate = false});
  const TestImage source(session, {VK_FORMAT_R8G8B8A8_UNORM, {2, 1, 1}}),
      wide(session, {VK_FORMAT_B8G8R8A8_UNORM, {4, 1, 1}});
  const TestImage samples(session,
                          {.format = VK_FORMAT_R8G8B8A8_UNORM, .extent = {2, 1, 1}, .samples = VK_SAMPLE_COUNT_2_BIT});
  const TestImage depth(session,
                        {.format = VK_FORMAT_D32_SFLOAT_S8_UINT, .extent = {2, 2, 1}, .aspects = kDepth | kStencil});
  constexpr VkImageSubresourceLayers kFirst = {kColour, 0, 0, 1};
  std::ranges::copy(Words{0, 0, 0x60, 0xa0}, static_cast<uint32_t*>(samples.mapped));
  const VkImageResolve resolve{kFirst, {}, kFirst, {}, {2, 1, 1}};
  const VkImageBlit mirror{kFirst, {{0, 0, 0}, {2, 1, 1}}, kFirst, {{4, 0, 0}, {0, 1, 1}}};
  const VkClearDepthStencilValue value{0.5, 0x107};
  const VkImageSubresourceRange both = everything(kDepth | kStencil);
  session.run([&](VkCommandBuffer commands) {
    vkCmdResolveImage(commands, samples.handle, kGeneral, source.handle, kGeneral, 1, &resolve);
    vkCmdBlitImage(commands, source.handle, kGeneral, wide.handle, kGeneral, 1, &mirror, VK_FILTER_LINEAR);
    vkCmdClearDepthStencilImage(commands, depth.handle, kGeneral, &value, 1, &both);
  });
  EXPECT_EQ(wide.download(4, kFirst, {4, 1, 1}), (Words{0x800000, 0x600000, 0x200000, 0}));
  EXPECT_EQ(depth.download(4, {kDepth, 0, 0, 1}, {2, 2, 1}), Words(4, std::bit_cast<uint32_t>(0.5F)));
  EXPECT_EQ(depth.download(1, {kStencil, 0, 0, 1}, {2, 2, 1}), Words{0x07070707});
}

TEST(Images, UsesThatTheDeviceLacksAreNotReported) {
  const Session session;
  const auto ask = [&](VkFormat format, VkImageUsageFlags usage) {
    VkImageFormatProperties properties{};
    return vkGetPhysicalDeviceImageFormatProperties(session.physical, format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
                                                    usage, 0, &properties);
  };
  EXPECT_EQ(ask(VK_FORMAT_R8G8B8A8_SRGB, VK_IMAGE_USAGE_SAMPLED_BIT), VK_SUCCESS);
  EXPECT_EQ(ask(VK_FORMAT_R8G8B8A8_SRGB, VK_IMAGE_USAGE_STORAGE_BIT), VK_ERROR_FORMAT_NOT_SUPPORTED);
  EXPECT_EQ(ask(VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT), VK_ERROR_FORMAT_NOT_SUPPORTED);
  EXPECT_EQ(ask(VK_FORMAT_R32G32B32_SFLOAT, VK_IMAGE_USAGE_SAMPLED_BIT), VK_ERROR_FORMAT_NOT_SUPPORTED);
  EXPECT_EQ(ask(VK_FORMAT_ASTC_4x4_UNORM_BLOCK, VK_IMAGE_USAGE_SAMPLED_BIT), VK_ERROR_FORMAT_NOT_SUPPORTED);
}

VkBufferView bufferView(Session& session, VkFormat format, const Words& contents, VkDeviceSize offset) {
  return session.make(vkCreateBufferView, vkDestroyBufferView,
                      {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0, session.buffer(contents).handle, format,
                       offset, VK_WHOLE_SIZE});
}

TEST(Images, DepthOf24BitsSurvivesCopies) {
  Session session;
  const TestImage image(session,
                        {.format = VK_FORMAT_D24_UNORM_S8_UINT, .extent = {6, 1, 1}, .aspects = kDepth | kStencil});
  image.upload({0, 1, 0x7fffff, 0x800001, 0xfffffe, 0xabffffff},
               {.imageSubresource = {kDepth, 0, 0, 1}, .imageExtent = {6, 1, 1}});
  EXPECT_EQ(image.download(6, {kDepth, 0, 0, 1}, {6, 1, 1}), (Words{0, 1, 0x7fffff, 0x800001, 0xfffffe, 0xffffff}));
}

TEST(Images, AnSrgbTexelBufferFollowsItsMemory) {
  Session session;
  const TestBuffer source = session.buffer({0, 0}), output = session.buffer({0});
  VkBufferView texels = session.make(vkCreateBufferView, vkDestroyBufferView,
                                     {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0, source.handle,
                                      VK_FORMAT_B8G8R8A8_SRGB, 0, VK_WHOLE_SIZE});
  constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  VkDescriptorSetLayout bindings = session.setLayout({binding(0, kStorage), binding(1, kType)});
  VkPipelineLayout layout = session.pipelineLayout({bindings});
  const Words module = compute(
      "layout(binding = 1) uniform samplerBuffer t; void main() { result[0] = packUnorm4x8(texelFetch(t, 1)); }");
  const Program program{layout, session.pipeline(module, layout), {session.set(bindings)}};
  session.write(program.sets[0], 0, kStorage, {output.range()});
  const VkWriteDescriptorSet write{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, program.sets[0], 1, 0, 1, kType, nullptr, nullptr, &texels};
  vkUpdateDescriptorSets(session.device, 1, &write, 0, nullptr);
  // By sRGB's curve, 0x80 stands for 0.2159, which is 0x37.
  for (const auto& [stored, expected] : {std::pair(0x80ff0080U, 0x803700ffU), std::pair(0x01008000U, 0x01003700U)}) {
    source.words[1] = stored;
    session.dispatch(program);
    EXPECT_EQ(output.words[0], expected);
  }
}

TEST(Images, ReachShadersThroughTheirViews) {
  const Words module = compute(R"(
layout(binding = 1) uniform sampler2D face;
layout(binding = 2, rgba8) uniform imageCube cube;
layout(binding = 3) uniform usamplerBuffer texels;
void main() {
  result[0] = packUnorm4x8(textureLod(face, vec2(0.5, 0.25), 0));
  result[1] = packUnorm4x8(textureLod(face, vec2(0.5, 3), 0));
  result[2] = packUnorm4x8(imageLoad(cube, ivec3(1, 1, 4)));
  result[3] = texelFetch(texels, 2).x + 100 * textureSize(texels);
  imageStore(cube, ivec3(0, 0, 5), vec4(0, 1, 0, 0));
})");
  for (const std::string& name : harness::chipNames()) {
    const char* gpu = name.c_str();
    Session session({.gpu = gpu});
    const TestImage image(session, {.format = VK_FORMAT_R8G8B8A8_UNORM, .extent = {4, 4, 1}, .levels = 2, .layers = 6});
    image.upload({0x10, 0x30, 0x50, 0x70}, {.imageSubresource = {kColour, 1, 4, 1}, .imageExtent = {2, 2, 1}});
    VkSampler sampler = session.make(vkCreateSampler, vkDestroySampler,
                                     {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .magFilter = VK_FILTER_LINEAR,
                                      .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                                      .borderColor = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE});
    const VkDescriptorImageInfo face{
        sampler,
        image.view(VK_IMAGE_VIEW_TYPE_2D, {kColour, 1, 1, 4, 1}, {VK_COMPONENT_SWIZZLE_ZERO, VK_COMPONENT_SWIZZLE_R}),
        kGeneral};
    const VkDescriptorImageInfo cube{nullptr, image.view(VK_IMAGE_VIEW_TYPE_CUBE, {kColour, 1, 1, 0, 6}), kGeneral};
    VkBufferView texels = bufferView(session, VK_FORMAT_R16_UINT, counting(24), 64);

    constexpr VkDescriptorType kTypes[] = {kStorage, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                           VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER};
    VkDescriptorSetLayout bindings =
        session.setLayout({binding(0, kTypes[0]), binding(1, kTypes[1]), binding(2, kTypes[2]), binding(3, kTypes[3])});
    VkPipelineLayout layout = session.pipelineLayout({bindings});
    const Program program{layout, session.pipeline(module, layout), {session.set(bindings)}};
    const TestBuffer output = session.buffer(Words(4));
    const VkDescriptorBufferInfo range = output.range();
    for (uint32_t i = 0; i < std::size(kTypes); ++i) {
      const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       nullptr,
                                       program.sets[0],
                                       i,
                                       0,
                                       1,
                                       kTypes[i],
                                       i == 1 ? &face : &cube,
                                       &range,
                                       &texels};
      vkUpdateDescriptorSets(session.device, 1, &write, 0, nullptr);
    }
    session.dispatch(program);
    EXPECT_EQ(output.read(), (Words{0x2000, 0xffffff00, 0x70, 1617})) << gpu;
    EXPECT_EQ(image.download(1, {kColour, 1, 5, 1}, {1, 1, 1}), Words{0xff00}) << gpu;
  }
}

// Samples the middle of each texel of the top row, of an image of 4 by 2. Each plane is given whole.
Words sampleYcbcr(const char* gpu, VkSamplerYcbcrConversionCreateInfo how, const std::vector<Words>& planes,
                  VkExtent3D chroma) {
  static const Words kModule = compute(R"(
layout(binding = 1) uniform sampler2D video;
void main() { for (int x = 0; x < 4; ++x) result[x] = packUnorm4x8(textureLod(video, vec2(x + 0.5, 0.5) / vec2(4, 2), 0)); })");
  Session session({.gpu = gpu});
  const TestImage image(session, {.format = how.format, .extent = {4, 2, 1}, .isPlanar = true});
  for (uint32_t plane = 0; plane < planes.size(); ++plane)
    image.upload(planes[plane],
                 {.imageSubresource = {VkImageAspectFlags{VK_IMAGE_ASPECT_PLANE_0_BIT} << plane, 0, 0, 1},
                  .imageExtent = plane ? chroma : VkExtent3D{4, 2, 1}});
  how.sType = VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_CREATE_INFO;
  const VkSamplerYcbcrConversionInfo link{
      VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO, nullptr,
      session.make(vkCreateSamplerYcbcrConversion, vkDestroySamplerYcbcrConversion, how)};
  constexpr VkSamplerAddressMode kEdge = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  VkSampler sampler = session.make(vkCreateSampler, vkDestroySampler,
                                   {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, &link, 0, how.chromaFilter, how.chromaFilter,
                                    VK_SAMPLER_MIPMAP_MODE_NEAREST, kEdge, kEdge, kEdge});
  constexpr VkDescriptorType kCombined = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  VkDescriptorSetLayout bindings =
      session.setLayout({binding(0, kStorage), {1, kCombined, 1, VK_SHADER_STAGE_COMPUTE_BIT, &sampler}});
  VkPipelineLayout layout = session.pipelineLayout({bindings});
  const Program program{layout, session.pipeline(kModule, layout), {session.set(bindings)}};
  const TestBuffer output = session.buffer(Words(4));
  session.write(program.sets[0], 0, kStorage, {output.range()});
  const VkDescriptorImageInfo video{nullptr, image.view(VK_IMAGE_VIEW_TYPE_2D, everything(), {}, &link), kGeneral};
  const VkWriteDescriptorSet write{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, program.sets[0], 1, 0, 1, kCombined, &video};
  vkUpdateDescriptorSets(session.device, 1, &write, 0, nullptr);
  session.dispatch(program);
  return output.read();
}

// Lavapipe 22 has no conversions, so these are the colour bars of BT.601 and BT.709, and Vulkan's rule for siting.
TEST(Images, AreSampledThroughYcbcrConversions) {
  const auto expectColours = [](const Words& found, const Words& expected) {
    for (unsigned i = 0; i < 4 * expected.size(); ++i)
      EXPECT_NEAR(found[i / 4] >> i % 4 * 8 & 0xff, expected[i / 4] >> i % 4 * 8 & 0xff, 1) << "byte " << i;
  };
  for (const std::string& name : harness::chipNames()) {
    const char* gpu = name.c_str();
    // Red is 81, 90, 240 and blue 41, 240, 110.
    expectColours(sampleYcbcr(gpu,
                              {.format = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM,
                               .ycbcrModel = VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_601,
                               .ycbcrRange = VK_SAMPLER_YCBCR_RANGE_ITU_NARROW,
                               .xChromaOffset = VK_CHROMA_LOCATION_MIDPOINT},
                              {{0x29295151, 0}, {0x6ef0f05a}}, {2, 1, 1}),
                  {0xff0000ff, 0xff0000ff, 0xffff0000, 0xffff0000});
    // In ten bits, green is 691, 167, 105 and white 940, 512, 512.
    const auto pair = [](uint32_t first, uint32_t second) { return first << 6 | second << 22; };
    expectColours(sampleYcbcr(gpu,
                              {.format = VK_FORMAT_G10X6_B10X6_R10X6_3PLANE_420_UNORM_3PACK16,
                               .ycbcrModel = VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_709,
                               .ycbcrRange = VK_SAMPLER_YCBCR_RANGE_ITU_NARROW,
                               .xChromaOffset = VK_CHROMA_LOCATION_MIDPOINT},
                              {{pair(691, 691), pair(940, 64), 0, 0}, {pair(167, 512)}, {pair(105, 512)}}, {2, 1, 1}),
                  {0xff00ff00, 0xff00ff00, 0xffffffff, 0xff000000});
    for (const auto& [location, expected] :
         {std::pair(VK_CHROMA_LOCATION_COSITED_EVEN, Words{0xff001000, 0xff002040, 0xff003080, 0xff004080}),
          std::pair(VK_CHROMA_LOCATION_MIDPOINT, Words{0xff001000, 0xff002020, 0xff003060, 0xff004080})})
      expectColours(
          sampleYcbcr(gpu,
                      {.format = VK_FORMAT_G8_B8_R8_3PLANE_422_UNORM,
                       .components = {VK_COMPONENT_SWIZZLE_B, VK_COMPONENT_SWIZZLE_IDENTITY, VK_COMPONENT_SWIZZLE_R},
                       .xChromaOffset = location,
                       .chromaFilter = VK_FILTER_LINEAR},
                      {{0x40302010, 0}, {0x8000}, {0}}, {2, 2, 1}),
          expected);
  }
}

TEST(Images, OnlyThoseThatCanBeDrawnToHaveSamples) {
  const Session session;
  const auto samplesOf = [&](VkFormat format) {
    VkImageFormatProperties properties{};
    check(vkGetPhysicalDeviceImageFormatProperties(session.physical, format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
                                                   VK_IMAGE_USAGE_SAMPLED_BIT, 0, &properties));
    return properties.sampleCounts;
  };
  EXPECT_EQ(samplesOf(VK_FORMAT_E5B9G9R9_UFLOAT_PACK32), VK_SAMPLE_COUNT_1_BIT);
  EXPECT_TRUE(samplesOf(VK_FORMAT_D16_UNORM) & VK_SAMPLE_COUNT_4_BIT);
}

TEST(Images, AVolumeIsNoDepthTarget) {
  const Session session;
  VkImageFormatProperties properties{};
  EXPECT_EQ(vkGetPhysicalDeviceImageFormatProperties(
                session.physical, VK_FORMAT_D16_UNORM, VK_IMAGE_TYPE_3D, VK_IMAGE_TILING_OPTIMAL,
                VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT, &properties),
            VK_ERROR_FORMAT_NOT_SUPPORTED);
}

TEST(Images, ABindingWithTwoConversionsIsRefusedWithAMessage) {
  Session session;
  const auto samplerFor = [&](VkSamplerYcbcrRange range) {
    const VkSamplerYcbcrConversionInfo link{
        VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO, nullptr,
        session.make(vkCreateSamplerYcbcrConversion, vkDestroySamplerYcbcrConversion,
                     {.sType = VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_CREATE_INFO,
                      .format = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM,
                      .ycbcrRange = range})};
    constexpr VkSamplerAddressMode kEdge = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    return session.make(vkCreateSampler, vkDestroySampler,
                        {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                         .pNext = &link,
                         .addressModeU = kEdge,
                         .addressModeV = kEdge,
                         .addressModeW = kEdge});
  };
  const VkSampler samplers[] = {samplerFor(VK_SAMPLER_YCBCR_RANGE_ITU_FULL),
                                samplerFor(VK_SAMPLER_YCBCR_RANGE_ITU_NARROW)};
  EXPECT_EQ(resultOf([&] {
              session.setLayout({{3, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 2, VK_SHADER_STAGE_ALL, samplers}});
            }),
            VK_ERROR_FEATURE_NOT_PRESENT);
  EXPECT_EQ(session.messages,
            std::vector<std::string>{"unsupported: the samplers of a binding differ in their Y'CbCr conversions"});
}

}  // namespace
}  // namespace wavecc::vulkan
