#include "target/occupancy.h"

#include <algorithm>

#include "support/bits.h"

namespace wavecc::target {
namespace {

constexpr uint32_t kBarriersPerComputeUnit = 16;

uint32_t vgprGranule(const Chip& chip, uint32_t waveSize) { return chip.limits.wave64VgprGranule * 64 / waveSize; }

uint32_t vgprsPerSimd(const Chip& chip, uint32_t waveSize) { return chip.limits.wave64VgprsPerSimd * 64 / waveSize; }

}  // namespace

uint32_t allocatedVgprs(const Chip& chip, uint32_t waveSize, uint32_t used) {
  return roundUp(std::max(used, 1U), vgprGranule(chip, waveSize));
}

uint32_t vgprsForWaves(const Chip& chip, uint32_t waveSize, uint32_t waves) {
  return std::min<uint32_t>(roundDown(vgprsPerSimd(chip, waveSize) / waves, vgprGranule(chip, waveSize)),
                            chip.limits.vgprs);
}

uint32_t wavesNeededPerSimd(const Chip& chip, uint32_t waveSize, uint32_t workgroupSize) {
  return divideRoundingUp(divideRoundingUp(workgroupSize, waveSize), chip.limits.simdsPerComputeUnit);
}

uint32_t wavesPerSimd(const Chip& chip, const WaveResources& resources) {
  const Limits& limits = chip.limits;
  const uint32_t byRegisters =
      vgprsPerSimd(chip, resources.waveSize) / allocatedVgprs(chip, resources.waveSize, resources.vgprs);
  const uint32_t wavesPerGroup = divideRoundingUp(resources.workgroupSize, resources.waveSize);

  uint32_t groups = std::min<uint32_t>(byRegisters, limits.wavesPerSimd) * limits.simdsPerComputeUnit / wavesPerGroup;
  if (resources.ldsBytes)
    groups = std::min(groups, limits.ldsPerWorkgroup / roundUp(resources.ldsBytes, limits.ldsGranule));
  if (wavesPerGroup > 1) groups = std::min(groups, kBarriersPerComputeUnit);
  return divideRoundingUp(groups * wavesPerGroup, limits.simdsPerComputeUnit);
}

}  // namespace wavecc::target
