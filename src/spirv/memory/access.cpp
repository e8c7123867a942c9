#include "spirv/memory/access.h"

#include <algorithm>

#include "spirv/graphics/interface.h"
#include "spirv/images/descriptors.h"
#include "spirv/instructions/scalar_math.h"
#include "spirv/memory/built_ins.h"
#include "spirv/memory/tables.h"
#include "support/bits.h"

namespace wavecc::spirv {
namespace {

using ir::Flag;
using ir::Space;

uint32_t lowestBit(uint32_t bits) { return bits & -bits; }

uint32_t alignmentOf(const Pointer& pointer, const Slot& slot, uint32_t stated) {
  if (pointer.space == Space::Global && !stated) return ir::bytesOf(storedType(slot.type));
  return std::max(lowestBit(pointer.alignment | (pointer.immediate + slot.offset)),
                  stated ? lowestBit(stated | slot.offset) : 1);
}

bool holdsDescriptor(const ir::Builder& builder, const Pointer& pointer) {
  return pointer.space == Space::Buffer && builder.typeOf(pointer.base) == ir::Type::B128;
}

// The part of an address that all the scalars of a value share.
ir::Address startOf(ir::Builder& builder, const Pointer& pointer) {
  if (pointer.pointee->holdsDescriptors) failInvalid(builder.origin(), "an image or a sampler cannot lie in memory");
  return {.space = pointer.space,
          .base = pointer.space == Space::Buffer ? descriptorOf(builder, pointer) : pointer.base,
          .offset = pointer.offset ? pointer.offset : builder.word(0),
          .flags = holdsDescriptor(builder, pointer) ? Flag::NonUniform : ir::Flags()};
}

ir::Address addressOf(ir::Address address, const Pointer& pointer, const Slot& slot, const AccessOptions& options) {
  address.immediate = pointer.immediate + slot.offset;
  address.alignment = alignmentOf(pointer, slot, options.alignment);
  address.flags |= flagsOf(pointer.space, pointer.marks | slot.marks, options);
  if (int32_t(address.immediate) >= 0) address.flags |= Flag::NoWrap;
  return address;
}

void requireWritable(const Instruction& in, const Pointer& pointer, const Slot& slot) {
  if (pointer.space == Space::PushConstant || pointer.space == Space::ConstantData ||
      (pointer.space == Space::Buffer && (pointer.marks | slot.marks).has(Mark::NonWritable)))
    in.invalid("it writes to read-only memory");
}

void loadMemory(Context& context, const Instruction& in, const Pointer& pointer, AccessOptions options, Value* values) {
  ir::Builder& builder = context.builder;
  const ir::Address start = startOf(builder, pointer);
  for (const Slot& slot : context.slots(in, *pointer.pointee, pointer.layout)) {
    const ir::Address address = addressOf(start, pointer, slot, options);
    const ir::Type type = storedType(slot.type);
    const Value value = pointer.space == Space::ConstantData ? lookUp(builder, address, type, pointer.tableEnd)
                                                             : builder.load(type, address);
    *values++ = slot.type == ir::Type::Bool ? isNonZero(builder, value) : value;
  }
}

void storeMemory(Context& context, const Instruction& in, const Pointer& pointer, AccessOptions options,
                 const Value* values) {
  ir::Builder& builder = context.builder;
  const ir::Address start = startOf(builder, pointer);
  for (const Slot& slot : context.slots(in, *pointer.pointee, pointer.layout)) {
    requireWritable(in, pointer, slot);
    const Value value = *values++;
    builder.store(addressOf(start, pointer, slot, options),
                  slot.type == ir::Type::Bool ? zeroOrOne(builder, value, ir::Type::B32) : value);
  }
}

void storeVariables(ir::Builder& builder, const Pointer& pointer, Object value) {
  const ir::Variable first(pointer.immediate);
  if (!pointer.offset) {
    for (uint32_t i = 0; i < value.size(); ++i) builder.write(first + i, value[i]);
    return;
  }
  for (uint32_t i = 0; i < pointer.choiceCount; ++i)
    builder.write(first + i, replaceIfChosen(builder, pointer.offset, i, value[0], builder.read(first + i)));
}

}  // namespace

AccessOptions readMemoryOperands(const Instruction& in, uint32_t& word) {
  AccessOptions options;
  if (word >= in.size()) return options;
  using Bit = spv::MemoryAccessShift;
  const auto mask = EnumSet<Bit>::fromBits(in[word++]);
  if (mask.has(Bit::Volatile)) options.flags |= {Flag::Volatile, Flag::Coherent};
  if (mask.has(Bit::Nontemporal)) options.flags |= Flag::NonTemporal;
  if (mask.has(Bit::Aligned)) {
    options.alignment = in[word++];
    // Older translators write 0 where they know none.
    if (std::popcount(options.alignment) > 1) in.invalid("the alignment {} is no power of two", options.alignment);
  }
  for (const Bit scoped : {Bit::MakePointerAvailable, Bit::MakePointerVisible}) {
    if (!mask.has(scoped)) continue;
    options.flags |= Flag::Coherent;
    ++word;
  }
  options.othersMayWrite = mask.has(Bit::NonPrivatePointer);
  return options;
}

std::array<AccessOptions, 2> readCopyOperands(const Instruction& in, uint32_t word) {
  const AccessOptions target = readMemoryOperands(in, word);
  return {target, word < in.size() ? readMemoryOperands(in, word) : target};
}

ir::Flags flagsOf(Space space, Marks marks, const AccessOptions& options) {
  if (space == Space::PushConstant || space == Space::ConstantData) return Flag::ReadOnly;
  if (space == Space::Local) return {};
  ir::Flags flags = options.flags;
  if (marks.has(Mark::Volatile)) flags |= {Flag::Volatile, Flag::Coherent};
  if (space == Space::Shared) return flags & Flag::Volatile;  // It has no cache.
  if (marks.has(Mark::Coherent)) flags |= Flag::Coherent;

  // A device address may alias anything, unless the variable that held it says otherwise, and that is long forgotten.
  const bool mayChange = space == Space::Global || options.othersMayWrite || marks.has(Mark::Aliased) ||
                         flags.hasAny({Flag::Coherent, Flag::Volatile});
  return marks.has(Mark::NonWritable) && !mayChange ? flags | Flag::ReadOnly : flags;
}

Object load(Context& context, const Instruction& in, const Pointer& pointer, AccessOptions options) {
  const Type& type = *pointer.pointee;
  Value* values = context.allocate(in, type);
  if (pointer.kind == Pointer::Kind::BufferArray) in.unsupported("an array of buffers cannot be loaded whole");
  if (pointer.kind == Pointer::Kind::Texel) in.invalid("only an atomic can use a pointer to a texel");
  if (pointer.kind == Pointer::Kind::Descriptors) {
    loadDescriptors(context, pointer, values);
    return {&type, values};
  }
  if (pointer.kind == Pointer::Kind::Interface) {
    context.interface->load(in, pointer, values);
    return {&type, values};
  }
  if (pointer.kind == Pointer::Kind::Memory) {
    loadMemory(context, in, pointer, options, values);
    return {&type, values};
  }

  const auto component = [&](uint32_t i) {
    if (pointer.kind == Pointer::Kind::Variables) return context.builder.read(ir::Variable(pointer.immediate + i));
    return loadBuiltInScalar(context, in, pointer, i);
  };
  for (uint32_t i = 0; i < type.scalarCount; ++i) values[i] = component(i);
  for (uint32_t i = 1; i < pointer.choiceCount; ++i)
    values[0] = replaceIfChosen(context.builder, pointer.offset, i, component(i), values[0]);
  return {&type, values};
}

void store(Context& context, const Instruction& in, const Pointer& pointer, Object value, AccessOptions options) {
  context.spend(in, value.size());
  switch (pointer.kind) {
    case Pointer::Kind::Variables: return storeVariables(context.builder, pointer, value);
    case Pointer::Kind::Memory: return storeMemory(context, in, pointer, options, value.values);
    case Pointer::Kind::Interface: return context.interface->store(in, pointer, value.values);
    case Pointer::Kind::BufferArray: in.unsupported("an array of buffers cannot be stored whole");
    case Pointer::Kind::BuiltIn:
    case Pointer::Kind::Descriptors: in.invalid("it writes to an input");
    case Pointer::Kind::ProgramVariable: in.unsupported();
    case Pointer::Kind::Texel: in.invalid("only an atomic can use a pointer to a texel");
  }
}

ir::Address atomicAddress(Context& context, const Instruction& in, const Pointer& pointer, bool writes) {
  const Space space = pointer.space;
  if (space != Space::Buffer && space != Space::Global && space != Space::Shared)
    in.invalid("its pointer must be to a buffer or to shared memory");
  const Slot slot{pointer.pointee->scalar};
  if (writes) requireWritable(in, pointer, slot);
  ir::Address address = addressOf(startOf(context.builder, pointer), pointer, slot, {});
  address.flags -= Flag::ReadOnly;
  return address;
}

Value descriptorOf(ir::Builder& builder, const Pointer& buffer) {
  if (holdsDescriptor(builder, buffer)) return buffer.base;
  return builder.emit({.op = ir::Op::BufferDescriptor,
                       .type = ir::Type::B128,
                       .flags = buffer.marks.has(Mark::NonUniform) ? Flag::NonUniform : ir::Flags(),
                       .operands = {buffer.base},
                       .immediate = buffer.resource});
}

Value deviceAddress(ir::Builder& builder, const Pointer& pointer) {
  Value address = pointer.base;
  if (pointer.offset) address = builder.emit(ir::Op::Add, address, resize(builder, pointer.offset, ir::Type::B64));
  if (pointer.immediate)
    address = builder.emit(ir::Op::Add, address, builder.constant(ir::Type::B64, pointer.immediate));
  return address;
}

}  // namespace wavecc::spirv
