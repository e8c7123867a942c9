// Loads, stores, atomics and barriers.
#include "ir/hardware.h"
#include "llvm/text/translation.h"

namespace wavecc::llvm {
namespace {

using ir::Flag;
using ir::Op;
using ir::Space;
using ir::Type;

struct AtomicNames {
  const char *intrinsic, *instruction;
};

// In the order of ops.def.
constexpr AtomicNames kAtomics[] = {{"swap", "xchg"}, {"cmpswap", ""}, {"add", "add"},   {"and", "and"},
                                    {"or", "or"},     {"xor", "xor"},  {"umin", "umin"}, {"umax", "umax"},
                                    {"smin", "min"},  {"smax", "max"}, {"fadd", "fadd"}, {"fmin", "fmin"},
                                    {"fmax", "fmax"}};
static_assert(std::size(kAtomics) == unsigned(Op::AtomicFMax) - unsigned(Op::AtomicExchange) + 1);

const AtomicNames& namesOf(Op op) { return kAtomics[unsigned(op) - unsigned(Op::AtomicExchange)]; }

// The buffer intrinsics take a vector in place of a 64-bit integer.
std::string bufferType(Type type) { return type == Type::B64 ? "<2 x i32>" : integerType(type); }

// The new value, and for a compare-and-exchange then the expected one.
Terms atomicData(Translation& to, const ir::Instruction& atomic) {
  if (atomic.op != Op::AtomicCompareExchange)
    return {atomic.op >= Op::AtomicFAdd ? to.useFloat(atomic.data()) : to.use(atomic.data())};
  const Terms dwords = to.useDwords(atomic.data());
  const auto middle = dwords.begin() + ir::dwordsOf(atomic.type);
  return {to.join({dwords.begin(), middle}), to.join({middle, dwords.end()})};
}

Term wrappingOffset(Translation& to, const ir::Instruction& access) {
  return to.binary(access.flags.has(Flag::NoWrap) ? "add nuw" : "add", to.use(access.offset()), word(access.immediate));
}

// LLVM would trim a wide load to the dwords in use, and then cannot select five to seven. It merges pieces again later.
Term loadScalars(Translation& to, Type type, const Term& descriptor, const Term& offset) {
  if (type <= Type::B128) return to.call(bufferType(type), "amdgcn.s.buffer.load", {descriptor, offset, word(0)});
  Terms dwords;
  for (uint32_t byte = 0; byte < ir::bytesOf(type); byte += 16)
    for (const Term& dword : to.split(loadScalars(to, Type::B128, descriptor, to.binary("add", offset, word(byte))), 4))
      dwords.push_back(dword);
  return to.join(dwords);
}

// LLVM makes a vector load of this kind if the lanes may differ, but one with no cache policy.
bool mayBeScalar(const Translation& to, const ir::Instruction& load) {
  if (to.shader.robustBuffers && to.chip.has(target::Erratum::UncheckedScalarOffset)) return false;
  return load.flags.has(Flag::ReadOnly) && !load.flags.has(Flag::Coherent) && load.type >= Type::B32 &&
         load.alignment() >= 4;
}

Term accessBuffer(Translation& to, const ir::Instruction& access) {
  const Term descriptor = to.use(access.base());
  const Term offset = wrappingOffset(to, access);
  const Term policy = cachePolicy(to, access, access.op == Op::Load);
  if (access.op == Op::Load) {
    if (mayBeScalar(to, access)) return loadScalars(to, access.type, descriptor, offset);
    pinLoad(to, access);
    return to.call(bufferType(access.type), "amdgcn.raw.buffer.load", {descriptor, offset, word(0), policy});
  }
  const bool isStore = access.op == Op::Store;
  Terms operands =
      isStore ? Terms{to.as(to.use(access.data()), bufferType(to.ir[access.data()].type))} : atomicData(to, access);
  operands.insert(operands.end(), {descriptor, offset, word(0), policy});
  if (isStore) return to.call("void", "amdgcn.raw.buffer.store", operands);
  return to.call(operands[0].type, std::string("amdgcn.raw.buffer.atomic.") + atomicName(access.op), operands);
}

Term pointerOf(Translation& to, const ir::Instruction& access) {
  const auto step = [&](const Term& pointer, const Term& bytes) {
    return to.let(pointer.type, "getelementptr i8, {}, {}", pointer, bytes);
  };
  if (access.space == Space::Shared) return to.cast("inttoptr", wrappingOffset(to, access), "ptr addrspace(3)");
  if (access.space == Space::Scratch) return step({"ptr addrspace(5)", to.scratch.name}, wrappingOffset(to, access));
  // What a kernel reads early it may write later, so only a shader's memory is constant.
  const bool isConstant = access.flags.has(Flag::ReadOnly) && to.shader.stage != ir::Stage::Kernel;
  const Term base = to.cast("inttoptr", to.use(access.base()), isConstant ? "ptr addrspace(4)" : "ptr addrspace(1)");
  return step(step(base, to.cast("zext", to.use(access.offset()), "i64")), word(access.immediate));
}

Term accessThroughPointer(Translation& to, const ir::Instruction& access) {
  const Term pointer = pointerOf(to, access);
  const bool isGlobal = access.space == Space::Global;
  const bool isVolatile = access.flags.has(Flag::Volatile) || (isGlobal && access.flags.has(Flag::Coherent));
  const char* manner = isVolatile ? "volatile " : "";
  const std::string type = integerType(access.type);
  if (access.op == Op::Load) return to.let(type, "load {}{}, {}, align {}", manner, type, pointer, access.alignment());
  if (access.op == Op::Store) {
    to.add("store {}{}, {}, align {}", manner, to.use(access.data()), pointer, access.alignment());
    return {};
  }

  const Terms data = atomicData(to, access);
  const char* scope = isGlobal ? "agent" : "workgroup";
  if (access.op != Op::AtomicCompareExchange)
    return to.let(data[0].type,
                  R"(atomicrmw {} {}, {} syncscope("{}") monotonic, !amdgpu.no.fine.grained.memory !{{}})",
                  namesOf(access.op).instruction, pointer, data[0], scope);
  const Term both = to.let(fmt::format("{{{}, i1}}", type), R"(cmpxchg {}, {}, {} syncscope("{}") monotonic monotonic)",
                           pointer, data[1], data[0], scope);
  return to.let(type, "extractvalue {}, 0", both);
}

}  // namespace

const char* atomicName(Op op) { return namesOf(op).intrinsic; }

Term cachePolicy(const Translation& to, const ir::Instruction& access, bool isLoad, bool isSwizzled) {
  constexpr uint32_t kGlc = 1, kSlc = 2, kDlc = 4, kSwizzled = 8;
  constexpr uint32_t kDeviceScope = 2 << 3, kScopedSwizzled = 64, kVolatile = 1U << 31;
  const bool isAtomic =
      access.op == Op::ImageAtomic || (access.op >= Op::AtomicExchange && access.op <= Op::AtomicFMax);
  const bool isCoherent = access.flags.hasAny({Flag::Coherent, Flag::Volatile});
  const bool streams = access.flags.has(Flag::NonTemporal) && !isAtomic;
  uint32_t bits = access.flags.has(Flag::Volatile) && !isAtomic ? kVolatile : 0;
  if (to.chip.has(target::Feature::ScopedCaches))
    return word(bits | (isCoherent || isAtomic ? kDeviceScope : 0) | streams | (isSwizzled ? kScopedSwizzled : 0));
  if (isCoherent && !isAtomic) bits |= kGlc | (isLoad && to.chip.has(target::Feature::ShaderArrayCache) ? kDlc : 0);
  const bool isNarrowStore =
      access.op == Op::ImageStore || (access.op == Op::Store && to.ir[access.data()].type < Type::B32);
  if (isNarrowStore && to.chip.has(target::Erratum::NarrowStoreCorruption)) bits |= kGlc;
  return word(bits | (streams ? kSlc : 0) | (isSwizzled ? kSwizzled : 0));
}

// Only the code generator heeds the policy. The passes before it would merge these loads, and take them out of loops.
void pinLoad(Translation& to, const ir::Instruction& load) {
  if (load.flags.hasAny({Flag::Coherent, Flag::Volatile}) && !load.flags.has(Flag::ReadOnly))
    to.add(R"(fence syncscope("singlethread") acquire)");
}

Term translateAccess(Translation& to, const ir::Instruction& instruction) {
  if (instruction.space < Space::Buffer || instruction.space > Space::Scratch) failToTranslate(instruction);
  return instruction.space == Space::Buffer ? accessBuffer(to, instruction) : accessThroughPointer(to, instruction);
}

// Any of these buffers may be swizzled, which only stops LLVM from merging accesses.
Term translateRecordAccess(Translation& to, const ir::Instruction& instruction) {
  const bool isLoad = instruction.op == Op::LoadRecord;
  const auto record = std::bit_cast<ir::Record>(instruction.immediate);
  const ir::Instruction& address = to.ir[instruction.operands[1]];
  Terms parts = to.useDwords(instruction.operands[1]);
  const auto isGiven = [&](unsigned index) {
    if (address.op != Op::Collect) return address.op != Op::Undef;
    unsigned end = 0;
    for (const ir::Value part : to.ir.operands(address)) {
      end += ir::dwordsOf(to.ir[part].type);
      if (end > index) return to.ir[part].op != Op::Undef;
    }
    return false;
  };
  const std::string type = bufferType(isLoad ? instruction.type : to.ir[instruction.data()].type);
  Terms operands;
  if (!isLoad) operands.push_back(to.as(to.use(instruction.data()), type));
  operands.push_back(to.use(instruction.base()));
  if (isGiven(0)) operands.push_back(parts[0]);
  operands.push_back(to.binary("add nuw", isGiven(1) ? parts[1] : word(0), word(record.offset)));
  operands.push_back(isGiven(2) ? parts[2] : word(0));
  if (record.format) operands.push_back(word(record.format));
  operands.push_back(cachePolicy(to, instruction, isLoad, true));
  return to.call(isLoad ? type : "void",
                 fmt::format("amdgcn.{}.{}.{}", isGiven(0) ? "struct" : "raw", record.format ? "tbuffer" : "buffer",
                             isLoad ? "load" : "store"),
                 operands);
}

void translateBarrier(Translation& to, ir::Barrier barrier) {
  using enum ir::Barrier::Ordering;
  constexpr const char* kScopes[] = {"singlethread", "wavefront", "workgroup", "agent"};
  const bool meets = barrier.execution >= ir::Reach::Workgroup;
  const char* scope = kScopes[unsigned(meets ? std::max(barrier.memory, ir::Reach::Workgroup) : barrier.memory)];
  const char* reach = barrier.ordering.has(DeviceMemory) ? "" : R"(, !mmra !{!"amdgpu-synchronize-as", !"local"})";
  to.add(R"(fence syncscope("{}") release{})", scope, reach);
  to.call("void", meets ? "amdgcn.s.barrier" : "amdgcn.wave.barrier", {});
  to.add(R"(fence syncscope("{}") acquire{})", scope, reach);
}

}  // namespace wavecc::llvm
