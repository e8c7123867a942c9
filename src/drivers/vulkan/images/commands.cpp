// Records copies, clears, blits and resolves. The templates serve both versions of a command's structures.
#include <algorithm>

#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/images/image.h"
#include "drivers/vulkan/images/texel_box.h"
#include "drivers/vulkan/resources/buffer.h"

namespace wavecc::vulkan {
namespace {

TexelBox boxOf(const Image& image, VkImageAspectFlags aspect, const VkImageSubresourceLayers& part) {
  return image.box(aspect, part.mipLevel, part.baseArrayLayer, part.layerCount);
}

// A copy between a 3D image and an array has both counts, and they are equal.
target::Extent sizeOf(const VkExtent3D& extent, const VkImageSubresourceLayers& part) {
  return {extent.width, extent.height, std::max(extent.depth, part.layerCount)};
}

template <typename Region>
void copyWithBuffer(CommandBuffer& commands, const Buffer& buffer, const Image& image, std::span<const Region> regions,
                    bool isUpload) {
  for (const Region& region : regions) {
    const VkImageSubresourceLayers& part = region.imageSubresource;
    const target::Extent size = sizeOf(region.imageExtent, part);
    const TexelBox inImage = boxOf(image, part.aspectMask, part).from(region.imageOffset);
    TexelBox inBuffer = inImage;
    inBuffer.origin = buffer.range(region.bufferOffset).bytes.data();
    inBuffer.rowPitch = inImage.texelPitch * std::max(region.bufferRowLength, size[0]);
    inBuffer.slicePitch = inBuffer.rowPitch * std::max(region.bufferImageHeight, size[1]);
    const bool converts = part.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT && normalisedDepthBits(image.format) == 24;
    const auto copy = !converts ? copyTexels : isUpload ? widenDepth : narrowDepth;
    commands.record([copy, from = isUpload ? inBuffer : inImage, to = isUpload ? inImage : inBuffer, size](Execution&) {
      copy(from, to, size);
    });
  }
}

template <typename Region>
void upload(CommandBuffer& commands, const Buffer& from, const Image& to, VkImageLayout /*layout*/, uint32_t count,
            const Region* regions) {
  copyWithBuffer(commands, from, to, std::span(regions, count), true);
}

void upload2(CommandBuffer& commands, const VkCopyBufferToImageInfo2& info) {
  upload(commands, *Buffer::from(info.srcBuffer), *Image::from(info.dstImage), info.dstImageLayout, info.regionCount,
         info.pRegions);
}

template <typename Region>
void download(CommandBuffer& commands, const Image& from, VkImageLayout /*layout*/, const Buffer& to, uint32_t count,
              const Region* regions) {
  copyWithBuffer(commands, to, from, std::span(regions, count), false);
}

void download2(CommandBuffer& commands, const VkCopyImageToBufferInfo2& info) {
  download(commands, *Image::from(info.srcImage), info.srcImageLayout, *Buffer::from(info.dstBuffer), info.regionCount,
           info.pRegions);
}

template <auto kTransfer, typename Region>
void transfer(CommandBuffer& commands, const Image& source, VkImageLayout /*sourceLayout*/, const Image& destination,
              VkImageLayout /*destinationLayout*/, uint32_t count, const Region* regions) {
  for (const Region& region : std::span(regions, count)) {
    forEachAspect(region.srcSubresource.aspectMask, [&](VkImageAspectFlags aspect) {
      const TexelBox from = boxOf(source, aspect, region.srcSubresource).from(region.srcOffset);
      const VkImageAspectFlags other = source.planar || destination.planar ? region.dstSubresource.aspectMask : aspect;
      const TexelBox to = boxOf(destination, other, region.dstSubresource).from(region.dstOffset);
      commands.record(
          [from, to, size = sizeOf(region.extent, region.srcSubresource)](Execution&) { kTransfer(from, to, size); });
    });
  }
}

template <auto kTransfer, typename Info>
void transfer2(CommandBuffer& commands, const Info& info) {
  transfer<kTransfer>(commands, *Image::from(info.srcImage), info.srcImageLayout, *Image::from(info.dstImage),
                      info.dstImageLayout, info.regionCount, info.pRegions);
}

// Layers are not scaled, so they can stand in for depth.
Corners cornersOf(const VkOffset3D (&offsets)[2], const VkImageSubresourceLayers& part) {
  Corners corners = {offsets[0], offsets[1]};
  corners[1].z *= int32_t(part.layerCount);
  return corners;
}

template <typename Region>
void blit(CommandBuffer& commands, const Image& source, VkImageLayout /*sourceLayout*/, const Image& destination,
          VkImageLayout /*destinationLayout*/, uint32_t count, const Region* regions, VkFilter filter) {
  for (const Region& region : std::span(regions, count)) {
    forEachAspect(region.srcSubresource.aspectMask, [&](VkImageAspectFlags aspect) {
      const TexelBox from = boxOf(source, aspect, region.srcSubresource);
      const TexelBox to = boxOf(destination, aspect, region.dstSubresource);
      const Corners fromCorners = cornersOf(region.srcOffsets, region.srcSubresource);
      const Corners toCorners = cornersOf(region.dstOffsets, region.dstSubresource);
      commands.record([=](Execution&) { blitTexels(from, fromCorners, to, toCorners, filter); });
    });
  }
}

void blit2(CommandBuffer& commands, const VkBlitImageInfo2& info) {
  blit(commands, *Image::from(info.srcImage), info.srcImageLayout, *Image::from(info.dstImage), info.dstImageLayout,
       info.regionCount, info.pRegions, info.filter);
}

template <typename Value>
void clear(CommandBuffer& commands, const Image& image, VkImageLayout /*layout*/, const Value& value, uint32_t count,
           const VkImageSubresourceRange* ranges) {
  for (const VkImageSubresourceRange& given : std::span(ranges, count)) {
    const VkImageSubresourceRange range = image.resolve(given);
    forEachAspect(range.aspectMask, [&](VkImageAspectFlags aspect) {
      for (uint32_t level = range.baseMipLevel; level < range.baseMipLevel + range.levelCount; ++level) {
        const TexelBox box = boxOf(image, aspect, {aspect, level, range.baseArrayLayer, range.layerCount});
        commands.record([box, texel = texelOf(value, aspect)](Execution&) { fillTexels(box, texel); });
      }
    });
  }
}

constexpr const char* kCopy2 = "VK_KHR_copy_commands2";

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCmdCopyBufferToImage, upload<VkBufferImageCopy>),
    WAVECC_ENTRY(vkCmdCopyBufferToImage2, upload2).in(kCopy2),
    WAVECC_ENTRY(vkCmdCopyImageToBuffer, download<VkBufferImageCopy>),
    WAVECC_ENTRY(vkCmdCopyImageToBuffer2, download2).in(kCopy2),
    WAVECC_ENTRY(vkCmdCopyImage, transfer<copyTexels, VkImageCopy>),
    WAVECC_ENTRY(vkCmdCopyImage2, transfer2<copyTexels, VkCopyImageInfo2>).in(kCopy2),
    WAVECC_ENTRY(vkCmdResolveImage, transfer<resolveTexels, VkImageResolve>),
    WAVECC_ENTRY(vkCmdResolveImage2, transfer2<resolveTexels, VkResolveImageInfo2>).in(kCopy2),
    WAVECC_ENTRY(vkCmdBlitImage, blit<VkImageBlit>),
    WAVECC_ENTRY(vkCmdBlitImage2, blit2).in(kCopy2),
    WAVECC_ENTRY(vkCmdClearColorImage, clear<VkClearColorValue>),
    WAVECC_ENTRY(vkCmdClearDepthStencilImage, clear<VkClearDepthStencilValue>),
};

}  // namespace

EntryPoints imageCommandEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
