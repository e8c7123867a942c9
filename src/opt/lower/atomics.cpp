// Float atomics that the chip lacks, as loops around a compare-and-exchange.
#include "isa/opcode.h"
#include "opt/lower/legalizer.h"

namespace wavecc::opt {

using namespace ir;

// Adding doubles is in no chip's table. Global memory has what buffers have.
bool hasFloatAtomic(const Instruction& atomic, const target::Chip& chip) {
  const bool adds = atomic.op == Op::AtomicFAdd;
  const bool isDouble = atomic.type == Type::B64;
  if (adds && isDouble) return false;
  using enum isa::Opcode;
  if (atomic.space == Space::Shared) return !adds || isa::hasOpcode(chip, ds_add_f32);
  return isa::hasOpcode(chip, adds ? buffer_atomic_add_f32 : isDouble ? buffer_atomic_min_f64 : buffer_atomic_min_f32);
}

// It compares bits, so a NaN does not keep it going.
Value lowerFloatAtomic(Legalizer& make, const Instruction& instruction) {
  Builder& builder = make.builder;
  Instruction access = instruction;
  access.op = Op::Load;
  access.operands[2] = Value();
  access.flags |= {Flag::Coherent, Flag::Volatile};
  const Variable seen = builder.declare(instruction.type);
  builder.write(seen, builder.emit(access));

  const ScopeId loop = builder.beginLoop(Hint::Never);
  const Value expected = builder.read(seen);
  const Op op = instruction.op == Op::AtomicFAdd ? Op::FAdd : instruction.op == Op::AtomicFMin ? Op::FMin : Op::FMax;
  access = instruction;
  access.op = Op::AtomicCompareExchange;
  access.operands[2] = make.join(make(op, expected, instruction.data()), expected);
  const Value found = builder.emit(access);
  builder.write(seen, found);
  builder.exitIf(loop, make(Op::Eq, found, expected));
  builder.end();
  return builder.read(seen);
}

}  // namespace wavecc::opt
