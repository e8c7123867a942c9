// What keeps more waves off a SIMD, and what a program must give up for them.
#pragma once

#include <optional>

#include "target/occupancy.h"

namespace wavecc::analysis {

// The most that a program may take while at least `waves` share a SIMD, whatever it takes now. The number of waves in
// a workgroup counts, since they come and go together. None if no program with such workgroups gets so many.
std::optional<target::WaveResources> roomFor(const target::Chip& chip, const target::WaveResources& resources,
                                             uint32_t waves);

struct Occupancy {
  uint32_t waves = 0;
  uint32_t nextWaves = 0;        // The least that is more, or zero if nothing but another workgroup size gives more.
  target::WaveResources room{};  // For those.
  // Each resource that must shrink to that room.
  bool isLimitedByVgprs = false;
  bool isLimitedBySgprs = false;
  bool isLimitedByLds = false;
};

Occupancy occupancyOf(const target::Chip& chip, const target::WaveResources& resources);

}  // namespace wavecc::analysis
