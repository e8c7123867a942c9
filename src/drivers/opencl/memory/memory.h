// Memory objects: buffers, parts of buffers, and images. The host and the emulated GPU reach the same bytes.
#pragma once

#include <optional>

#include "drivers/opencl/memory/box.h"
#include "drivers/opencl/memory/image_formats.h"
#include "drivers/opencl/queue/queue.h"
#include "wavecc/kernel_runtime.h"

namespace wavecc::opencl {

struct Image {
  cl_image_format format;
  TexelFormat texel;
  Triple size;          // Along the axes of an origin, so the layers of a 1D array are its rows.
  Pitches pitches;      // On the GPU, which has its own rule for them.
  Pitches hostPitches;  // Of the memory that the image was made from.
  wavecc_kernel_image argument;
};

struct Mapping {
  Box onHost;
  Box onGpu;  // The same, unless an image keeps a copy of the host's memory.
  bool isForWriting;
};

enum class HostAccess : uint8_t { Read, Write };

// A command that writes an object takes the host's memory as constant.
template <typename Pointee>
constexpr HostAccess kAccessThrough = std::is_const_v<Pointee> ? HostAccess::Write : HostAccess::Read;

struct Memory : Object<Memory, cl_mem, CL_INVALID_MEM_OBJECT> {
  Memory(Context& owner, cl_mem_object_type kind, cl_mem_flags flagBits)
      : context(owner.share()), type(kind), flags(flagBits) {}
  ~Memory() { farewells.run(handle()); }

  void checkHostAccess(HostAccess access) const;

  // These are set before the application gets the handle.
  const Ref<Context> context;
  const cl_mem_object_type type;
  const cl_mem_flags flags;
  Properties<cl_mem_properties> properties;
  void* hostPointer = nullptr;  // With CL_MEM_USE_HOST_PTR.
  Ref<Memory> parent;
  size_t offset = 0;
  std::optional<drivers::GpuAllocation> storage;  // None if the bytes are the parent's.
  drivers::GpuSpan span;
  std::optional<Image> image;

  Farewells<cl_mem> farewells;
  std::mutex mappingsMutex;
  std::vector<Mapping> mappings;
};

// Fails for unknown flags, and for those that contradict each other.
void checkFlags(cl_mem_flags flags);
// Both check the flags of a new object, and give them with their defaults.
cl_mem_flags flagsFor(cl_mem_flags flags, const void* hostPointer);
cl_mem_flags flagsWithin(const Memory& parent, cl_mem_flags flags);

// These fail unless a command in the queue may use the object in that way.
Box bufferBox(Queue& queue, Memory& buffer, const Triple& origin, const Triple& size, Pitches pitches = {});
Box imageBox(Queue& queue, Memory& image, const size_t* origin, const size_t* region);

// The pitches that an application gives for an image, along the axes of an origin.
Pitches hostPitchesFor(cl_mem_object_type type, const Triple& bytes, Pitches given);
// The other way. It is zero for an image with neither slices nor layers.
size_t slicePitchOf(cl_mem_object_type type, Pitches pitches);

// False if the name is that of another type of image in OpenCL C.
bool suitsTypeName(cl_mem_object_type type, std::string_view name);

// Each keeps the objects whose bytes it touches.
Work copying(const Box& from, const Box& to, Memory& object, Memory* other = nullptr);
Work filling(const Box& box, std::span<const std::byte> pattern, Memory& object);
// Fails unless the object's flags allow the access.
Work exchanging(Memory& object, HostAccess access, const Box& onGpu, const Box& onHost);

}  // namespace wavecc::opencl
