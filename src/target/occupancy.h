// How many waves fit on a SIMD at once.
#pragma once

#include <cstdint>

#include "target/chip.h"

namespace wavecc::target {

struct WaveResources {
  uint32_t waveSize;
  uint32_t workgroupSize;  // Lanes.
  uint32_t vgprs;
  uint32_t ldsBytes;   // Per workgroup.
  uint32_t sgprs = 0;  // As allocatedSgprs gives them.
};

// The VGPRs that the hardware sets aside for a wave that uses `used`.
uint32_t allocatedVgprs(const Chip& chip, uint32_t waveSize, uint32_t used);

// The most VGPRs that a wave can use while `waves` waves share a SIMD.
uint32_t vgprsForWaves(const Chip& chip, uint32_t waveSize, uint32_t waves);

// The SGPRs that the hardware sets aside for a wave that names `used`: they include VCC and, with `hasFlatScratch`, the
// registers between that and the flat scratch base. Zero without AllocatedSgprs.
uint32_t allocatedSgprs(const Chip& chip, uint32_t used, bool hasFlatScratch);

// The most SGPRs that a wave can name while `waves` waves share a SIMD.
uint32_t sgprsForWaves(const Chip& chip, uint32_t waves, bool hasFlatScratch);

// The fewest waves that a SIMD must hold for one workgroup to launch. Workgroups run in CU mode.
uint32_t wavesNeededPerSimd(const Chip& chip, uint32_t waveSize, uint32_t workgroupSize);

// Zero if no workgroup fits.
uint32_t wavesPerSimd(const Chip& chip, const WaveResources& resources);

}  // namespace wavecc::target
