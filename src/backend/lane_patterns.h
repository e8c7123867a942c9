// Moves between lanes that both back ends make.
#pragma once

#include <utility>

#include "isa/dpp.h"

namespace wavecc::backend {

// The lanes of its quad whose difference a lane takes, in the order of ir::Derivative.
inline constexpr std::pair<int32_t, int32_t> kDifferences[] = {
    {isa::dpp::quadPermute(1, 1, 1, 1), isa::dpp::quadPermute(0, 0, 0, 0)},
    {isa::dpp::quadPermute(2, 2, 2, 2), isa::dpp::quadPermute(0, 0, 0, 0)},
    {isa::dpp::quadPermute(1, 1, 3, 3), isa::dpp::quadPermute(0, 0, 2, 2)},
    {isa::dpp::quadPermute(2, 3, 2, 3), isa::dpp::quadPermute(0, 1, 0, 1)},
};

// ds_swizzle_b32 works within this many lanes.
constexpr unsigned kSwizzleLanes = 32;

// Its plain mode keeps some bits of the lane's number, then sets some, then flips some.
constexpr uint32_t swizzleOfBits(uint32_t kept, uint32_t set, uint32_t flipped) {
  return kept | set << 5 | flipped << 10;
}

// Takes what isa::dpp::quadPermute gives.
constexpr uint32_t swizzleOfQuads(uint32_t selects) { return 0x8000 | selects; }

}  // namespace wavecc::backend
