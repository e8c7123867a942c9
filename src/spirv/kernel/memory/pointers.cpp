#include "spirv/kernel/memory/pointers.h"

#include "spirv/instructions/scalar_math.h"
#include "spirv/kernel/instructions.h"
#include "spirv/kernel/kernel_reader.h"
#include "support/bits.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using ir::Op;
using ir::Space;
using Kind = Pointer::Kind;

// An immediate is added to a 32-bit pointer without wrapping. That is right unless the pointer is this near an end of
// its window.
constexpr int64_t kLargestWindowStep = 4096;

Space spaceOf(const Instruction& user, const Type& type) {
  switch (type.storage) {
    case spv::StorageClass::CrossWorkgroup:
    case spv::StorageClass::UniformConstant: return Space::Global;
    case spv::StorageClass::Workgroup: return Space::Shared;
    case spv::StorageClass::Function: return Space::Scratch;
    case spv::StorageClass::Generic: return Space::Generic;
    default: user.unsupported("a {} pointer cannot be a value", nameOf(type.storage));
  }
}

uint32_t apertureOf(const Type& type) {
  return type.storage == spv::StorageClass::Workgroup ? ir::kSharedAperture : ir::kScratchAperture;
}

Value add(ir::Builder& builder, Value sum, Value addend) { return sum ? builder.emit(Op::Add, sum, addend) : addend; }

Value toGeneric(Context& context, Space space, Value value) {
  return context.builder.emit(
      {.op = Op::ToGeneric, .type = context.types.addressType(), .operands = {value}, .immediate = uint32_t(space)});
}

// Shows that a generic pointer is no mere integer, so that the space of a sum is never taken from the other operand.
Value markGeneric(Context& context, Value value) {
  const Op op = context.builder[value].op;
  return op == Op::ToGeneric || op == Op::Const ? value : toGeneric(context, Space::Generic, value);
}

// The pointer as a value of the space that it is known to be in.
Value valueOf(Context& context, Pointer pointer) {
  ir::Builder& builder = context.builder;
  pointer = inMemory(context, pointer);
  Value sum;
  if (ir::isAddressed(pointer.space)) sum = resize(builder, pointer.base, context.types.addressType());
  if (pointer.space == Space::Local)
    sum = builder.emit({.op = Op::LocalAddress, .type = ir::Type::B32, .immediate = pointer.resource});
  if (pointer.offset) sum = add(builder, sum, pointer.offset);
  if (sum && !pointer.immediate) return sum;
  const ir::Type type = sum ? builder.typeOf(sum) : ir::Type::B32;
  return add(builder, sum, builder.constant(type, uint64_t(signExtend(pointer.immediate, 32))));
}

const Type& pointerType(const Instruction& user, const Type* type) {
  if (type->kind != Type::Kind::Pointer) user.invalid("%{} must be a pointer type", type->id);
  return *type;
}

Value bitsOperand(Context& context, const Instruction& in, uint32_t word) {
  const Object pointer = context.object(in, word);
  if (pointerType(in, pointer.type).storage == spv::StorageClass::Generic) return markGeneric(context, pointer[0]);
  return pointerToBits(context, *pointer.type, pointer[0]);
}

void defineFromBits(Context& context, const Instruction& in, Value bits) {
  const Type& type = pointerType(in, &context.resultType(in));
  context.defineScalar(in, type, bitsToPointer(context, type, bits));
}

// clang 22 writes the address of a part of a variable as a chain whose index counts bytes, with a result to match.
bool countsBytes(Context& context, const Instruction& in) {
  return context.module.isGlobal(in) && in.size() == 6 && isFromLlvmBackEnd(context.module) &&
         context.types.pointee(in, in[1]).isNumbers(Category::Integer, 1, 8);
}

// To the element that the index at `word` names.
Pointer step(Context& context, const Instruction& in, const Pointer& pointer, uint32_t word, const Type& element) {
  const Value index = context.scalar(in, word, Category::Integer);
  return advance(context, pointer, index,
                 context.builder.constantOf(index) == 0 ? 0 : exactBytes(in, element.packedBytes));
}

void readAccessChain(Context& context, const Instruction& in) {
  context.spend(in, in.size());
  Pointer pointer = context.pointer(in, 3);
  const Type* type = pointer.pointee;
  uint32_t word = 4;
  if (in.opcode() == OpPtrAccessChain || in.opcode() == OpInBoundsPtrAccessChain) {
    pointer = step(context, in, pointer, word++, *type);
    if (countsBytes(context, in)) pointer = advance(context, pointer, context.scalar(in, word++, Category::Integer), 1);
  }
  for (; word < in.size(); ++word) {
    if (type->kind == Type::Kind::Struct) {
      const uint64_t index = context.integerConstant(in, word);
      if (index >= type->length) in.invalid("the structure %{} has no member {}", type->id, index);
      pointer = advance(context, pointer, exactBytes(in, type->members[index].packedOffset));
      type = type->members[index].type;
    } else {
      if (!type->element) in.invalid("it has too many indices");
      type = type->element;
      pointer = step(context, in, pointer, word, *type);
    }
  }
  context.define(in, pointer);
}

// A pointer whose space is known stays as it is, whatever its type comes to say. So does a generic one in OpBitcast:
// for a memmove, llvm-spirv 15 gives it the type of the other pointer, whatever it points to.
void readCast(Context& context, const Instruction& in) {
  const Type& type = pointerType(in, &context.resultType(in));
  const Pointer& pointer = context.pointer(in, 3);
  if (pointer.space != Space::Generic || type.storage == spv::StorageClass::Generic || in.opcode() == OpBitcast)
    return context.define(in, pointer);
  defineFromBits(context, in, bitsOperand(context, in, 3));
}

Value isIn(Context& context, Value bits, spv::StorageClass storage) {
  ir::Builder& builder = context.builder;
  const auto isBelow = [&](uint32_t aperture) {
    return builder.emit(Op::ULt, bits, builder.constant(builder.typeOf(bits), uint64_t(signExtend(aperture, 32))));
  };
  if (storage == spv::StorageClass::CrossWorkgroup) return isBelow(ir::kScratchAperture);
  if (storage == spv::StorageClass::Workgroup) return builder.emit(Op::Not, isBelow(ir::kSharedAperture));
  return builder.emit(Op::And, isBelow(ir::kSharedAperture), builder.emit(Op::Not, isBelow(ir::kScratchAperture)));
}

bool readBitcast(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in);
  const Type& from = context.knownPointer(in, in[3]) ? context.resultType(context.module.definition(in, in[3]))
                                                     : *context.object(in, 3).type;
  const bool toPointer = type.kind == Type::Kind::Pointer;
  const bool fromPointer = from.kind == Type::Kind::Pointer;
  if (toPointer && fromPointer) {
    readCast(context, in);
    return true;
  }
  if (!toPointer && !fromPointer) {
    // clang 22 casts images and events to their own types.
    if (type.category != Category::None) return false;
    context.defineCopy(in, in, in[3]);
    return true;
  }
  const Type& numbers = toPointer ? from : type;
  if (numbers.category != Category::Integer || numbers.scalarCount * numbers.width() != context.types.pointerBits())
    in.invalid("its operand and its result differ in size");
  if (toPointer) {
    defineFromBits(context, in, context.builder.collect(context.object(in, 3).scalars()));
  } else {
    const Value bits = bitsOperand(context, in, 3);
    context.define(
        in, type, [&](uint32_t i) { return context.builder.extract(type.scalar, bits, i * ir::bytesOf(type.scalar)); });
  }
  return true;
}

void readComparison(Context& context, const Instruction& in) {
  ir::Builder& builder = context.builder;
  const Object first = context.object(in, 3);
  const Object second = context.object(in, 4, pointerType(in, first.type));
  if (in.opcode() != OpPtrDiff) {
    const Value truth = builder.emit(in.opcode() == OpPtrEqual ? Op::Eq : Op::Ne, first[0], second[0]);
    return context.defineScalar(in, context.resultType(in, Category::Bool, 1), truth);
  }
  const uint32_t bytes = exactBytes(in, context.types.pointee(in, first.type->id).packedBytes);
  const Value stride = builder.constant(first.type->scalar, bytes);
  const Value count = builder.emit(Op::SDiv, builder.emit(Op::Sub, first[0], second[0]), stride);
  const Type& type = context.resultType(in, Category::Integer, 1);
  context.defineScalar(in, type, resize(builder, count, type.scalar, Signedness::Signed));
}

}  // namespace

Pointer inMemory(Context& context, Pointer pointer) {
  if (pointer.kind != Kind::ProgramVariable) return pointer;
  const uint32_t index = context.kernel->reader.linker.list(pointer.resource);
  pointer.kind = Kind::Memory;
  pointer.base = context.builder.emit({.op = Op::DataAddress, .type = ir::Type::B64, .immediate = index});
  return pointer;
}

Pointer advance(Context& context, Pointer pointer, int64_t bytes) {
  const auto total = int64_t(uint64_t(bytes) + uint64_t(signExtend(pointer.immediate, 32)));
  const bool isInWindow = ir::isAddressed(pointer.space) && pointer.offset;
  if (isInWindow && (total < 0 || total >= kLargestWindowStep)) {
    pointer.offset = context.builder.emit(Op::Add, pointer.offset, context.builder.word(uint32_t(total)));
    pointer.alignment = alignmentAt(pointer.alignment, uint32_t(total));
    pointer.immediate = 0;
  } else if (ir::isAddressed(pointer.space) && (total > INT32_MAX / 2 || total < INT32_MIN / 2)) {
    pointer = inMemory(context, pointer);
    pointer.base =
        context.builder.emit(Op::Add, pointer.base, context.builder.constant(ir::Type::B64, uint64_t(bytes)));
    pointer.alignment = alignmentAt(pointer.alignment, uint32_t(bytes));
  } else {
    pointer.immediate = uint32_t(total);
  }
  return pointer;
}

Pointer advance(Context& context, Pointer pointer, Value index, uint64_t stride) {
  ir::Builder& builder = context.builder;
  if (const std::optional<uint64_t> known = builder.constantOf(index)) {
    const uint64_t bytes = uint64_t(signExtend(*known, ir::bitsOf(builder.typeOf(index)))) * stride;
    return advance(context, pointer, signExtend(bytes, context.types.pointerBits()));
  }
  pointer = inMemory(context, pointer);
  const bool movesBase = ir::isAddressed(pointer.space) && !pointer.offset;
  const ir::Type type = movesBase ? ir::Type::B64 : ir::Type::B32;
  Value distance = resize(builder, index, type, Signedness::Signed);
  if (stride != 1) distance = builder.emit(Op::Mul, distance, builder.constant(type, stride));
  Value& moved = movesBase ? pointer.base : pointer.offset;
  if (pointer.space == Space::Generic) moved = markGeneric(context, moved);
  moved = add(builder, moved, distance);
  pointer.alignment = alignmentAt(pointer.alignment, uint32_t(stride));
  return pointer;
}

Value genericValueOf(Context& context, const Pointer& pointer) {
  const Value value = valueOf(context, pointer);
  if (pointer.space == Space::Generic) return value;
  return toGeneric(context, pointer.space == Space::Local ? Space::Scratch : pointer.space, value);
}

Value kernelPointerToValue(Context& context, const Instruction& user, const Type& type, const Pointer& pointer) {
  const Space space = spaceOf(user, type);
  if (pointer.kind != Kind::Memory && pointer.kind != Kind::ProgramVariable)
    user.invalid("a pointer to this variable cannot be a value");
  if (space == (pointer.space == Space::Local ? Space::Scratch : pointer.space)) return valueOf(context, pointer);
  return bitsToPointer(context, type, genericValueOf(context, pointer));
}

Pointer pointerFromValue(Context& context, Space space, Value value) {
  Pointer pointer{.space = space};
  if (!ir::isAddressed(space)) {
    pointer.offset = value;
  } else if (context.types.pointerBits() == 64) {
    pointer.base = value;
  } else {
    pointer.base = context.builder.constant(ir::Type::B64, context.kernel->reader.linker.options.addressWindow);
    pointer.offset = value;
  }
  return pointer;
}

Pointer valueToKernelPointer(Context& context, const Instruction& user, const Type& type, Value value) {
  Space space = spaceOf(user, type);
  if (const ir::Instruction& source = context.builder[value]; source.op == Op::ToGeneric && space == Space::Generic) {
    space = Space(source.immediate);
    value = source.operands[0];
  }
  Pointer pointer = pointerFromValue(context, space, value);
  pointer.pointee = &context.types.named(user, type.pointeeId);
  if (type.storage == spv::StorageClass::UniformConstant) pointer.marks = Mark::NonWritable;
  return pointer;
}

Value pointerToBits(Context& context, const Type& type, Value value) {
  if (!type.isOffset()) return value;
  if (const std::optional<uint64_t> known = context.builder.constantOf(value); known == -apertureOf(type))
    return context.builder.constant(context.types.addressType(), 0);
  return toGeneric(context, type.storage == spv::StorageClass::Workgroup ? Space::Shared : Space::Scratch, value);
}

Value bitsToPointer(Context& context, const Type& type, Value bits) {
  ir::Builder& builder = context.builder;
  if (!type.isOffset()) return bits;
  return builder.emit(Op::Add, resize(builder, bits, ir::Type::B32), builder.word(-apertureOf(type)));
}

Value nullPointer(Context& context, const Type& type) {
  return context.builder.constant(type.scalar, type.isOffset() ? -apertureOf(type) : 0);
}

void readCheckedCast(Context& context, const Instruction& in, uint32_t word) {
  ir::Builder& builder = context.builder;
  const Type& type = pointerType(in, &context.resultType(in));
  const Value bits = genericValueOf(context, context.pointer(in, word));
  const Value fits = isIn(context, bits, type.storage);
  defineFromBits(context, in, builder.emit(Op::Select, fits, bits, builder.constant(builder.typeOf(bits), 0)));
}

void readFenceQuery(Context& context, const Instruction& in, uint32_t word, uint32_t ifShared, uint32_t otherwise) {
  ir::Builder& builder = context.builder;
  const Type& type = context.resultType(in, Category::Integer, 1, 32);
  const Value isShared = isIn(context, bitsOperand(context, in, word), spv::StorageClass::Workgroup);
  const Value shared = builder.word(ifShared);
  context.defineScalar(in, type, builder.emit(Op::Select, isShared, shared, builder.word(otherwise)));
}

bool readKernelPointerInstruction(Context& context, const Instruction& in) {
  switch (in.opcode()) {
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain: readAccessChain(context, in); return true;
    case OpPtrCastToGeneric:
    case OpGenericCastToPtr: readCast(context, in); return true;
    case OpGenericCastToPtrExplicit: readCheckedCast(context, in, 3); return true;
    case OpGenericPtrMemSemantics:
      readFenceQuery(context, in, 3, uint32_t(spv::MemorySemanticsMask::WorkgroupMemory),
                     uint32_t(spv::MemorySemanticsMask::CrossWorkgroupMemory));
      return true;
    case OpBitcast: return readBitcast(context, in);
    case OpConvertPtrToU: {
      const Type& type = context.resultType(in, Category::Integer, 1);
      context.defineScalar(in, type, resize(context.builder, bitsOperand(context, in, 3), type.scalar));
      return true;
    }
    case OpConvertUToPtr:
      defineFromBits(context, in,
                     resize(context.builder, context.scalar(in, 3, Category::Integer), context.types.addressType()));
      return true;
    case OpPtrEqual:
    case OpPtrNotEqual:
    case OpPtrDiff: readComparison(context, in); return true;
    default: return false;
  }
}

}  // namespace wavecc::spirv
