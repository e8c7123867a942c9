// Which values should share a register, or a group of registers.
//
// Any plan gives right code: the rebuild still makes each scalar, and it is dropped only if nothing needs it.
#pragma once

#include "ir/function.h"
#include "target/chip.h"

namespace wavecc::opt {

// Two B16 operations of one kind and one region. They are done together where the later one stands.
struct Pair {
  ir::Value low, high;
  bool swapsHigh = false;  // The first two operands of `high` change places.

  ir::Value later() const { return low < high ? high : low; }
  unsigned highOperand(unsigned index) const { return swapsHigh && index < 2 ? 1 - index : index; }
};
using PairId = Id<struct PairTag>;

// Phis of one marker that become one wide phi.
struct PhiGroup {
  std::span<const ir::Value> phis;
  ir::Type slot;  // The room that each takes.
};
using PhiGroupId = Id<struct PhiGroupTag>;

struct PackingPlan {
  explicit PackingPlan(const ir::Function& function);

  void addGroup(Arena& arena, std::span<const ir::Value> phis, ir::Type slot);

  IdVector<ir::Value, uint32_t> regions;  // No control flow lies between two values of one region.
  IdVector<ir::Value, PairId> pairOf;     // Never of a phi.
  IdVector<PairId, Pair> pairs;
  IdVector<ir::Value, PhiGroupId> groupOf;
  IdVector<PhiGroupId, PhiGroup> groups;
};

constexpr bool isPhi(ir::Op op) { return op == ir::Op::Phi || op == ir::Op::LoopPhi; }

// Whether the chip could do this instruction and another like it at once.
bool canPair(const ir::Instruction& instruction, const target::Chip& chip);

// Groups the phis that carry a matrix to a product, so that it stays in one run of registers.
void groupMatrixPhis(const ir::Function& function, PackingPlan& plan);

// Pairs operations and phis where that saves instructions. Gives whether it found any.
bool pairHalves(const ir::Function& function, const target::Chip& chip, PackingPlan& plan);

}  // namespace wavecc::opt
