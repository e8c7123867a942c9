// Moves between lanes in a pattern that is known when compiling. Each is one instruction, and needs no address.
#pragma once

#include <optional>

#include "backend/select/emitter.h"

namespace wavecc::backend {

// The lane that each lane reads. One that names a lane beyond the wave may get any value.
using LanePattern = std::array<uint32_t, 64>;

struct LaneMove {
  enum class Way : uint8_t { Dpp16, Dpp8, WithinRows, FromOtherRow, FromOtherHalf, Swizzle };

  Way way;
  uint64_t control = 0;

  bool isDpp() const { return way <= Way::Dpp8; }
  // Of an instruction that makes a DPP move part of its first source. A lane with no active source reads zero.
  isa::Modifiers modifiers() const;
};

// The quickest move that does it, if the chip has any.
std::optional<LaneMove> findLaneMove(const Function& function, const LanePattern& pattern);

// Every chip has these two. The first takes what isa::dpp::quadPermute gives, and the second a mask under 32.
LaneMove withinQuads(const target::Chip& chip, int32_t selects);
LaneMove flippingBits(unsigned mask);

// Of one dword in a VGPR. The result is a new register unless the caller names one.
Operand moveLanes(Emitter& emitter, LaneMove move, Operand data, Operand result = {});

}  // namespace wavecc::backend
