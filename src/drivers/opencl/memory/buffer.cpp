// Makes buffers. Each is a region of the emulator's memory of its own, so a kernel that strays from one faults.
#include <cstring>

#include "drivers/opencl/api/entry_point.h"
#include "drivers/opencl/device/limits.h"
#include "drivers/opencl/memory/memory.h"
#include "support/bits.h"

namespace wavecc::opencl {
namespace {

// Other drivers round a buffer up, and programs that pass its end by a little, piglit's among them, count on that.
size_t roomFor(size_t bytes, const drivers::Settings& settings) {
  constexpr uint32_t kGranule = 256;
  return settings.debug.has(drivers::Debug::Validate) ? bytes : roundUp(bytes, kGranule);
}

Ref<Memory> createBufferWithProperties(Context& context, const cl_mem_properties* properties, cl_mem_flags flags,
                                       size_t size, void* host) {
  const Ref<Memory> buffer = Memory::create(context, CL_MEM_OBJECT_BUFFER, flagsFor(flags, host));
  buffer->properties = {properties, {}, CL_INVALID_PROPERTY};
  require(size > 0 && size <= kLargestAllocation, CL_INVALID_BUFFER_SIZE);
  if (flags & CL_MEM_USE_HOST_PTR) {
    buffer->storage.emplace(context.device.gpu, "buffer", std::span(static_cast<std::byte*>(host), size));
    buffer->hostPointer = host;
  } else {
    buffer->storage.emplace(context.device.gpu, "buffer", roomFor(size, context.device.settings));
    if (host) std::memcpy(buffer->storage->bytes.data(), host, size);
  }
  buffer->span = buffer->storage->slice(0, size);
  return buffer;
}

Ref<Memory> createBuffer(Context& context, cl_mem_flags flags, size_t size, void* host) {
  return createBufferWithProperties(context, nullptr, flags, size, host);
}

Ref<Memory> createSubBuffer(Memory& parent, cl_mem_flags flags, cl_buffer_create_type type, const void* info) {
  require(!parent.image && !parent.parent, CL_INVALID_MEM_OBJECT);
  const Ref<Memory> buffer = Memory::create(*parent.context, CL_MEM_OBJECT_BUFFER, flagsWithin(parent, flags));
  require(type == CL_BUFFER_CREATE_TYPE_REGION && info);
  const auto [origin, size] = *static_cast<const cl_buffer_region*>(info);
  require(size > 0, CL_INVALID_BUFFER_SIZE);
  require(sum(origin, size) <= parent.span.bytes.size());
  require(origin % kBufferAlignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);
  buffer->parent = parent.share();
  buffer->offset = origin;
  buffer->span = parent.span.slice(origin, size);
  if (parent.hostPointer) buffer->hostPointer = buffer->span.bytes.data();
  return buffer;
}

}  // namespace

Box bufferBox(Queue& queue, Memory& buffer, const Triple& origin, const Triple& size, Pitches pitches) {
  require(!buffer.image, CL_INVALID_MEM_OBJECT);
  return boxIn(queue.context->own(buffer).span.bytes, origin, size, pitches);
}

void addBufferEntries(Table& table) {
  table.clCreateBuffer = Entry<createBuffer>::call;
  table.clCreateBufferWithProperties = Entry<createBufferWithProperties>::call;
  table.clCreateSubBuffer = Entry<createSubBuffer>::call;
}

}  // namespace wavecc::opencl
