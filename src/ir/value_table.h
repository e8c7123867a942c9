// Finds an earlier instruction that computes the same value.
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

  bool same(const Instruction& a, const Instruction& b) const;
  uint32_t hashOf(const Instruction& instruction) const;
  void grow();

  const Function& function_;
  Vector<Slot> slots_;
  Vector<uint32_t> entries_;  // The slots in use, oldest first.
};

}  // namespace wavecc::ir
