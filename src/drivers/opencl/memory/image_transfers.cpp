// Reads, writes, copies and fills images.
#include <cstring>

#include "drivers/opencl/api/entry_point.h"
#include "drivers/opencl/memory/memory.h"

namespace wavecc::opencl {
namespace {

template <cl_command_type kType, typename Pointee>
Command transfer(Queue& queue, Memory& image, cl_bool blocks, const size_t* origin, const size_t* region, size_t row,
                 size_t slice, Pointee* host) {
  const Box inImage = imageBox(queue, image, origin, region);
  require(!slice || slicePitchOf(image.type, inImage.pitches));
  const Box onHost = boxInHost(host, {}, inImage.size, hostPitchesFor(image.type, inImage.size, {row, slice}));
  return {queue, kType, exchanging(image, kAccessThrough<Pointee>, inImage, onHost), blocks != 0};
}

Command copy(Queue& queue, Memory& source, Memory& target, const size_t* sourceOrigin, const size_t* targetOrigin,
             const size_t* region) {
  const Box from = imageBox(queue, source, sourceOrigin, region);
  const Box to = imageBox(queue, target, targetOrigin, region);
  const cl_image_format a = source.image->format, b = target.image->format;
  require(a.image_channel_order == b.image_channel_order && a.image_channel_data_type == b.image_channel_data_type,
          CL_IMAGE_FORMAT_MISMATCH);
  require(!overlap(from, to), CL_MEM_COPY_OVERLAP);
  return {queue, CL_COMMAND_COPY_IMAGE, copying(from, to, source, &target)};
}

Box packedBox(Queue& queue, Memory& buffer, size_t offset, const Memory& image, const Box& inImage) {
  require(image.parent.get() != &buffer, CL_INVALID_MEM_OBJECT);
  return bufferBox(queue, buffer, {offset}, inImage.size);
}

Command copyToBuffer(Queue& queue, Memory& image, Memory& buffer, const size_t* origin, const size_t* region,
                     size_t offset) {
  const Box from = imageBox(queue, image, origin, region);
  const Box to = packedBox(queue, buffer, offset, image, from);
  return {queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, copying(from, to, image, &buffer)};
}

Command copyFromBuffer(Queue& queue, Memory& buffer, Memory& image, size_t offset, const size_t* origin,
                       const size_t* region) {
  const Box to = imageBox(queue, image, origin, region);
  const Box from = packedBox(queue, buffer, offset, image, to);
  return {queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, copying(from, to, image, &buffer)};
}

Command fill(Queue& queue, Memory& image, const void* colour, const size_t* origin, const size_t* region) {
  const Box box = imageBox(queue, image, origin, region);
  require(colour != nullptr);
  const TexelFormat& texel = image.image->texel;
  target::Texel components;
  std::memcpy(components.data(), colour, sizeof components);
  std::byte packed[sizeof components] = {};
  target::packTexel(texel.format, target::unswizzled(texel.swizzle, components), packed);
  return {queue, CL_COMMAND_FILL_IMAGE, filling(box, {packed, texel.bytes()}, image)};
}

}  // namespace

void addImageTransferEntries(Table& table) {
  table.clEnqueueReadImage = Entry<transfer<CL_COMMAND_READ_IMAGE, void>>::call;
  table.clEnqueueWriteImage = Entry<transfer<CL_COMMAND_WRITE_IMAGE, const void>>::call;
  table.clEnqueueCopyImage = Entry<copy>::call;
  table.clEnqueueCopyImageToBuffer = Entry<copyToBuffer>::call;
  table.clEnqueueCopyBufferToImage = Entry<copyFromBuffer>::call;
  table.clEnqueueFillImage = Entry<fill>::call;
}

}  // namespace wavecc::opencl
