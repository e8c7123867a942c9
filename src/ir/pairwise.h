// Pairwise and PairwiseFma do a B16 operation twice. A shift takes each count from a half too.
#pragma once

#include "ir/instruction.h"

namespace wavecc::ir {

// Whether Pairwise can name the operation.
constexpr bool hasPairwiseForm(Op op) {
  using enum Op;
  return (op >= Shl && op <= SShr) || (op >= Add && op <= Mul) || (op >= UMin && op <= SMax) || op == FAdd ||
         op == FMul || op == FMin || op == FMax;
}

constexpr bool isPairwise(Op op) { return op == Op::Pairwise || op == Op::PairwiseFma; }

// What it does to each half.
inline Op halfOperationOf(const Instruction& pairwise) {
  return pairwise.op == Op::PairwiseFma ? Op::Fma : Op(pairwise.immediate);
}

}  // namespace wavecc::ir
