// Variables, pointers, and plain loads and stores.
#include "spirv/instructions/families.h"
#include "spirv/memory/access.h"
#include "spirv/memory/access_chain.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

void readLoad(Context& context, const Instruction& in) {
  Pointer pointer = context.pointer(in, 3);
  if (pointer.kind == Pointer::Kind::Descriptors) pointer.marks |= context.module.marks(in.result());
  const Type& type = context.resultType(in);
  context.requireSameShape(in, *pointer.pointee, type);
  uint32_t word = 4;
  context.define(in, {&type, load(context, in, pointer, readMemoryOperands(in, word)).values});
}

void readStore(Context& context, const Instruction& in) {
  const Pointer& pointer = context.pointer(in, 1);
  if (pointer.space == ir::Space::ConstantData && pointer.resource == in[2]) return;  // The table holds it already.
  const Object value = context.object(in, 2, *pointer.pointee);
  uint32_t word = 3;
  store(context, in, pointer, value, readMemoryOperands(in, word));
}

void readCopy(Context& context, const Instruction& in) {
  const Pointer& target = context.pointer(in, 1);
  const Pointer& source = context.pointer(in, 2);
  context.requireSameShape(in, *source.pointee, *target.pointee);
  const auto [targetOptions, sourceOptions] = readCopyOperands(in, 3);
  store(context, in, target, load(context, in, source, sourceOptions), targetOptions);
}

void readArrayLength(Context& context, const Instruction& in) {
  const Pointer& pointer = context.pointer(in, 3);
  const Type& block = *pointer.pointee;
  if (pointer.space != ir::Space::Buffer || block.kind != Type::Kind::Struct || in[4] >= block.length ||
      block.part(in[4]).kind != Type::Kind::RuntimeArray)
    in.invalid("it must name the runtime array of a buffer");
  const Member& member = block.members[in[4]];

  ir::Builder& builder = context.builder;
  const Value start = builder.word(pointer.immediate + member.offset(in, pointer.layout));
  const Value end = builder.emit(ir::Op::UMax, builder.emit(ir::Op::BufferSize, descriptorOf(builder, pointer)), start);
  const Value stride = builder.word(member.type->stride(in, pointer.layout));
  const Value length = builder.emit(ir::Op::UDiv, builder.emit(ir::Op::Sub, end, start), stride);
  context.defineScalar(in, context.resultType(in, Category::Integer, 1, 32), length);
}

}  // namespace

void readMemory(Context& context, const Instruction& in) {
  switch (in.opcode()) {
    case OpVariable: return context.storage.declare(in);
    case OpLoad: return readLoad(context, in);
    case OpStore: return readStore(context, in);
    case OpCopyMemory: return readCopy(context, in);
    case OpArrayLength: return readArrayLength(context, in);
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain: return context.define(in, followAccessChain(context, in));
    default: in.unsupported();
  }
}

}  // namespace wavecc::spirv
