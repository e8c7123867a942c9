// A set of registers that adds, removes and clears in constant time (Briggs and Torczon, 1993).
#pragma once

#include "backend/mir.h"

namespace wavecc::backend {

class LiveSet {
 public:
  explicit LiveSet(const Function& function)
      : members_(function.arena), places_(function.arena, function.registers.size()) {}

  bool contains(Register each) const { return places_[each] < members_.size() && members_[places_[each]] == each; }
  std::span<const Register> members() const { return members_; }
  uint32_t size() const { return members_.size(); }

  // Both give whether the set changed.
  bool add(Register each) {
    if (contains(each)) return false;
    places_[each] = members_.size();
    members_.push(each);
    return true;
  }
  bool remove(Register each) {
    if (!contains(each)) return false;
    const Register last = members_.back();
    members_[places_[last] = places_[each]] = last;
    members_.pop();
    return true;
  }
  void keepFirst(uint32_t count) { members_.truncate(count); }
  void clear() { members_.clear(); }

 private:
  Vector<Register> members_;
  IdVector<Register, uint32_t> places_;
};

}  // namespace wavecc::backend
