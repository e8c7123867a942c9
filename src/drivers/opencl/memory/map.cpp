// Maps buffers and images. The host gets the GPU's own bytes, unless an image must appear in the host's memory.
#include "drivers/opencl/api/entry_point.h"
#include "drivers/opencl/memory/memory.h"

namespace wavecc::opencl {
namespace {

struct MapCommand {
  Command command;
  Memory& memory;
  Mapping mapping;
};

void remember(Memory& memory, const Mapping& mapping) {
  const std::scoped_lock lock(memory.mappingsMutex);
  memory.mappings.push_back(mapping);
}

Mapping forget(Memory& memory, const void* pointer) {
  const std::scoped_lock lock(memory.mappingsMutex);
  const auto place = std::ranges::find(memory.mappings, pointer, [](const Mapping& each) { return each.onHost.start; });
  require(place != memory.mappings.end());
  const Mapping mapping = *place;
  memory.mappings.erase(place);
  return mapping;
}

Work copyingIfApart(const Box& from, const Box& to, Memory& memory) {
  return from.start == to.start ? nullptr : copying(from, to, memory);
}

MapCommand map(Command command, Memory& memory, cl_map_flags flags, const Box& onGpu, const Box& onHost) {
  const bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
  require(discards || !(flags & ~(CL_MAP_READ | CL_MAP_WRITE)));
  if (flags & CL_MAP_READ) memory.checkHostAccess(HostAccess::Read);
  if (flags & ~CL_MAP_READ) memory.checkHostAccess(HostAccess::Write);
  if (!discards) command.work = copyingIfApart(onGpu, onHost, memory);
  return {std::move(command), memory, {onHost, onGpu, flags != CL_MAP_READ}};
}

MapCommand mapBuffer(Queue& queue, Memory& buffer, cl_bool blocks, cl_map_flags flags, size_t offset, size_t size) {
  const Box box = bufferBox(queue, buffer, {offset}, {size, 1, 1});
  require(size > 0);
  return map({queue, CL_COMMAND_MAP_BUFFER, nullptr, blocks != 0}, buffer, flags, box, box);
}

MapCommand mapImage(Queue& queue, Memory& memory, cl_bool blocks, cl_map_flags flags, const size_t* origin,
                    const size_t* region, size_t* rowPitch, size_t* slicePitch) {
  const Box onGpu = imageBox(queue, memory, origin, region);
  Box onHost = onGpu;
  if (const Image& image = *memory.image; memory.hostPointer)
    onHost = boxInHost(memory.hostPointer, {origin[0] * image.texel.bytes(), origin[1], origin[2]}, onGpu.size,
                       image.hostPitches);
  const size_t slice = slicePitchOf(memory.type, onHost.pitches);
  require(rowPitch && (slicePitch || !slice));
  *rowPitch = onHost.pitches.row;
  if (slicePitch) *slicePitch = slice;
  return map({queue, CL_COMMAND_MAP_IMAGE, nullptr, blocks != 0}, memory, flags, onGpu, onHost);
}

void* deliver(MapCommand map, cl_uint waitCount, const cl_event* waitList, cl_event* event, cl_int* code) {
  opencl::deliver(std::move(map.command), waitCount, waitList, event);
  remember(map.memory, map.mapping);
  if (code) *code = CL_SUCCESS;
  return map.mapping.onHost.start;
}

void unmap(Queue& queue, Memory& memory, void* pointer, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  const Mapping mapping = forget(queue.context->own(memory), pointer);
  try {
    Work work = mapping.isForWriting ? copyingIfApart(mapping.onHost, mapping.onGpu, memory) : nullptr;
    opencl::deliver({queue, CL_COMMAND_UNMAP_MEM_OBJECT, std::move(work)}, waitCount, waitList, event);
  } catch (...) {
    remember(memory, mapping);
    throw;
  }
}

}  // namespace

void addMapEntries(Table& table) {
  table.clEnqueueMapBuffer = Entry<mapBuffer>::call;
  table.clEnqueueMapImage = Entry<mapImage>::call;
  table.clEnqueueUnmapMemObject = Entry<unmap>::call;
}

}  // namespace wavecc::opencl
