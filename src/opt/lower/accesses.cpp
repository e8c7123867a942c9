// Splits accesses that are too wide, or too little aligned, for one instruction.
#include "opt/lower/legalizer.h"

namespace wavecc::opt {

using namespace ir;

uint32_t bytesPerAccess(const Instruction& access, Type data, const target::Chip& chip) {
  const bool inDeviceMemory = access.space == Space::Buffer || access.space == Space::Global;
  if (access.alignment() >= 4) return bytesOf(inDeviceMemory && access.flags.has(Flag::ReadOnly) ? data : Type::B128);
  return inDeviceMemory && chip.has(target::Feature::UnalignedBufferAccess) ? bytesOf(Type::B128) : access.alignment();
}

Value lowerAccess(Legalizer& make, const Instruction& instruction) {
  const bool loads = instruction.op == Op::Load;
  if (!loads && instruction.op != Op::Store)
    failUnsupported(make.builder.origin(), "{} cannot work on an invocation's own memory", nameOf(instruction.op));

  const Type whole = loads ? instruction.type : make.typeOf(instruction.data());
  const uint32_t step = bytesPerAccess(instruction, whole, make.chip);
  const Type type = typeOfBits(8 * step);
  // The immediate of a global access has a sign, which that of a later part must not change.
  Instruction first = instruction;
  if (instruction.space == Space::Global && int32_t(instruction.immediate) > INT32_MAX - int32_t(bytesOf(whole))) {
    first.operands[0] = make(Op::Add, instruction.base(), instruction.immediate);
    first.immediate = 0;
  }
  std::array<Value, bytesOf(Type::B512)> parts;
  for (uint32_t offset = 0; offset < bytesOf(whole); offset += step) {
    Instruction part = first;
    part.immediate += offset;
    part.alignmentLog2 = std::countr_zero(instruction.alignment() | offset) & 0xf;
    if (loads) {
      part.type = type;
    } else {
      part.operands[2] = make.builder.extract(type, instruction.data(), offset);
    }
    parts[offset / step] = make.builder.emit(part);
  }
  return loads ? make.collect({parts.data(), bytesOf(whole) / step}) : Value();
}

}  // namespace wavecc::opt
