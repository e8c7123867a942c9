// Reads, writes, copies and fills buffers.
#include <bit>

#include "drivers/opencl/api/entry_point.h"
#include "drivers/opencl/device/limits.h"
#include "drivers/opencl/memory/memory.h"

namespace wavecc::opencl {
namespace {

template <cl_command_type kType, typename Pointee>
Command transfer(Queue& queue, Memory& buffer, cl_bool blocks, size_t offset, size_t size, Pointee* host) {
  const Box inBuffer = bufferBox(queue, buffer, {offset}, {size, 1, 1});
  return {queue, kType, exchanging(buffer, kAccessThrough<Pointee>, inBuffer, boxInHost(host, {}, inBuffer.size)),
          blocks != 0};
}

Pitches rectanglePitches(const Triple& size, size_t row, size_t slice) {
  const Pitches pitches = pitchesFor(size, {row, slice});
  require(pitches.slice % pitches.row == 0);
  return pitches;
}

template <cl_command_type kType, typename Pointee>
Command transferRectangle(Queue& queue, Memory& buffer, cl_bool blocks, const size_t* origin, const size_t* hostOrigin,
                          const size_t* region, size_t row, size_t slice, size_t hostRow, size_t hostSlice,
                          Pointee* host) {
  const Triple size = regionAt(region);
  const Box inBuffer = bufferBox(queue, buffer, originAt(origin), size, rectanglePitches(size, row, slice));
  const Box onHost = boxInHost(host, originAt(hostOrigin), size, rectanglePitches(size, hostRow, hostSlice));
  return {queue, kType, exchanging(buffer, kAccessThrough<Pointee>, inBuffer, onHost), blocks != 0};
}

Command copy(Queue& queue, Memory& source, Memory& target, size_t sourceOffset, size_t targetOffset, size_t size) {
  const Box from = bufferBox(queue, source, {sourceOffset}, {size, 1, 1});
  const Box to = bufferBox(queue, target, {targetOffset}, {size, 1, 1});
  require(size > 0);
  require(!overlap(from, to), CL_MEM_COPY_OVERLAP);
  return {queue, CL_COMMAND_COPY_BUFFER, copying(from, to, source, &target)};
}

Command copyRectangle(Queue& queue, Memory& source, Memory& target, const size_t* sourceOrigin,
                      const size_t* targetOrigin, const size_t* region, size_t sourceRow, size_t sourceSlice,
                      size_t targetRow, size_t targetSlice) {
  const Triple size = regionAt(region);
  const Box from =
      bufferBox(queue, source, originAt(sourceOrigin), size, rectanglePitches(size, sourceRow, sourceSlice));
  const Box to = bufferBox(queue, target, originAt(targetOrigin), size, rectanglePitches(size, targetRow, targetSlice));
  require(&source != &target || from.pitches.row == to.pitches.row || from.pitches.slice == to.pitches.slice);
  require(!overlap(from, to), CL_MEM_COPY_OVERLAP);
  return {queue, CL_COMMAND_COPY_BUFFER_RECT, copying(from, to, source, &target)};
}

Command fill(Queue& queue, Memory& buffer, const void* pattern, size_t patternSize, size_t offset, size_t size) {
  const Box box = bufferBox(queue, buffer, {offset}, {size, 1, 1});
  require(pattern && std::has_single_bit(patternSize) && patternSize <= kBufferAlignment);
  require(offset % patternSize == 0 && size % patternSize == 0);
  return {queue, CL_COMMAND_FILL_BUFFER, filling(box, {static_cast<const std::byte*>(pattern), patternSize}, buffer)};
}

}  // namespace

void addBufferTransferEntries(Table& table) {
  table.clEnqueueReadBuffer = Entry<transfer<CL_COMMAND_READ_BUFFER, void>>::call;
  table.clEnqueueWriteBuffer = Entry<transfer<CL_COMMAND_WRITE_BUFFER, const void>>::call;
  table.clEnqueueReadBufferRect = Entry<transferRectangle<CL_COMMAND_READ_BUFFER_RECT, void>>::call;
  table.clEnqueueWriteBufferRect = Entry<transferRectangle<CL_COMMAND_WRITE_BUFFER_RECT, const void>>::call;
  table.clEnqueueCopyBuffer = Entry<copy>::call;
  table.clEnqueueCopyBufferRect = Entry<copyRectangle>::call;
  table.clEnqueueFillBuffer = Entry<fill>::call;
}

}  // namespace wavecc::opencl
