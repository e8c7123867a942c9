// The hardware has no engine for copies, so the lanes of the workgroup share the elements and copy them at once. An
// event then means nothing, and waiting for one is a barrier.
#include "spirv/instructions/opencl/opencl.h"
#include "spirv/kernel/memory/access.h"
#include "spirv/kernel/memory/pointers.h"

namespace wavecc::spirv::opencl {
namespace {

Bits workgroupLanes(const Site& site) {
  using enum ir::SystemValue;
  ir::Builder& builder = site.context.builder;
  if (!builder.shader().launchLimit) return Bits({&site, builder.word(builder.shader().workgroupLanes())});
  const auto side = [&](ir::SystemValue which) { return Bits({&site, builder.systemValue(which)}); };
  return side(WorkgroupSizeX) * side(WorkgroupSizeY) * side(WorkgroupSizeZ);
}

// clang-22 may pass a pointer to a whole array.
const Type& elementOf(const Type* type) { return type->kind == Type::Kind::Array ? elementOf(type->element) : *type; }

void copyElements(const Site& site) {
  const auto& [context, in] = site;
  ir::Builder& builder = context.builder;
  const Pointer& target = context.pointer(in, 4);
  const Pointer& source = context.pointer(in, 5);
  const Type& element = elementOf(target.pointee);
  // One side is shared memory, which bounds the count. The stride is for the other.
  const Bits count({&site, context.index(in, 6)});
  const Bits stride({&site, context.scalar(in, 7, Category::Integer)});
  const Bits lanes = workgroupLanes(site);
  Mutable next(Bits({&site, builder.systemValue(ir::SystemValue::LocalIndex)}));

  const ir::ScopeId loop = builder.beginLoop(ir::Hint::Never);
  const Bits index = next.get();
  builder.exitIf(loop, (!below(index, count)).value);
  const auto place = [&](const Pointer& side) {
    const Bits position = side.space == ir::Space::Shared ? index : zeroExtend(index, stride.type()) * stride;
    return advance(context, side, position.value, exactBytes(site.in, element.packedBytes));
  };
  // A vector of three is copied as one of four.
  const AccessOptions options{.alignment = element.packedAlignment};
  const Pointer from = place(source);
  copyBytes(context, in, place(target), from, builder.word(element.packedBytes), options, options);
  next.set(index + lanes);
  builder.end();
}

}  // namespace

void readAsyncCopy(const Site& site) {
  const auto& [context, in] = site;
  using enum ir::Barrier::Ordering;
  const bool waits = in.opcode() == spv::Op::OpGroupWaitEvents;
  if (spv::Scope(context.integerConstant(in, waits ? 1 : 3)) != spv::Scope::Workgroup)
    in.unsupported("only a whole workgroup can copy");
  if (waits)
    return context.builder.barrier(
        {ir::Reach::Workgroup, ir::Reach::Workgroup, {Acquire, Release, SharedMemory, DeviceMemory}});

  const Type& event = context.resultType(in);
  if (event.opcode != spv::Op::OpTypeEvent) in.invalid("its result must be an event");
  copyElements(site);
  context.defineScalar(in, event, context.builder.constant(event.scalar, 1));
}

}  // namespace wavecc::spirv::opencl
