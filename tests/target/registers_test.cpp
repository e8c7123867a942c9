// The descriptors that the manual tells a driver to write.
#include "target/registers.h"

#include <gtest/gtest.h>

namespace wavecc::target {
namespace {

using Words = std::array<uint32_t, 4>;

TEST(ShaderBuffers, HaveTheLastWordOfTheirGeneration) {
  const std::pair<const char*, uint32_t> rows[] = {{"gfx600", 0x00027fac},  {"gfx900", 0x00027fac},
                                                   {"gfx1010", 0x31016fac}, {"gfx1030", 0x31016fac},
                                                   {"gfx1100", 0x30016fac}, {"gfx1201", 0x30016fac}};
  for (const auto& [name, word] : rows)
    EXPECT_EQ(shaderBufferDescriptor(*findChip(name), 0x1234'5678'9abc, 8), (Words{0x56789abc, 0x1234, 8, word}))
        << name;
}

TEST(ShaderBuffers, SayHowMuchOfTheirSizeIsPadding) {
  const Chip& chip = *findChip("gfx900");
  EXPECT_EQ(shaderBufferDescriptor(chip, 0, 5), (Words{0, 0, 8, 0x27fac + 3}));
  EXPECT_EQ(shaderBufferDescriptor(chip, 0, 0xffff'fffb), (Words{0, 0, 0xffff'fffc, 0x27fac + 1}));
  EXPECT_EQ(shaderBufferDescriptor(chip, 0, 0xffff'fffd), (Words{0, 0, 0xffff'fffd, 0x27fac}));
  EXPECT_EQ(shaderBufferDescriptor(chip, 0, 0x1'0000'0001), (Words{0, 0, 0xffff'ffff, 0x27fac}));
}

}  // namespace
}  // namespace wavecc::target
