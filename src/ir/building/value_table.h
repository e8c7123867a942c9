// Finds an earlier instruction that computes the same value.
//
// Most instructions are the first to use their youngest operand, and so cannot have an equal. Noting that first user
// beside the operand spares them the hash table.
//
// Entries leave in the reverse of the order they came in, as their scopes end, so open addressing needs no tombstones.
#pragma once

#include "ir/function.h"

namespace wavecc::ir {

class ValueTable {
 public:
  ValueTable(const Function& function, uint32_t expectedSize);

  // Gives the equal of `instruction` if there is one. Otherwise gives `next`, and takes that as its name from now on.
  Value findOrAdd(const Instruction& instruction, Value next);

  uint32_t size() const { return entries_.size(); }
  void truncate(uint32_t size);

 private:
  struct Slot {
    uint32_t hash = 0;
    Value value;
  };

  // Marks an entry as an index into `firstUsers_`.
  static constexpr uint32_t kFirstUser = 1U << 31;

  Value findOrAddByHash(const Instruction& instruction, Value next);
  bool same(const Instruction& a, const Instruction& b) const;
  uint32_t hashOf(const Instruction& instruction) const;
  void grow();

  const Function& function_;
  Vector<Slot> slots_;
  Vector<Value> firstUsers_;
  Vector<uint32_t> entries_;  // The slots in use, oldest first.
  uint32_t hashedCount_ = 0;
};

}  // namespace wavecc::ir
