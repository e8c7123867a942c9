#include "analysis/occupancy.h"

#include <algorithm>

namespace wavecc::analysis {

using target::WaveResources;

std::optional<WaveResources> roomFor(const target::Chip& chip, const WaveResources& resources, uint32_t waves) {
  const WaveResources least{resources.waveSize, resources.workgroupSize, 1, 0};
  if (wavesPerSimd(chip, least) < waves) return std::nullopt;
  // The scarcest resource decides, so each can be tried alone.
  const auto most = [&](uint32_t WaveResources::* resource, uint32_t limit, uint32_t step) {
    WaveResources trial = least;
    for (trial.*resource = limit; wavesPerSimd(chip, trial) < waves;) trial.*resource -= step;
    return trial.*resource;
  };
  WaveResources room = least;
  room.vgprs = most(&WaveResources::vgprs, chip.limits.vgprs, 1);
  room.ldsBytes = most(&WaveResources::ldsBytes, chip.limits.ldsPerWorkgroup, chip.limits.ldsGranule);
  room.sgprs = most(&WaveResources::sgprs, target::allocatedSgprs(chip, chip.limits.sgprs, false), 8);
  return room;
}

Occupancy occupancyOf(const target::Chip& chip, const WaveResources& resources) {
  Occupancy occupancy{.waves = wavesPerSimd(chip, resources)};
  const std::optional<WaveResources> room = roomFor(chip, resources, occupancy.waves + 1);
  if (!room) return occupancy;
  occupancy.room = *room;
  occupancy.isLimitedByVgprs = resources.vgprs > room->vgprs;
  occupancy.isLimitedBySgprs = resources.sgprs > room->sgprs;
  occupancy.isLimitedByLds = resources.ldsBytes > room->ldsBytes;
  occupancy.nextWaves =
      wavesPerSimd(chip, {resources.waveSize, resources.workgroupSize, std::min(resources.vgprs, room->vgprs),
                          std::min(resources.ldsBytes, room->ldsBytes), std::min(resources.sgprs, room->sgprs)});
  return occupancy;
}

}  // namespace wavecc::analysis
