// Gives every virtual register one place for its whole life.
//
// On SSA form, colouring in program order never runs out of single registers while demand is within the limit (Hack,
// 2007). Groups can fail for want of a free run; the caller then spills more and tries again.
//
// Copies vanish by preference. The registers that a phi or a copy joins form a web, and whichever member is defined
// first chooses the place that the others will ask for.
#pragma once

#include <optional>

#include "backend/registers/liveness.h"

namespace wavecc::backend {

constexpr uint32_t kNoPlace = UINT32_MAX;

struct Allocation {
  IdVector<Register, uint32_t> places;  // Within the register's bank. VCC is at its own number among the SGPRs.
  std::array<uint32_t, kBankCount> used{};
  std::optional<Bank> exhausted;  // If set, the rest is not valid.
};

// The allocator stays within `goal` wherever it can, and within `limit` always.
Allocation allocate(const Function& function, const Liveness& liveness, Demand goal, Demand limit);

// Fails unless each read finds its register's value, whichever path led there.
void validate(const Function& function, const Allocation& allocation);

}  // namespace wavecc::backend
