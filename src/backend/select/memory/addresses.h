// Finds the operands and the immediate with which a memory instruction reaches a byte of an access.
#pragma once

#include "backend/select/selection.h"
#include "isa/legality.h"

namespace wavecc::backend {

struct Address {
  Operand base, vector, scalar;
  int32_t immediate = 0;
};

class Addressing {
 public:
  Addressing(Selection& selection, const ir::Instruction& access)
      : selection_(selection), access_(access), chip_(selection.function.chip) {}

  Address of(isa::Opcode opcode, unsigned byte);
  // Two neighbouring elements for a two-address instruction, whose offsets count elements.
  Address ofPair(unsigned byte, unsigned elementBytes);

 private:
  // A global address: a 64-bit base, an unsigned offset that is None or a register, and a constant.
  struct Sum {
    Source base, offset;
    int64_t distance;
  };

  bool cannotWrap(uint32_t immediate) const;
  Operand descriptor() { return selectDescriptor(selection_, access_.base()); }
  Sum sumOf(int64_t immediate) const;
  void moveDistanceToBase(Sum& sum, int64_t kept);
  void moveOffsetToBase(Sum& sum);

  Address scalarGlobal(isa::OffsetRange range, int64_t immediate);
  Address scalarBuffer(isa::OffsetRange range, uint32_t immediate);
  Address buffer(isa::OffsetRange range, uint32_t immediate);
  Address global(isa::OffsetRange range, int64_t immediate);
  Address globalAsBuffer(isa::OffsetRange range, int64_t immediate);
  Address flat(int64_t immediate);
  Address shared(uint32_t largestImmediate, uint32_t immediate);
  Address scratch(uint32_t immediate);

  Selection& selection_;
  const ir::Instruction& access_;
  const target::Chip& chip_;
};

}  // namespace wavecc::backend
