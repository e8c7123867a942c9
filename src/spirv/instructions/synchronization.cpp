// Barriers, atomics and clocks. The IR's atomics are relaxed, so their memory semantics become barriers around them.
#include <algorithm>

#include "spirv/images/texel_access.h"
#include "spirv/instructions/families.h"
#include "spirv/instructions/scalar_math.h"
#include "spirv/kernel/memory/access.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using enum ir::Barrier::Ordering;
using ir::Op;
using ir::Reach;
using Orderings = decltype(ir::Barrier::ordering);

constexpr Orderings kDirections = {Acquire, Release};
constexpr Orderings kMemories = {SharedMemory, DeviceMemory};

// A kernel may compute a scope or an ordering. The strongest then does.
template <typename Enum>
uint32_t constantOr(Context& context, const Instruction& in, uint32_t word, Enum strongest) {
  if (!context.kernel) return uint32_t(context.integerConstant(in, word));
  return uint32_t(
      context.builder.constantOf(context.scalar(in, word, Category::Integer)).value_or(uint32_t(strongest)));
}

Reach reachAt(Context& context, const Instruction& in, uint32_t word) {
  const auto scope = spv::Scope(constantOr(context, in, word, spv::Scope::Device));
  switch (scope) {
    case spv::Scope::Invocation: return Reach::Invocation;
    case spv::Scope::Subgroup: return Reach::Subgroup;
    case spv::Scope::Workgroup: return Reach::Workgroup;
    case spv::Scope::CrossDevice:
    case spv::Scope::QueueFamily:
    case spv::Scope::Device: return Reach::Device;
    default: in.unsupported("the scope {} is not supported", nameOf(scope));
  }
}

Orderings orderingsAt(Context& context, const Instruction& in, uint32_t word) {
  using Bit = spv::MemorySemanticsShift;
  const auto mask = EnumSet<Bit>::fromBits(constantOr(context, in, word, UINT32_MAX));
  Orderings orderings;
  if (mask.hasAny({Bit::Acquire, Bit::AcquireRelease, Bit::SequentiallyConsistent})) orderings |= Acquire;
  if (mask.hasAny({Bit::Release, Bit::AcquireRelease, Bit::SequentiallyConsistent})) orderings |= Release;
  // A tessellation control shader keeps its outputs in shared memory.
  if (mask.hasAny({Bit::WorkgroupMemory, Bit::OutputMemory})) orderings |= SharedMemory;
  if (mask.hasAny({Bit::UniformMemory, Bit::CrossWorkgroupMemory, Bit::ImageMemory})) orderings |= DeviceMemory;
  return orderings;
}

void emitBarrier(ir::Builder& builder, ir::Barrier barrier) {
  if (barrier.memory == Reach::Invocation || !barrier.ordering.hasAny(kDirections) ||
      !barrier.ordering.hasAny(kMemories))
    barrier = {.execution = barrier.execution};
  // Shared memory reaches no further than the workgroup.
  if (!barrier.ordering.has(DeviceMemory) && barrier.memory == Reach::Device) barrier.memory = Reach::Workgroup;
  if (barrier.execution != Reach::Invocation || !barrier.ordering.empty()) builder.barrier(barrier);
}

Op combiningOperation(const Instruction& in) {
  switch (in.opcode()) {
    case OpAtomicIAdd: return Op::AtomicAdd;
    case OpAtomicSMin: return Op::AtomicSMin;
    case OpAtomicUMin: return Op::AtomicUMin;
    case OpAtomicSMax: return Op::AtomicSMax;
    case OpAtomicUMax: return Op::AtomicUMax;
    case OpAtomicAnd: return Op::AtomicAnd;
    case OpAtomicOr: return Op::AtomicOr;
    case OpAtomicXor: return Op::AtomicXor;
    case OpAtomicExchange: return Op::AtomicExchange;
    case OpAtomicFAddEXT: return Op::AtomicFAdd;
    case OpAtomicFMinEXT: return Op::AtomicFMin;
    case OpAtomicFMaxEXT: return Op::AtomicFMax;
    default: in.unsupported();
  }
}

// The operation and its data.
std::pair<Op, Value> decodeAtomic(Context& context, const Instruction& in, const Type& type) {
  ir::Builder& builder = context.builder;
  const auto operand = [&](uint32_t word) { return context.object(in, word, type)[0]; };
  switch (in.opcode()) {
    case OpAtomicLoad: return {Op::Load, {}};
    case OpAtomicStore: return {Op::Store, operand(4)};
    case OpAtomicIIncrement: return {Op::AtomicAdd, builder.constant(type.scalar, 1)};
    case OpAtomicIDecrement: return {Op::AtomicAdd, builder.constant(type.scalar, ~uint64_t{0})};
    case OpAtomicISub: {
      const Value zero = builder.constant(type.scalar, 0);
      return {Op::AtomicAdd, builder.emit(Op::Sub, zero, operand(6))};
    }
    case OpAtomicFlagTestAndSet: return {Op::AtomicExchange, builder.constant(type.scalar, 1)};
    case OpAtomicFlagClear: return {Op::Store, builder.constant(type.scalar, 0)};
    case OpAtomicCompareExchangeWeak:
    case OpAtomicCompareExchange:
      return {Op::AtomicCompareExchange, builder.collect(std::array{operand(7), operand(8)})};
    default: return {combiningOperation(in), operand(6)};
  }
}

}  // namespace

void readBarrier(Context& context, const Instruction& in) {
  const bool isControl = in.opcode() == OpControlBarrier;
  ir::Barrier barrier{.execution = isControl ? reachAt(context, in, 1) : Reach::Invocation,
                      .memory = reachAt(context, in, 1 + isControl),
                      .ordering = orderingsAt(context, in, 2 + isControl)};
  if (barrier.execution == Reach::Device) in.invalid("its execution scope is wider than a workgroup");

  // clang 22 drops the flags of a barrier() if they are not constant.
  if (context.kernel && isControl && !barrier.ordering.hasAny(kMemories)) barrier.ordering |= kMemories;

  // Older front ends leave out what GLSL implies: that barriers order both ways, and that barrier() covers shared
  // memory.
  if (!context.vulkanMemoryModel) {
    if (barrier.execution == Reach::Workgroup && barrier.ordering.empty())
      barrier = {Reach::Workgroup, Reach::Workgroup, SharedMemory};
    if (!barrier.ordering.hasAny(kDirections)) barrier.ordering |= kDirections;
  }
  if (context.shader.stage == ir::Stage::TessellationControl && barrier.execution == Reach::Workgroup) {
    barrier.memory = std::max(barrier.memory, Reach::Workgroup);
    barrier.ordering |= kDirections | SharedMemory;
  } else if (context.interface && barrier.execution == Reach::Workgroup) {
    in.invalid("only a tessellation control shader, of the graphics stages, has a workgroup to wait for");
  }
  emitBarrier(context.builder, barrier);
}

void readClock(Context& context, const Instruction& in) {
  const Reach reach = reachAt(context, in, 3);
  if (reach != Reach::Subgroup && reach != Reach::Device) in.invalid("its scope must be Subgroup or Device");
  const Type& type = context.resultType(in, Category::Integer);
  if (type.packedBytes != sizeof(uint64_t) || type.width() < 32)
    in.invalid("its result must be 64 bits, in one or two");
  const Value time = context.builder.emit(reach == Reach::Device ? Op::DeviceClock : Op::WaveClock);
  context.define(in, type, [&](uint32_t i) { return context.builder.extract(type.scalar, time, 4 * i); });
}

void readAtomic(Context& context, const Instruction& in) {
  const bool isStore = in.opcode() == OpAtomicStore || in.opcode() == OpAtomicFlagClear;
  const bool testsFlag = in.opcode() == OpAtomicFlagTestAndSet;
  const uint32_t pointerWord = isStore ? 1 : 3;
  const Pointer& pointer = context.pointer(in, pointerWord);
  // clang's pointers do not always have the type of what they point to.
  const Type& type = !context.kernel || testsFlag || in.opcode() == OpAtomicFlagClear ? *pointer.pointee
                     : isStore                                                        ? *context.object(in, 4).type
                                                                                      : context.resultType(in);
  const bool onlyMoves = in.opcode() <= OpAtomicExchange;
  const bool takesFloats = in.opcode() > OpAtomicFlagClear || (onlyMoves && type.category == Category::Float);
  if (!type.isNumbers(takesFloats ? Category::Float : Category::Integer, 1, 0))
    in.invalid("its pointer must be to {}", takesFloats ? "a float" : "an integer");
  if (type.width() < 32) in.unsupported("atomics of {} bits are not supported", type.width());
  if (!isStore && !testsFlag) context.requireSameShape(in, context.resultType(in), type);

  const auto [op, data] = decodeAtomic(context, in, type);
  const bool isTexel = pointer.kind == Pointer::Kind::Texel;
  ir::Address address = isTexel          ? ir::Address()
                        : context.kernel ? kernelAddress(context, in, pointer, type.packedBytes)
                                         : atomicAddress(context, in, pointer, op != Op::Load);
  if (op == Op::Load || op == Op::Store) address.flags |= {ir::Flag::Coherent, ir::Flag::Volatile};
  const Reach reach = reachAt(context, in, pointerWord + 1);
  Orderings orderings = orderingsAt(context, in, pointerWord + 2);
  orderings |= pointer.space == ir::Space::Generic  ? kMemories
               : pointer.space == ir::Space::Shared ? SharedMemory
                                                    : DeviceMemory;

  ir::Builder& builder = context.builder;
  if (op != Op::Load) emitBarrier(builder, {.memory = reach, .ordering = orderings - Acquire});
  const Value old = isTexel ? accessTexel(context, in, pointer, op, data)
                            : builder.access(op, isStore ? ir::Type::Void : type.scalar, address, data);
  if (isStore) return;
  emitBarrier(builder, {.memory = reach, .ordering = orderings - Release});
  if (testsFlag) return context.defineScalar(in, context.resultType(in, Category::Bool, 1), isNonZero(builder, old));
  context.defineScalar(in, context.resultType(in), old);
}

}  // namespace wavecc::spirv
