#include "spirv/memory/variable_pointers.h"

#include <algorithm>

#include "spirv/instructions/families.h"
#include "spirv/instructions/scalar_math.h"
#include "spirv/memory/access.h"

namespace wavecc::spirv {
namespace {

using ir::Op;
using ir::Space;

constexpr uint32_t kSharedBias = 1U << 31;  // Tells the first byte of shared memory from null.
constexpr uint32_t kDescriptorWords = kBufferPointerWords - 1;

Space spaceOf(const Type& pointer) {
  if (pointer.isDeviceAddress()) return Space::Global;
  return pointer.storage == spv::StorageClass::Workgroup ? Space::Shared : Space::Buffer;
}

Value offsetOf(ir::Builder& builder, const Pointer& pointer, uint32_t bias) {
  const Value distance = builder.word(pointer.immediate + bias);
  return pointer.offset ? builder.emit(Op::Add, pointer.offset, distance) : distance;
}

Object encode(Context& context, const Instruction& user, const Type& type, const Pointer& pointer) {
  Value* values = context.allocate(user, type);
  if (pointer.kind != Pointer::Kind::Memory || pointer.space != spaceOf(type))
    user.invalid("only a pointer into one buffer or into shared memory can be a value");
  ir::Builder& builder = context.builder;
  if (pointer.space == Space::Global) {
    values[0] = deviceAddress(builder, pointer);
    return {&type, values};
  }
  if (pointer.space == Space::Shared) {
    values[0] = offsetOf(builder, pointer, kSharedBias);
    return {&type, values};
  }
  // NonUniform may decorate only what is made from this value.
  Pointer buffer = pointer;
  buffer.marks |= Mark::NonUniform;
  const Value descriptor = descriptorOf(builder, buffer);
  for (uint32_t i = 0; i < kDescriptorWords; ++i) values[i] = builder.extract(ir::Type::B32, descriptor, 4 * i);
  values[kDescriptorWords] = offsetOf(builder, pointer, 0);
  return {&type, values};
}

Object pointerOperand(Context& context, const Instruction& in, uint32_t word) {
  const Pointer& pointer = context.pointer(in, word);
  return encode(context, in, context.resultType(context.module.definition(in, in[word])), pointer);
}

void readDifference(Context& context, const Instruction& in, Object first, Object second) {
  if (first.type->isDeviceAddress()) in.invalid("it cannot take device addresses");
  const Pointer& pointer = context.pointer(in, 3);
  const uint32_t declared = strideBetweenPointees(*first.type, pointer);
  const uint32_t stride = declared ? declared : pointer.pointee->packedBytes;
  if (!stride) in.invalid("its operands must point to elements of an array");

  ir::Builder& builder = context.builder;
  const Value bytes = builder.emit(Op::Sub, first.scalars().back(), second.scalars().back());
  const Value count = builder.emit(Op::SDiv, bytes, builder.word(stride));
  const Type& type = context.resultType(in, Category::Integer, 1);
  context.defineScalar(in, type, resize(builder, count, type.scalar, Signedness::Signed));
}

}  // namespace

Object pointerToValue(Context& context, const Instruction& user, const Type& type, const Pointer& pointer) {
  // The value does not carry the matrix's layout.
  if (pointer.space != Space::Global && pointer.layout.matrixStride && pointer.pointee->kind != Type::Kind::Scalar)
    user.invalid("a variable pointer cannot point to a matrix or a column");
  return encode(context, user, type, pointer);
}

Pointer valueToPointer(Context& context, const Instruction& user, Object value) {
  Pointer pointer{.pointee = &context.types.named(user, value.type->pointeeId),
                  .space = spaceOf(*value.type),
                  .layout = {.isExplicit = true}};
  if (pointer.space == Space::Global) {
    pointer.base = value[0];
    return pointer;
  }
  // It may have come from any variable.
  pointer.marks = context.module.usedMarks & Marks{Mark::Coherent, Mark::Volatile};
  pointer.alignment = pointer.pointee->packedAlignment;
  ir::Builder& builder = context.builder;
  if (pointer.space == Space::Shared) {
    pointer.layout.isExplicit = context.storage.hasSharedBlocks();
    pointer.offset = builder.emit(Op::Add, value[0], builder.word(-kSharedBias));
  } else {
    pointer.base = builder.collect(value.scalars().first(kDescriptorWords));
    pointer.offset = value[kDescriptorWords];
    pointer.alignment = std::min<uint32_t>(pointer.alignment, sizeof(uint32_t));
  }
  return pointer;
}

uint32_t strideBetweenPointees(const Type& type, const Pointer& pointer) {
  return pointer.layout.isExplicit ? type.arrayStride : pointer.pointee->packedBytes;
}

void readPointerComparison(Context& context, const Instruction& in) {
  const Object first = pointerOperand(context, in, 3);
  const Object second = pointerOperand(context, in, 4);
  context.requireSameShape(in, *second.type, *first.type);
  if (in.opcode() == spv::Op::OpPtrDiff) return readDifference(context, in, first, second);

  ir::Builder& builder = context.builder;
  Value equal = builder.boolean(true);
  for (uint32_t i = 0; i < first.size(); ++i)
    equal = builder.emit(Op::And, equal, builder.emit(Op::Eq, first[i], second[i]));
  context.defineScalar(in, context.resultType(in, Category::Bool, 1),
                       in.opcode() == spv::Op::OpPtrEqual ? equal : builder.emit(Op::Not, equal));
}

}  // namespace wavecc::spirv
