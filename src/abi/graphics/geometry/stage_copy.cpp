#include "abi/graphics/geometry/stage_copy.h"

namespace wavecc::abi {

using ir::Op;
using ir::Type;
using ir::Value;

Value StageCopy::rewrite(Value old, const ir::Instruction& instruction) {
  if (instruction.op == Op::SystemValue) {
    const ir::SystemValue which = instruction.systemValue();
    if (const Value value = which == ir::SystemValue::ViewIndex ? frame.viewIndex() : systemValue(which)) return value;
    failInvalid(instruction.origin, "this stage lacks the system value {}", unsigned(which));
  }
  if (instruction.op >= Op::Input && instruction.op <= Op::ReadOutput) return accessInterface(source[old], instruction);
  if (instruction.op > Op::ReadOutput)
    failInvalid(instruction.origin, "this stage cannot use {}", ir::nameOf(instruction.op));

  if (isSecond_ && (ir::isDescriptor(instruction.op) || instruction.space == ir::Space::ConstantData)) {
    ir::Instruction moved = instruction;
    moved.immediate += ir::isDescriptor(moved.op) ? frame.secondBindings : frame.secondConstantData;
    return builder.emit(moved);
  }
  return Rebuilder::rewrite(old, instruction);
}

Value StageCopy::accessInterface(const ir::Instruction& old, const ir::Instruction& instruction) {
  InterfaceAccess access = interfaceAccessOf(source, old);
  access.vertex = instruction.operands[0];
  if (access.offset) access.offset = instruction.operands[1];
  const bool isInside = access.place < ir::kPlaceCount;

  if (instruction.op == Op::Output) {
    const Value data = instruction.data();
    if (isInside)
      write(access, builder.typeOf(data) < Type::B32 ? builder.convert(Op::AnyExtend, Type::B32, data) : data);
    return {};
  }
  if (!isInside) return builder.constant(instruction.type, 0);
  const Value dword = instruction.op == Op::Input ? read(access) : readOutput(access);
  if (!dword) failInvalid(instruction.origin, "this stage cannot read dword {} of its interface", access.place);
  return instruction.type < Type::B32 ? builder.extract(instruction.type, dword) : dword;
}

}  // namespace wavecc::abi
