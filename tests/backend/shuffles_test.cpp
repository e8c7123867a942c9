// A shuffle takes the quickest way that the chip has for its pattern.
#include <gtest/gtest.h>

#include <array>

#include "isa/opcode.h"
#include "lane_program.h"

namespace wavecc::backend {
namespace {

using target::Feature;

struct Pattern {
  const char* index;  // Defines %from.
  uint32_t (*from)(const LaneInputs&);
  // Without DPP, with row broadcasts, and with v_permlane. A loop reads lanes one by one.
  std::array<const char*, 3> ways;
};

#define FROM(expression) [](const LaneInputs& in) -> uint32_t { return expression; }
#define IN_CLUSTER(start, place, value) \
  "%s = And %lane, " #start "\n%v = " value "\n%p = And %v, " #place "\n%from = Or %s, %p"
constexpr const char* kLoop = "v_readlane";
constexpr const char* kSwizzle = "ds_swizzle";
constexpr const char* kPermute = "ds_bpermute";
constexpr Pattern kPatterns[] = {
    {"%from = Xor %lane, 3", FROM(in.lane ^ 3), {kSwizzle, "quad_perm:[3,2,1,0]", "quad_perm:[3,2,1,0]"}},
    {"%from = Or %lane, 3", FROM(in.lane | 3), {kSwizzle, "quad_perm:[3,3,3,3]", "quad_perm:[3,3,3,3]"}},
    {"%from = Xor %lane, 4", FROM(in.lane ^ 4), {kSwizzle, kSwizzle, "row_xmask:4"}},
    {"%from = Xor %lane, 7", FROM(in.lane ^ 7), {kSwizzle, "row_half_mirror", "row_half_mirror"}},
    {"%from = Xor %lane, 8", FROM(in.lane ^ 8), {kSwizzle, "row_ror:8", "row_ror:8"}},
    {"%from = Xor %lane, 15", FROM(in.lane ^ 15), {kSwizzle, "row_mirror", "row_mirror"}},
    {"%from = Xor %lane, 21", FROM(in.lane ^ 21), {kSwizzle, kSwizzle, "v_permlanex16"}},
    {"%from = Or %lane, 15", FROM(in.lane | 15), {kSwizzle, kSwizzle, "row_share:15"}},
    {"%from = And %lane, 56", FROM(in.lane & 56), {kSwizzle, kSwizzle, "dpp8:[0,0,0,0,0,0,0,0]"}},
    {"%from = Or %lane, 9", FROM(in.lane | 9), {kSwizzle, kSwizzle, "v_permlane16"}},
    {"%from = Or %lane, 17", FROM(in.lane | 17), {kSwizzle, kSwizzle, kSwizzle}},
    {IN_CLUSTER(56, 7, "Add %lane, 3"), FROM((in.lane & 56) | (in.lane + 3) % 8), {kLoop, kSwizzle, "dpp8"}},
    {IN_CLUSTER(48, 15, "Add %lane, 5"),
     FROM((in.lane & 48) | (in.lane + 5) % 16),
     {kLoop, "row_ror:11", "row_ror:11"}},
    {IN_CLUSTER(32, 31, "Add %lane, 9"), FROM((in.lane & 32) | (in.lane + 9) % 32), {kLoop, kSwizzle, kSwizzle}},
    {IN_CLUSTER(60, 3, "Add %b, %u"), FROM((in.lane & 60) | (in.b + in.u) % 4), {kSwizzle, kPermute, kPermute}},
    {IN_CLUSTER(0, 63, "Add %lane, 1"), FROM((in.lane + 1) % 64), {kLoop, "wave_rol:1", "ds_"}},
    {IN_CLUSTER(0, 63, "Sub %lane, 1"), FROM((in.lane - 1) % 64), {kLoop, "wave_ror:1", "ds_"}},
    {"%from = Sub %lane, 1", FROM(in.lane - 1), {kLoop, "wave_shr:1", "ds_"}},
    {"%from = Add %lane, 1", FROM(in.lane + 1), {kLoop, "wave_shl:1", "ds_"}},
    {"%from = And %b, 63", FROM(in.b & 63), {kLoop, kPermute, kPermute}},
};
#undef IN_CLUSTER
#undef FROM

runner::Executable expectShuffle(const harness::Mode& mode, const Pattern& pattern) {
  return expectLikeHost(mode, pattern.index + std::string("\n%moved = Shuffle %a, %from\n%result = Xor %c, %moved"),
                        [&](const LaneInputs& in) {
                          const uint32_t from = pattern.from(in);
                          return from < in.wave.size() ? std::optional(in.wave[from] ^ in.c) : std::nullopt;
                        });
}

TEST(Shuffles, TakeTheQuickestWay) {
  for (const harness::Mode& mode : harness::modes()) {
    const target::Chip& chip = *target::findChip(mode.chip);
    const unsigned column = !chip.has(Feature::Dpp) ? 0 : chip.has(Feature::RowBroadcasts) ? 1 : 2;
    for (const Pattern& pattern : kPatterns) {
      const runner::Executable executable = expectShuffle(mode, pattern);
      EXPECT_TRUE(contains(executable, pattern.ways[column])) << mode.chip << pattern.index << executable.disassembly;
      EXPECT_FALSE(contains(executable, "v_mov_b32_dpp")) << "it should join its user\n" << executable.disassembly;
    }
  }
}

TEST(Shuffles, ReachTheOtherHalfOnlyWhenTheyMust) {
  for (const std::string& name : harness::chipNames()) {
    const target::Chip& chip = *target::findChip(name);
    const runner::Executable swap =
        expectShuffle({name, 64}, {"%from = Xor %lane, 32", [](const LaneInputs& in) { return in.lane ^ 32; }});
    if (isa::hasOpcode(chip, isa::Opcode::v_permlane64_b32)) {
      EXPECT_FALSE(contains(swap, kPermute)) << swap.disassembly;
    }
    const runner::Executable near = expectShuffle(
        {name, 64},
        {"%m = And %b, 31\n%from = Xor %lane, %m", [](const LaneInputs& in) { return in.lane ^ in.b % 32; }});
    EXPECT_EQ(near.disassembly.find(kPermute), near.disassembly.rfind(kPermute)) << near.disassembly;
  }
}

}  // namespace
}  // namespace wavecc::backend
