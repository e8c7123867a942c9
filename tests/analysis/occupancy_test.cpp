#include "analysis/occupancy.h"

#include <gtest/gtest.h>

namespace wavecc::analysis {
namespace {

Occupancy occupancyOn(const char* chip, const target::WaveResources& resources) {
  return occupancyOf(*target::findChip(chip), resources);
}

// GCN has 256 VGPRs for each lane of a SIMD, in blocks of 4.
TEST(Occupancy, FollowsTheStepsOfGcn) {
  constexpr uint32_t kMostVgprs[] = {256, 128, 84, 64, 48, 40, 36, 32, 28, 24};
  for (uint32_t waves = 1; waves < std::size(kMostVgprs); ++waves) {
    const Occupancy occupancy = occupancyOn("gfx900", {64, 64, kMostVgprs[waves - 1], 0, 16});
    EXPECT_EQ(occupancy.waves, waves);
    EXPECT_EQ(occupancy.nextWaves, waves + 1);
    EXPECT_EQ(occupancy.room.vgprs, kMostVgprs[waves]);
    EXPECT_TRUE(occupancy.isLimitedByVgprs && !occupancy.isLimitedBySgprs && !occupancy.isLimitedByLds);
  }
  EXPECT_EQ(occupancyOn("gfx900", {64, 64, 24, 0, 16}).nextWaves, 0);
}

TEST(Occupancy, NamesEachResourceThatMustShrink) {
  // Four workgroups of four waves share 64 KiB, and a fifth needs both less LDS and fewer VGPRs.
  const Occupancy both = occupancyOn("gfx900", {64, 256, 64, 16384, 16});
  EXPECT_EQ(both.waves, 4);
  EXPECT_TRUE(both.isLimitedByVgprs && both.isLimitedByLds);
  EXPECT_EQ(both.room.ldsBytes, 12800);

  const Occupancy scalar = occupancyOn("gfx900", {64, 64, 24, 0, 96});
  EXPECT_EQ(scalar.waves, 8);
  EXPECT_TRUE(scalar.isLimitedBySgprs && !scalar.isLimitedByVgprs);
}

TEST(Occupancy, IsZeroForWhatNoChipHolds) {
  EXPECT_EQ(occupancyOn("gfx1100", {64, UINT32_MAX, 8, 0}).waves, 0);
  EXPECT_EQ(occupancyOn("gfx1100", {64, 64, UINT32_MAX, 0}).waves, 0);
  EXPECT_EQ(occupancyOn("gfx1100", {64, 64, 8, UINT32_MAX}).waves, 0);
  EXPECT_EQ(occupancyOn("gfx1100", {64, 0, 8, 0}).waves, occupancyOn("gfx1100", {64, 1, 8, 0}).waves);
}

TEST(Occupancy, GrowsByWholeWorkgroups) {
  const Occupancy one = occupancyOn("gfx900", {64, 1024, 40, 0, 16});
  EXPECT_EQ(one.waves, 4);
  EXPECT_EQ(one.nextWaves, 8);
  EXPECT_EQ(one.room.vgprs, 32);

  const Occupancy two = occupancyOn("gfx900", {64, 1024, 8, 0, 16});
  EXPECT_EQ(two.waves, 8);
  EXPECT_EQ(two.nextWaves, 0);
}

}  // namespace
}  // namespace wavecc::analysis
