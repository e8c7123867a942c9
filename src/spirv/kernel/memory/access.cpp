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

// All loads of a stretch come before its stores, so that each can merge with its neighbours.
void copyStraight(Context& context, const Instruction& in, const Pointer& target, const Pointer& source, uint32_t bytes,
                  const std::array<AccessOptions, 2>& options) {
  const uint32_t widest = std::min(options[0].alignment, options[1].alignment) >= 8 ? 8 : 4;
  Vector<Value> parts(context.arena);
  for (uint32_t stored = 0; stored < bytes; parts.clear()) {
    for (uint32_t loaded = stored; loaded < bytes && loaded - stored < kBytesInFlight;) {
      const uint32_t size = std::min(widest, std::bit_floor(bytes - loaded));
      parts.push(loadScalarAt(context, in, source, loaded, ir::typeOfBits(8 * size), options[1]));
      loaded += size;
    }
    for (const Value part : parts) {
      storeScalarAt(context, in, target, stored, part, options[0]);
      stored += ir::bytesOf(context.builder.typeOf(part));
    }
  }
}

// Copies `step` bytes at a time, from `cursor` on, while that many remain.
void copyInLoop(Context& context, const Instruction& in, const Pointer& target, const Pointer& source, Value bytes,
                ir::Variable cursor, uint32_t step, std::array<AccessOptions, 2> options) {
  ir::Builder& builder = context.builder;
  const ir::Type type = builder.typeOf(bytes);
  const Value end = builder.emit(Op::And, bytes, builder.constant(type, -uint64_t{step}));
  for (AccessOptions& side : options) side.alignment = std::min(side.alignment, step);
  const ir::ScopeId loop = builder.beginLoop(ir::Hint::Never);
  const Value position = builder.read(cursor);
  builder.exitIf(loop, builder.emit(Op::ULe, end, position));
  const Pointer from = advance(context, source, position, 1);
  copyStraight(context, in, advance(context, target, position, 1), from, step, options);
  builder.write(cursor, builder.emit(Op::Add, position, builder.constant(type, step)));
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
               AccessOptions targetOptions, AccessOptions sourceOptions) {
  ir::Builder& builder = context.builder;
  std::array options = {targetOptions, sourceOptions};
  for (AccessOptions& side : options) side.alignment = std::max(side.alignment, 1U);
  const std::optional<uint64_t> known = builder.constantOf(bytes);
  const bool isLocal = target.space == Space::Local || source.space == Space::Local;
  if (known && *known <= (isLocal ? kLongestStraightLocalCopy : kLongestStraightCopy)) {
    context.spend(in, uint32_t(*known));
    return copyStraight(context, in, target, source, uint32_t(*known), options);
  }

  bytes = resize(builder, bytes, known && *known <= INT32_MAX ? ir::Type::B32 : context.types.addressType());
  const ir::Variable cursor = builder.declare(builder.typeOf(bytes));
  builder.write(cursor, builder.constant(builder.typeOf(bytes), 0));
  constexpr uint32_t kWideStep = 16;
  copyInLoop(context, in, target, source, bytes, cursor, kWideStep, options);
  if (!known || *known % kWideStep) copyInLoop(context, in, target, source, bytes, cursor, 1, options);
}

// An atomic on private memory is left to the pass that resolves generic pointers, which meets such atomics anyway.
ir::Address kernelAddress(Context& context, const Instruction& in, const Pointer& pointer, uint32_t alignment) {
  const bool isPrivate = pointer.space == Space::Local || pointer.space == Space::Scratch;
  const Pointer reached =
      isPrivate ? pointerFromValue(context, Space::Generic, genericValueOf(context, pointer)) : pointer;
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
