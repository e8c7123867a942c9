// Sets of registers, by their numbers, for walks over finished code.
#pragma once

#include <bitset>

#include "isa/accesses.h"

namespace wavecc::isa {

using Sgprs = std::bitset<128>;
using Vgprs = std::bitset<256>;

// Those below `end`.
inline Sgprs sgprsIn(const RegisterRanges& ranges, Operand end = Operand::Ttmp0) {
  Sgprs set;
  for (const RegisterRange range : ranges)
    for (unsigned i = 0; range.first < end && i < range.count; ++i) set[unsigned(range.first) + i] = true;
  return set;
}

inline Vgprs vgprsIn(const RegisterRanges& ranges) {
  Vgprs set;
  for (const RegisterRange range : ranges)
    for (unsigned i = 0; isVgpr(range.first) && i < range.count; ++i) set[vgprIndex(range.first) + i] = true;
  return set;
}

}  // namespace wavecc::isa
