#include "target/occupancy.h"

#include <algorithm>

#include "support/bits.h"

namespace wavecc::target {
namespace {

constexpr uint32_t kBarriersPerComputeUnit = 16;
constexpr uint32_t kLdsPerComputeUnit = 65536;
constexpr uint32_t kVccSgprs = 2;
constexpr uint32_t kFixedSgprCount = 96;

struct SgprFile {
  uint16_t perSimd;
  uint8_t granule;
  uint8_t reservedWithFlatScratch;
};
// By generation, of those with AllocatedSgprs.
constexpr SgprFile kSgprFiles[] = {{512, 8, kVccSgprs}, {512, 8, 4}, {800, 16, 6}, {800, 16, 6}};

const SgprFile& sgprFile(const Chip& chip) { return kSgprFiles[unsigned(chip.generation)]; }

uint32_t reservedSgprs(const Chip& chip, bool hasFlatScratch) {
  return hasFlatScratch ? sgprFile(chip).reservedWithFlatScratch : kVccSgprs;
}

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

uint32_t allocatedSgprs(const Chip& chip, uint32_t used, bool hasFlatScratch) {
  if (!chip.has(Feature::AllocatedSgprs)) return 0;
  if (chip.has(Erratum::FixedSgprCount)) return kFixedSgprCount;
  return roundUp(used + reservedSgprs(chip, hasFlatScratch), sgprFile(chip).granule);
}

uint32_t sgprsForWaves(const Chip& chip, uint32_t waves, bool hasFlatScratch) {
  if (!chip.has(Feature::AllocatedSgprs) || chip.has(Erratum::FixedSgprCount)) return chip.limits.sgprs;
  const SgprFile& file = sgprFile(chip);
  return std::min<uint32_t>(roundDown(file.perSimd / waves, file.granule) - reservedSgprs(chip, hasFlatScratch),
                            chip.limits.sgprs);
}

uint32_t wavesNeededPerSimd(const Chip& chip, uint32_t waveSize, uint32_t workgroupSize) {
  return divideRoundingUp(divideRoundingUp(workgroupSize, waveSize), chip.limits.simdsPerComputeUnit);
}

uint32_t wavesPerSimd(const Chip& chip, const WaveResources& resources) {
  const Limits& limits = chip.limits;
  // The numbers may come from a file, and the sums below would wrap.
  if (resources.workgroupSize > resources.waveSize * limits.wavesPerSimd * limits.simdsPerComputeUnit ||
      resources.vgprs > vgprsPerSimd(chip, resources.waveSize) || resources.ldsBytes > kLdsPerComputeUnit)
    return 0;
  uint32_t byRegisters =
      vgprsPerSimd(chip, resources.waveSize) / allocatedVgprs(chip, resources.waveSize, resources.vgprs);
  if (resources.sgprs && chip.has(Feature::AllocatedSgprs))
    byRegisters = std::min(byRegisters, sgprFile(chip).perSimd / resources.sgprs);
  const uint32_t wavesPerGroup = divideRoundingUp(std::max(resources.workgroupSize, 1U), resources.waveSize);

  uint32_t groups = std::min<uint32_t>(byRegisters, limits.wavesPerSimd) * limits.simdsPerComputeUnit / wavesPerGroup;
  if (resources.ldsBytes)
    groups = std::min(groups, kLdsPerComputeUnit / roundUp(resources.ldsBytes, limits.ldsGranule));
  if (wavesPerGroup > 1) groups = std::min(groups, kBarriersPerComputeUnit);
  return divideRoundingUp(groups * wavesPerGroup, limits.simdsPerComputeUnit);
}

}  // namespace wavecc::target
