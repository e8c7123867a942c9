// What buffers and images have in common.
#include "drivers/opencl/memory/memory.h"

#include <bit>

#include "drivers/opencl/api/entry_point.h"

namespace wavecc::opencl {
namespace {

constexpr cl_mem_flags kKernelAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags kHostAccess = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags kHostMemory = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

cl_uint mapCount(Memory& memory) {
  const std::scoped_lock lock(memory.mappingsMutex);
  return memory.mappings.size();
}

Info getMemoryInfo(Memory& memory, cl_mem_info name) {
  switch (name) {
    case CL_MEM_TYPE: return memory.type;
    case CL_MEM_FLAGS: return memory.flags;
    case CL_MEM_SIZE:
      return memory.image ? memory.image->hostPitches.slice * memory.image->size[2] : memory.span.bytes.size();
    case CL_MEM_HOST_PTR: return memory.hostPointer;
    case CL_MEM_MAP_COUNT: return mapCount(memory);
    case CL_MEM_REFERENCE_COUNT: return memory.referenceCount();
    case CL_MEM_CONTEXT: return memory.context->handle();
    case CL_MEM_ASSOCIATED_MEMOBJECT: return handleOrNull(memory.parent);
    case CL_MEM_OFFSET: return memory.offset;
    case CL_MEM_USES_SVM_POINTER: return false;
    case CL_MEM_PROPERTIES: return memory.properties.info();
    default: throw Failure{CL_INVALID_VALUE};
  }
}

void addFarewell(Memory& memory, Farewells<cl_mem>::Function function, void* user) {
  memory.farewells.add(function, user);
}

// There is only one memory, so nothing moves.
Command migrate(Queue& queue, cl_uint count, const cl_mem* objects, cl_mem_migration_flags flags) {
  require(count > 0 && !(flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)));
  for (cl_mem object : listOf(count, objects)) queue.context->own(Memory::from(object));
  return {queue, CL_COMMAND_MIGRATE_MEM_OBJECTS};
}

}  // namespace

void Memory::checkHostAccess(HostAccess access) const {
  const cl_mem_flags opposite = access == HostAccess::Read ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY;
  require(!(flags & (opposite | CL_MEM_HOST_NO_ACCESS)), CL_INVALID_OPERATION);
}

void checkFlags(cl_mem_flags flags) {
  require(!(flags & ~(kKernelAccess | kHostAccess | kHostMemory)));
  require(std::popcount(flags & kKernelAccess) <= 1 && std::popcount(flags & kHostAccess) <= 1);
  require(!(flags & CL_MEM_USE_HOST_PTR) || (flags & kHostMemory) == CL_MEM_USE_HOST_PTR);
}

cl_mem_flags flagsFor(cl_mem_flags flags, const void* hostPointer) {
  checkFlags(flags);
  require(!hostPointer == !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)), CL_INVALID_HOST_PTR);
  return flags ? flags : CL_MEM_READ_WRITE;
}

cl_mem_flags flagsWithin(const Memory& parent, cl_mem_flags flags) {
  checkFlags(flags);
  require(!(flags & kHostMemory));
  // Each kind of access is the parent's, unless the parent allows all or the child allows none.
  const auto narrowed = [&](cl_mem_flags group, cl_mem_flags all, cl_mem_flags none) {
    const cl_mem_flags inherited = parent.flags & group, wanted = flags & group;
    require(!wanted || !inherited || wanted == inherited || inherited == all || wanted == none);
    return wanted ? wanted : inherited;
  };
  return narrowed(kKernelAccess, CL_MEM_READ_WRITE, 0) | narrowed(kHostAccess, 0, CL_MEM_HOST_NO_ACCESS) |
         (parent.flags & kHostMemory);
}

Work copying(const Box& from, const Box& to, Memory& object, Memory* other) {
  return [from, to, kept = std::pair(object.share(), other ? other->share() : nullptr)] { copyBox(from, to); };
}

Work filling(const Box& box, std::span<const std::byte> pattern, Memory& object) {
  return [box, copy = std::vector(pattern.begin(), pattern.end()), kept = object.share()] { fillBox(box, copy); };
}

Work exchanging(Memory& object, HostAccess access, const Box& onGpu, const Box& onHost) {
  object.checkHostAccess(access);
  return access == HostAccess::Read ? copying(onGpu, onHost, object) : copying(onHost, onGpu, object);
}

void addMemoryEntries(Table& table) {
  table.clRetainMemObject = Entry<retainObject<Memory>>::call;
  table.clReleaseMemObject = Entry<releaseObject<Memory>>::call;
  table.clGetMemObjectInfo = Entry<getMemoryInfo>::call;
  table.clSetMemObjectDestructorCallback = Entry<addFarewell>::call;
  table.clEnqueueMigrateMemObjects = Entry<migrate>::call;
}

}  // namespace wavecc::opencl
