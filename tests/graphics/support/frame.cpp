// A frame's pictures, buffers and queries, and reading them back.
#include "graphics/support/frame.h"

#include <bit>

#include "target/formats/api_formats.h"

namespace wavecc::vulkan {
namespace {

constexpr VkImageLayout kGeneral = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkImageUsageFlags kTransfers = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

// What a copy to a buffer makes of one aspect.
VkFormat formatOf(VkFormat format, VkImageAspectFlags aspect) {
  if (aspect == VK_IMAGE_ASPECT_COLOR_BIT) return format;
  if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT) return VK_FORMAT_R8_UINT;
  if (format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_D16_UNORM_S8_UINT) return VK_FORMAT_R16_UNORM;
  if (format == VK_FORMAT_D32_SFLOAT || format == VK_FORMAT_D32_SFLOAT_S8_UINT) return VK_FORMAT_R32_SFLOAT;
  return VK_FORMAT_X8_D24_UNORM_PACK32;
}

void waitForAll(VkCommandBuffer commands) {
  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier,
                       0, nullptr, 0, nullptr);
}

}  // namespace

Needs offeredBy(const Session& session) {
  VkPhysicalDeviceIndexTypeUint8FeaturesEXT indices{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INDEX_TYPE_UINT8_FEATURES_EXT};
  VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR weights{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR, &indices};
  VkPhysicalDeviceVulkan11Features version11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &weights};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &version11};
  vkGetPhysicalDeviceFeatures2(session.physical, &features);
  Needs offered = Need::GeometryShader;
  if (indices.indexTypeUint8) offered |= Need::ByteIndices;
  if (version11.storageInputOutput16) offered |= Need::NarrowVaryings;
  if (weights.fragmentShaderBarycentric) offered |= Need::Barycentrics;
  return offered;
}

Frame::Frame(Session& owner, bool isLavapipe) : session(owner), onLavapipe(isLavapipe) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  bindings.reserve(7);
  for (uint32_t number = 0; number < 4; ++number) bindings.push_back({number, kStorage, 1, VK_SHADER_STAGE_ALL});
  bindings.push_back({4, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL});
  for (const uint32_t number : {5, 6})
    bindings.push_back({number, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 1, VK_SHADER_STAGE_FRAGMENT_BIT});
  setLayout_ = session.setLayout(bindings);
  layout = session.pipelineLayout({setLayout_}, {VK_SHADER_STAGE_ALL, 0, 128});
  texture_ = makeTexture();
}

Picture Frame::makeImage(VkImageCreateInfo info) {
  info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
  info.imageType = info.extent.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
  VkImage image = session.make(vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(session.device, image, &needs);
  check(vkBindImageMemory(
      session.device, image,
      session.make(vkAllocateMemory, vkFreeMemory, {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size}), 0));
  const VkImageSubresourceRange all{target::findApiFormat(info.format)->aspects, 0, info.mipLevels, 0,
                                    info.arrayLayers};
  const VkImageMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .newLayout = kGeneral, .image = image, .subresourceRange = all};
  session.run([&](VkCommandBuffer commands) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
  });
  const auto type = info.arrayLayers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VkImageViewType(info.imageType);
  VkImageView view =
      session.make(vkCreateImageView, vkDestroyImageView,
                   {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, image, type, info.format, {}, all});
  return {image, view, info.format, all.aspectMask, info.samples, info.arrayLayers};
}

// Red and green rise smoothly, so that filters of different precision agree. Blue tells the level.
VkDescriptorImageInfo Frame::makeTexture() {
  constexpr uint32_t kLevels = 5;
  const Picture texture = makeImage({.format = VK_FORMAT_R8G8B8A8_UNORM,
                                     .extent = {16, 16, 1},
                                     .mipLevels = kLevels,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .usage = kTransfers | VK_IMAGE_USAGE_SAMPLED_BIT});
  Words texels;
  std::vector<VkBufferImageCopy> regions;
  for (uint32_t level = 0, side = 16; level < kLevels; ++level, side /= 2) {
    regions.push_back({4 * texels.size(), 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1}, {}, {side, side, 1}});
    for (uint32_t i = 0; i < side * side; ++i)
      texels.push_back((i % side * 256 + 128) / side | (i / side * 256 + 128) / side << 8 | level * 50 << 16 |
                       255U << 24);
  }
  VkBuffer source = session.buffer(texels).handle;
  session.run([&](VkCommandBuffer commands) {
    vkCmdCopyBufferToImage(commands, source, texture.image, kGeneral, kLevels, regions.data());
  });
  const VkSamplerAddressMode clamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  VkSampler sampler = session.make(vkCreateSampler, vkDestroySampler,
                                   {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                    .magFilter = VK_FILTER_LINEAR,
                                    .minFilter = VK_FILTER_LINEAR,
                                    .addressModeU = clamp,
                                    .addressModeV = clamp,
                                    .maxLod = VK_LOD_CLAMP_NONE});
  return {sampler, texture.view, kGeneral};
}

Picture Frame::picture(VkFormat format, VkSampleCountFlagBits samples, uint32_t layers) {
  const target::ApiFormat& facts = *target::findApiFormat(format);
  const bool isColour = facts.aspects == VK_IMAGE_ASPECT_COLOR_BIT;
  const VkImageUsageFlags usage =
      isColour ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  const Picture made = makeImage({.format = format,
                                  .extent = {kSide, kSide, 1},
                                  .mipLevels = 1,
                                  .arrayLayers = layers,
                                  .samples = samples,
                                  .usage = kTransfers | usage | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT});
  const VkImageSubresourceRange all{made.aspects, 0, 1, 0, layers};
  const VkClearColorValue colour = info(facts.hardware).isInteger() ? VkClearColorValue{.uint32 = {1, 2, 3, 2}}
                                                                    : VkClearColorValue{{0.1F, 0.2F, 0.3F, 0.4F}};
  const VkClearDepthStencilValue far{1, 0};
  session.run([&](VkCommandBuffer commands) {
    if (isColour) return vkCmdClearColorImage(commands, made.image, kGeneral, &colour, 1, &all);
    vkCmdClearDepthStencilImage(commands, made.image, kGeneral, &far, 1, &all);
  });
  for (const VkImageAspectFlags aspect :
       {VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT, VK_IMAGE_ASPECT_STENCIL_BIT})
    if ((made.aspects & aspect) && (isColour || samples == VK_SAMPLE_COUNT_1_BIT))
      watch(std::string(aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? "stencil of " : "").append(facts.name),
            formatOf(format, aspect), [=, this] { return download(made, aspect); });
  return made;
}

Words Frame::download(Picture from, VkImageAspectFlags aspect) {
  const VkImageSubresourceLayers part{aspect, 0, 0, from.layers};
  const VkExtent3D extent{kSide, kSide, 1};
  VkImage single = from.image;
  if (from.samples != VK_SAMPLE_COUNT_1_BIT)
    single = makeImage({.format = from.format,
                        .extent = extent,
                        .mipLevels = 1,
                        .arrayLayers = from.layers,
                        .samples = VK_SAMPLE_COUNT_1_BIT,
                        .usage = kTransfers | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT})
                 .image;
  const uint32_t texelBytes = target::findApiFormat(formatOf(from.format, aspect))->bytes();
  const TestBuffer to = session.buffer(Words(kSide * kSide * from.layers * texelBytes / 4));
  session.run([&](VkCommandBuffer commands) {
    const VkImageResolve whole{part, {}, part, {}, extent};
    if (single != from.image) vkCmdResolveImage(commands, from.image, kGeneral, single, kGeneral, 1, &whole);
    waitForAll(commands);
    const VkBufferImageCopy region{0, 0, 0, part, {}, extent};
    vkCmdCopyImageToBuffer(commands, single, kGeneral, to.handle, 1, &region);
  });
  return to.read();
}

TestBuffer Frame::buffer(const Words& contents) {
  const TestBuffer made = session.buffer(contents);
  watch("buffer", VK_FORMAT_UNDEFINED, [made] { return made.read(); });
  return made;
}

VkQueryPool Frame::query(VkQueryType type, VkQueryPipelineStatisticFlags statistics) {
  VkQueryPool pool = session.make(vkCreateQueryPool, vkDestroyQueryPool,
                                  {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, type, 1, statistics});
  vkResetQueryPool(session.device, pool, 0, 1);
  const size_t count = std::max(std::popcount(statistics), 2);
  watched_.emplace_back(Outcome{"query", VK_FORMAT_UNDEFINED, Words(2 * count)}, [=, this] {
    Words results(2 * count);
    EXPECT_EQ(
        vkGetQueryPoolResults(session.device, pool, 0, 1, 8 * count, results.data(), 8 * count, VK_QUERY_RESULT_64_BIT),
        VK_SUCCESS);
    return results;
  });
  return pool;
}

void Frame::watch(const std::string& name, VkFormat format, const std::function<Words()>& read) {
  watched_.emplace_back(Outcome{name, format, onLavapipe ? read() : Words()}, read);
}

std::vector<Outcome> Frame::outcomes() {
  std::vector<Outcome> all;
  all.reserve(watched_.size());
  for (const auto& [outcome, read] : watched_) all.emplace_back(outcome).after = read();
  return all;
}

}  // namespace wavecc::vulkan
