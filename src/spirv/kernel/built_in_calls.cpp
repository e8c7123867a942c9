// The built-in functions of OpenCL C that front ends leave as calls of imported functions.
#include <algorithm>

#include "spirv/images/kernel_images.h"
#include "spirv/instructions/opencl/opencl.h"
#include "spirv/instructions/scalar_math.h"
#include "spirv/kernel/built_ins.h"
#include "spirv/kernel/memory/access.h"
#include "spirv/kernel/memory/pointers.h"

namespace wavecc::spirv {
namespace {

using ir::Op;
using enum spv::BuiltIn;

constexpr uint32_t kFirstArgument = 4;

// "_Z", the length of the name, the name, and then the parameters.
struct MangledName {
  std::string_view name;
  std::string_view parameters;
};

MangledName demangle(std::string_view text) {
  if (!text.starts_with("_Z")) return {text};
  size_t length = 0;
  for (text.remove_prefix(2); !text.empty() && text[0] >= '0' && text[0] <= '9' && length < text.size();
       text.remove_prefix(1))
    length = 10 * length + size_t(text[0] - '0');
  return {text.substr(0, length), text.substr(std::min(length, text.size()))};
}

template <typename Row, size_t kCount>
const Row* findRow(const Row (&rows)[kCount], std::string_view name) {
  const Row* row = std::ranges::find(rows, name, &Row::name);
  return row == std::end(rows) ? nullptr : row;
}

struct Query {
  std::string_view name;
  spv::BuiltIn builtIn;
};

// clang-format off
constexpr Query kQueries[] = {
    {"get_work_dim",                WorkDim},
    {"get_global_size",             GlobalSize},
    {"get_global_id",               GlobalInvocationId},
    {"get_global_offset",           GlobalOffset},
    {"get_global_linear_id",        GlobalLinearId},
    {"get_local_size",              WorkgroupSize},
    {"get_enqueued_local_size",     EnqueuedWorkgroupSize},
    {"get_local_id",                LocalInvocationId},
    {"get_local_linear_id",         LocalInvocationIndex},
    {"get_num_groups",              NumWorkgroups},
    {"get_group_id",                WorkgroupId},
    {"get_sub_group_size",          SubgroupSize},
    {"get_max_sub_group_size",      SubgroupMaxSize},
    {"get_num_sub_groups",          NumSubgroups},
    {"get_enqueued_num_sub_groups", NumEnqueuedSubgroups},
    {"get_sub_group_id",            SubgroupId},
    {"get_sub_group_local_id",      SubgroupLocalInvocationId},
};
// clang-format on

void readQuery(Context& context, const Instruction& call, spv::BuiltIn builtIn) {
  const Type& type = context.resultType(call, Category::Integer, 1);
  const auto component = [&](uint32_t axis) {
    return resize(context.builder, readKernelBuiltIn(context, call, builtIn, axis), type.scalar);
  };
  if (call.size() == kFirstArgument) return context.defineScalar(call, type, component(0));
  const Value axis = context.index(call, kFirstArgument);
  Value value = component(3);
  for (uint32_t i = 0; i < 3; ++i) value = replaceIfChosen(context.builder, axis, i, component(i), value);
  context.defineScalar(call, type, value);
}

struct Atomic {
  std::string_view name;
  Op op;
  Op signedOp = op;
  int constant = 0;  // The operand, if the call has none.
};

constexpr Atomic kAtomics[] = {
    {"add", Op::AtomicAdd},
    {"sub", Op::AtomicAdd},
    {"inc", Op::AtomicAdd, Op::AtomicAdd, 1},
    {"dec", Op::AtomicAdd, Op::AtomicAdd, -1},
    {"and", Op::AtomicAnd},
    {"or", Op::AtomicOr},
    {"xor", Op::AtomicXor},
    {"min", Op::AtomicUMin, Op::AtomicSMin},
    {"max", Op::AtomicUMax, Op::AtomicSMax},
    {"xchg", Op::AtomicExchange},
    {"cmpxchg", Op::AtomicCompareExchange},
};

// Takes the name without "atomic_" or "atom_".
const Atomic* findAtomic(std::string_view name) {
  if (name.starts_with("fetch_")) name = name.substr(name.find('_') + 1);
  return findRow(kAtomics, name.substr(0, name.find("_explicit")));
}

// The type that the first parameter points to is the first small letter after its qualifiers.
bool isSigned(std::string_view parameters) {
  constexpr std::string_view kAtomic = "_Atomic";
  if (const size_t start = parameters.find(kAtomic); start != std::string_view::npos)
    parameters.remove_prefix(start + kAtomic.size());
  const size_t type = parameters.find_first_of("ijlm");
  return type != std::string_view::npos && (parameters[type] == 'i' || parameters[type] == 'l');
}

void fenceAll(ir::Builder& builder, ir::Reach execution, ir::Reach memory) {
  using enum ir::Barrier::Ordering;
  builder.barrier({execution, memory, {Acquire, Release, SharedMemory, DeviceMemory}});
}

// Those of OpenCL 1.x are relaxed. The later ones get the strongest order, whichever they ask for.
void readAtomicCall(Context& context, const Instruction& call, const Atomic& atomic, MangledName callee) {
  ir::Builder& builder = context.builder;
  const Type& type = context.resultType(call);
  if (type.kind != Type::Kind::Scalar || type.width() < 32) call.invalid("an atomic needs 32 or 64 bits");
  if (type.category == Category::Float && atomic.op != Op::AtomicExchange)
    call.unsupported("{} is not supported for floats", callee.name);
  const auto operand = [&](uint32_t index) { return context.object(call, kFirstArgument + index, type)[0]; };
  const Op op = isSigned(callee.parameters) ? atomic.signedOp : atomic.op;
  Value data = atomic.constant ? builder.constant(type.scalar, uint64_t(int64_t{atomic.constant})) : operand(1);
  if (atomic.name == "sub") data = builder.emit(Op::Sub, builder.constant(type.scalar, 0), data);
  if (op == Op::AtomicCompareExchange) data = builder.collect(operand(2), data);
  const ir::Address address = kernelAddress(context, call, context.pointer(call, kFirstArgument), type.packedBytes);
  const bool isOrdered = callee.name.starts_with("atomic_fetch_");
  if (isOrdered) fenceAll(builder, ir::Reach::Invocation, ir::Reach::Device);
  context.defineScalar(call, type, builder.access(op, type.scalar, address, data));
  if (isOrdered) fenceAll(builder, ir::Reach::Invocation, ir::Reach::Device);
}

void readGetFence(Context& context, const Instruction& call) {
  constexpr uint32_t kLocalFence = 1, kGlobalFence = 2;
  readFenceQuery(context, call, kFirstArgument, kLocalFence, kGlobalFence);
}

struct Fence {
  std::string_view name;
  ir::Reach execution, memory;
};

// Whatever its flags say, each orders all memory.
constexpr Fence kFences[] = {
    {"barrier", ir::Reach::Workgroup, ir::Reach::Workgroup},
    {"work_group_barrier", ir::Reach::Workgroup, ir::Reach::Device},
    {"sub_group_barrier", ir::Reach::Subgroup, ir::Reach::Device},
    {"mem_fence", ir::Reach::Invocation, ir::Reach::Device},
    {"read_mem_fence", ir::Reach::Invocation, ir::Reach::Device},
    {"write_mem_fence", ir::Reach::Invocation, ir::Reach::Device},
    {"atomic_work_item_fence", ir::Reach::Invocation, ir::Reach::Device},
};

}  // namespace

bool readBuiltInCall(Context& context, const Instruction& call, std::string_view name) {
  const auto [plain, parameters] = demangle(name);
  if (plain == "__to_global" || plain == "__to_local" || plain == "__to_private") {
    readCheckedCast(context, call, kFirstArgument);
    return true;
  }
  if (parameters.empty()) return false;

  const bool isAtomic = plain.starts_with("atomic_") || plain.starts_with("atom_");
  if (const Atomic* atomic = isAtomic ? findAtomic(plain.substr(plain.find('_') + 1)) : nullptr) {
    readAtomicCall(context, call, *atomic, {plain, parameters});
  } else if (const Query* query = findRow(kQueries, plain)) {
    readQuery(context, call, query->builtIn);
  } else if (const Fence* fence = findRow(kFences, plain)) {
    fenceAll(context.builder, fence->execution, fence->memory);
  } else if (plain == "get_fence") {
    readGetFence(context, call);
  } else if (plain.starts_with("convert_half") || plain.starts_with("convert_float") ||
             plain.starts_with("convert_double")) {
    opencl::readConversionCall({context, call}, plain, parameters);
  } else if (plain == "get_image_channel_order") {
    readKernelImage(context, call);
  } else {
    return false;
  }
  return true;
}

}  // namespace wavecc::spirv
