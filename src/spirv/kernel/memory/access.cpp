#include "spirv/kernel/memory/access.h"

#include <algorithm>

#include "spirv/instructions/scalar_math.h"
#include "spirv/kernel/built_ins.h"
#include "spirv/kernel/kernel_reader.h"
#include "spirv/kernel/memory/pointers.h"
#include "spirv/memory/placement.h"

namespace wavecc::spirv {
namespace {

using ir::Flag;
using ir::Op;
using ir::Space;
using Kind = Pointer::Kind;

// A longer copy is a loop. One that may yet end in registers or in a table is allowed more.
constexpr uint32_t kLongestStraightCopy = 256;
constexpr uint32_t kLongestStraightLocalCopy = 2048;
constexpr uint32_t kBytesInFlight = 128;

ir::Address addressOf(Context& context, const Instruction& in, Pointer pointer, uint32_t offset,
                      AccessOptions options) {
  pointer = inMemory(context, pointer);
  if (pointer.kind != Kind::Memory) in.invalid("it cannot take a pointer to this variable");
  ir::Flags flags = options.flags;
  if (pointer.space == Space::Shared) flags = flags & Flag::Volatile;
  if (pointer.space == Space::Local || pointer.space == Space::Scratch) flags = {};
  if (pointer.marks.has(Mark::NonWritable) && !flags.hasAny({Flag::Volatile, Flag::Coherent})) flags |= Flag::ReadOnly;
  return {.space = pointer.space,
          .base = pointer.space == Space::Local ? context.builder.word(pointer.resource) : pointer.base,
          .offset = pointer.offset ? pointer.offset : context.builder.word(0),
          .immediate = pointer.immediate + offset,
          .alignment = alignmentAt(options.alignment, offset),
          .flags = flags};
}

// Null unless the pointer is into a variable whose bytes are all known.
const ir::ProgramVariable* constantUnder(Context& context, const Pointer& pointer) {
  if (pointer.kind != Kind::ProgramVariable) return nullptr;
  const ir::ProgramVariable& variable = context.kernel->reader.linker.variables[pointer.resource].data;
  return variable.writable || !variable.pointers.empty() ? nullptr : &variable;
}

// A function's plan has checked its own accesses, but an invalid module may name the variable from outside it.
ir::Variable firstVariableOf(const Instruction& in, const Pointer& pointer, const Type& type) {
  if (!accessesPlainly(type, *pointer.declared)) in.invalid("its pointer is to a variable of another function");
  return ir::Variable(pointer.resource);
}

Value loadBuiltIn(Context& context, const Instruction& in, const Pointer& pointer, uint32_t offset, ir::Type type) {
  const auto component = [&](uint32_t index) {
    return resize(context.builder, readKernelBuiltIn(context, in, spv::BuiltIn(pointer.resource), index), type);
  };
  const uint32_t bytes = ir::bytesOf(type);
  if (bytes < 4 || bytes > 8) in.invalid("a built-in must be read as 32-bit or 64-bit integers");
  Value value = component((pointer.immediate + offset) / bytes);
  for (uint32_t i = 1; pointer.offset && i < 3; ++i)
    value = replaceIfChosen(context.builder, pointer.offset, i * bytes, component(i), value);
  return value;
}

bool isPrivate(const Pointer& pointer) { return pointer.space == Space::Local || pointer.space == Space::Scratch; }

bool mayShareBytes(const Pointer& target, const Pointer& source) {
  if (source.marks.has(Mark::NonWritable) || source.kind == Kind::BuiltIn) return false;
  if (target.space == Space::Local && source.space == Space::Local) return target.resource == source.resource;
  return target.space == source.space || target.space == Space::Generic || source.space == Space::Generic ||
         (isPrivate(target) && isPrivate(source));
}

struct Copy {
  Pointer target, source;
  AccessOptions targetOptions, sourceOptions;
};

// All loads of a stretch come before its stores, so that each can merge with its neighbours.
void copyStraight(Context& context, const Instruction& in, const Copy& copy, uint32_t bytes, uint32_t stretch) {
  const uint32_t widest = std::min(copy.targetOptions.alignment, copy.sourceOptions.alignment) >= 8 ? 8 : 4;
  Vector<Value> parts(context.arena);
  for (uint32_t stored = 0; stored < bytes; parts.clear()) {
    for (uint32_t loaded = stored; loaded < bytes && loaded - stored < stretch;) {
      const uint32_t size = std::min(widest, std::bit_floor(bytes - loaded));
      parts.push(loadScalarAt(context, in, copy.source, loaded, ir::typeOfBits(8 * size), copy.sourceOptions));
      loaded += size;
    }
    for (const Value part : parts) {
      storeScalarAt(context, in, copy.target, stored, part, copy.targetOptions);
      stored += ir::bytesOf(context.builder.typeOf(part));
    }
  }
}

// Copies the bytes from `first` up to `end`, `step` at a time.
void copyInLoop(Context& context, const Instruction& in, Copy copy, Value first, Value end, uint32_t step,
                Value backwards) {
  if (first == end) return;
  ir::Builder& builder = context.builder;
  const ir::Type type = builder.typeOf(end);
  for (AccessOptions* side : {&copy.targetOptions, &copy.sourceOptions})
    side->alignment = std::min(side->alignment, step);
  const ir::Variable cursor = builder.declare(type);
  builder.write(cursor, first);
  const ir::ScopeId loop = builder.beginLoop(ir::Hint::Never);
  const Value done = builder.read(cursor);
  builder.exitIf(loop, builder.emit(Op::ULe, end, done));
  const Value next = builder.emit(Op::Add, done, builder.constant(type, step));
  const Value mirrored = builder.emit(Op::Sub, builder.emit(Op::Add, first, end), next);
  const Value position = builder.emit(Op::Select, backwards, mirrored, done);
  copy.source = advance(context, copy.source, position, 1);
  copy.target = advance(context, copy.target, position, 1);
  copyStraight(context, in, copy, step, step);
  builder.write(cursor, next);
  builder.end();
}

}  // namespace

Value loadScalarAt(Context& context, const Instruction& in, const Pointer& pointer, uint32_t offset, ir::Type type,
                   AccessOptions options) {
  if (pointer.kind == Kind::BuiltIn) return loadBuiltIn(context, in, pointer, offset, type);
  if (const ir::ProgramVariable* constant = constantUnder(context, pointer); constant && type <= ir::Type::B64) {
    uint64_t bits = 0;
    for (uint32_t i = 0, byte = pointer.immediate + offset; i < ir::bytesOf(type); ++i, ++byte)
      if (byte < constant->contents.size()) bits |= uint64_t{constant->contents[byte]} << 8 * i;
    return context.builder.constant(type, bits);
  }
  if (!options.alignment) options.alignment = ir::bytesOf(type);
  return context.builder.load(type, addressOf(context, in, pointer, offset, options));
}

void storeScalarAt(Context& context, const Instruction& in, const Pointer& pointer, uint32_t offset, Value value,
                   AccessOptions options) {
  if (!options.alignment) options.alignment = ir::bytesOf(context.builder.typeOf(value));
  if (pointer.marks.has(Mark::NonWritable)) in.invalid("it writes to read-only memory");
  context.builder.store(addressOf(context, in, pointer, offset, options), value);
}

Object loadAs(Context& context, const Instruction& in, const Pointer& pointer, const Type& type,
              AccessOptions options) {
  ir::Builder& builder = context.builder;
  Value* values = context.allocate(in, type);
  if (pointer.kind == Kind::Variables) {
    const ir::Variable first = firstVariableOf(in, pointer, type);
    for (uint32_t i = 0; i < type.scalarCount; ++i) values[i] = builder.read(first + i);
    return {&type, values};
  }
  if (!options.alignment) options.alignment = type.packedAlignment;
  Value* next = values;
  for (const Slot& slot : context.slots(in, type)) {
    const auto load = [&](ir::Type stored) { return loadScalarAt(context, in, pointer, slot.offset, stored, options); };
    if (slot.leaf->isOffset()) {
      *next++ = bitsToPointer(context, *slot.leaf, load(context.types.addressType()));
    } else {
      *next++ = slot.type == ir::Type::Bool ? isNonZero(builder, load(ir::Type::B8)) : load(slot.type);
    }
  }
  return {&type, values};
}

void storeAs(Context& context, const Instruction& in, const Pointer& pointer, Object value, AccessOptions options) {
  if (pointer.kind == Kind::Variables) {
    const ir::Variable first = firstVariableOf(in, pointer, *value.type);
    context.spend(in, value.size());
    for (uint32_t i = 0; i < value.size(); ++i) context.builder.write(first + i, value[i]);
    return;
  }
  if (!options.alignment) options.alignment = value.type->packedAlignment;
  const Value* next = value.values;
  for (const Slot& slot : context.slots(in, *value.type)) {
    Value stored = *next++;
    if (slot.leaf->isOffset()) stored = pointerToBits(context, *slot.leaf, stored);
    if (slot.type == ir::Type::Bool) stored = zeroOrOne(context.builder, stored, ir::Type::B8);
    storeScalarAt(context, in, pointer, slot.offset, stored, options);
  }
}

void copyBytes(Context& context, const Instruction& in, const Pointer& target, const Pointer& source, Value bytes,
               AccessOptions targetOptions, AccessOptions sourceOptions, bool mayOverlap) {
  ir::Builder& builder = context.builder;
  for (AccessOptions* side : {&targetOptions, &sourceOptions}) side->alignment = std::max(side->alignment, 1U);
  const Copy copy{target, source, targetOptions, sourceOptions};
  mayOverlap = mayOverlap && mayShareBytes(target, source);
  const std::optional<uint64_t> known = builder.constantOf(bytes);
  const bool isLocal = target.space == Space::Local || source.space == Space::Local;
  if (known && *known <= (isLocal ? kLongestStraightLocalCopy : kLongestStraightCopy)) {
    context.spend(in, uint32_t(*known));
    return copyStraight(context, in, copy, uint32_t(*known), mayOverlap ? uint32_t(*known) : kBytesInFlight);
  }

  constexpr uint32_t kWideStep = 16;
  const ir::Type type = known && *known <= INT32_MAX ? ir::Type::B32 : context.types.addressType();
  const Value end = resize(builder, bytes, type);
  const Value tail = builder.emit(Op::And, end, builder.constant(type, -uint64_t{kWideStep}));
  Value backwards = builder.boolean(false);
  if (mayOverlap) {
    const Value from = genericValueOf(context, source);
    backwards = builder.emit(Op::ULt, from, genericValueOf(context, target));
    copyInLoop(context, in, copy, tail, builder.emit(Op::Select, backwards, end, tail), 1, builder.boolean(true));
  }
  copyInLoop(context, in, copy, builder.constant(type, 0), tail, kWideStep, backwards);
  copyInLoop(context, in, copy, tail, builder.emit(Op::Select, backwards, tail, end), 1, builder.boolean(false));
}

// An atomic on private memory is left to the pass that resolves generic pointers, which meets such atomics anyway.
ir::Address kernelAddress(Context& context, const Instruction& in, const Pointer& pointer, uint32_t alignment) {
  const Pointer reached =
      isPrivate(pointer) ? pointerFromValue(context, Space::Generic, genericValueOf(context, pointer)) : pointer;
  ir::Address address = addressOf(context, in, reached, 0, {.alignment = alignment});
  address.flags -= Flag::ReadOnly;
  return address;
}

std::optional<std::string_view> constantString(Context& context, const Pointer& pointer) {
  const ir::ProgramVariable* constant = constantUnder(context, pointer);
  if (!constant || pointer.immediate >= constant->bytes) return std::nullopt;
  std::string_view text(reinterpret_cast<const char*>(constant->contents.data()), constant->contents.size());
  text.remove_prefix(std::min<size_t>(pointer.immediate, text.size()));
  return text.substr(0, text.find('\0'));
}

Pointer makeLocal(Context& context, const Instruction& user, uint32_t bytes, uint32_t alignment) {
  reserve(user, "private variables", context.kernel->reader.localBytes, std::max(bytes, 1U), alignment);
  context.shader.locals.push({std::max(bytes, 1U), alignment});
  return {.space = Space::Local, .resource = context.shader.locals.size() - 1, .alignment = alignment};
}

}  // namespace wavecc::spirv
