// Formats and descriptors, against the Vulkan specification, the host's halves and LLVM's assembler.
#include "target/formats/texel.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/assembler.h"
#include "target/image_descriptors.h"

namespace wavecc::target {
namespace {

using Floats = std::array<float, 4>;

uint64_t pack(Format format, Floats values) {
  uint64_t bits = 0;
  packTexel(format, std::bit_cast<Texel>(values), reinterpret_cast<std::byte*>(&bits));
  return bits;
}

Floats unpack(Format format, uint64_t bits) {
  return std::bit_cast<Floats>(unpackTexel(format, reinterpret_cast<const std::byte*>(&bits)));
}

TEST(Texels, ExactValuesConvertBothWays) {
  const std::tuple<Format, uint64_t, Floats> rows[] = {
      {Format::Rgba8Unorm, 0x00ff6633, {0.2F, 0.4F, 1, 0}},
      {Format::Rg16Snorm, 0x80017fff, {1, -1, 0, 1}},
      {Format::Rg8Uscaled, 0xfe03, {3, 254, 0, 1}},
      {Format::Rgb10A2Sscaled, 0x800017ff, {-1, 5, 0, -2}},
      {Format::Rgba8Srgb, 0x33ff0000, {0, 0, 1, 0.2F}},
      {Format::Rgb10A2Unorm, 0x400ffc00, {0, 1, 0, 1.0F / 3}},
      {Format::R5G6B5Unorm, 0x07e0, {0, 1, 0, 1}},
      {Format::R1Gba5Unorm, 0xf801, {1, 0, 0, 1}},
      {Format::Rg11B10Float, 0x3c0 | 0x420 << 11 | 1U << 22, {1, 3, 0x1p-19F, 1}},
      {Format::Rgb9E5Float, 256 | 64 << 9 | 1 << 18 | 17U << 27, {2, 0.5, 0x1p-7F, 1}},
  };
  for (const auto& [format, bits, values] : rows) {
    EXPECT_EQ(unpack(format, bits), values) << info(format).name;
    EXPECT_EQ(pack(format, values), bits) << info(format).name;
  }
}

TEST(Texels, OtherValuesAreRoundedAndClamped) {
  EXPECT_EQ(pack(Format::Rgba8Unorm, {NAN, 7, -1, 0.999F}), 0xff00ff00U);
  EXPECT_EQ(pack(Format::Rg8Snorm, {-7, 0.25F}), 0x2081U);
  EXPECT_EQ(unpack(Format::R8Snorm, 0x80)[0], -1);
  EXPECT_EQ(pack(Format::R8Srgb, {0.5}), 188U);
  EXPECT_NEAR(unpack(Format::R8Srgb, 128)[0], 0.2158605, 1e-7);
  EXPECT_EQ(pack(Format::Rg11B10Float, {1e9, -1, INFINITY}), 0x7bfU | 0x3e0U << 22);
  EXPECT_EQ(pack(Format::Rgb9E5Float, {1e9, -1, NAN}), 511U | 31U << 27);
  EXPECT_EQ(pack(Format::Rgb9E5Float, {1.9999F}), 256U | 17U << 27);
}

TEST(Texels, HalvesMatchTheHosts) {
  for (uint32_t bits = 0; bits <= 0xffff; ++bits) {
    const float value = std::bit_cast<_Float16>(uint16_t(bits));
    if (std::isnan(value)) continue;
    ASSERT_EQ(std::bit_cast<uint32_t>(unpack(Format::R16Float, bits)[0]), std::bit_cast<uint32_t>(value));
    const auto near =
        std::bit_cast<float>(std::bit_cast<uint32_t>(value) + uint32_t(bits % 3 ? bits * 7919 % 0x2000 : 0x1000));
    if (std::isnan(near)) continue;
    ASSERT_EQ(pack(Format::R16Float, {near}), std::bit_cast<uint16_t>(_Float16(near))) << near;
  }
}

TEST(Formats, HaveTheAssemblersNumbers) {
  constexpr const char* kTypeNames[] = {"UNORM", "SNORM", "", "UINT", "SINT", "FLOAT", "USCALED", "SSCALED"};
  constexpr BitField kFormatOfInstruction{19, 7}, kFormatOfGfx12{23, 7};
  for (const Chip& chip : chips()) {
    if (&chip != &*std::ranges::find(chips(), chip.generation, &Chip::generation)) continue;
    std::string text;
    std::vector<uint32_t> expected, found;
    for (unsigned i = 0; i < unsigned(Format::Count); ++i) {
      const FormatInfo& format = info(Format(i));
      EXPECT_EQ(findFormat(chip, formatNumber(chip, Format(i))), Format(i));
      EXPECT_EQ(findImageFormat(chip, imageFormatNumber(chip, Format(i))), Format(i));
      if (!format.suitsBuffers()) continue;
      std::string layout;
      for (unsigned channel = format.channels(); channel-- > 0;) layout += "_" + std::to_string(format.bits[channel]);
      text += chip.generation >= Generation::Gfx12 ? "tbuffer_load_format_x v0, off, s[0:3], null format:[BUF_"
                                                   : "tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_";
      text += chip.has(Feature::UnifiedFormats) ? "FMT" + layout + "_" : "DATA_FORMAT" + layout + ",BUF_NUM_FORMAT_";
      text.append(kTypeNames[unsigned(format.type)]).append("]\n");
      found.push_back(formatNumber(chip, Format(i)));
    }
    const std::vector<uint32_t> words = harness::assemble(chip, 64, text);
    if (chip.generation >= Generation::Gfx12)
      for (size_t i = 1; i < words.size(); i += 3) expected.push_back(kFormatOfGfx12.get(words[i]));
    else
      for (size_t i = 0; i < words.size(); i += 2) expected.push_back(kFormatOfInstruction.get(words[i]));
    EXPECT_EQ(found, expected) << chip.name;
  }
}

TEST(Descriptors, TakeALevelOfDetailThatIsNoNumberForTheLowest) {
  const Chip& chip = *findChip("gfx1100");
  EXPECT_EQ(samplerDescriptor(chip, {.lodBias = NAN}), samplerDescriptor(chip, {.lodBias = -1000}));
}

TEST(Descriptors, KeepEveryFieldOfTheirDescription) {
  const ImageDescription image = {0xfedcba987600,
                                  ImageType::Cube,
                                  {Format::Rgba8Srgb, {16384, 16383, 1}, 15},
                                  3,
                                  11,
                                  6,
                                  8184,
                                  {Select::W, Select::One, Select::Zero, Select::X},
                                  true};
  for (const Chip& chip : chips()) EXPECT_EQ(describeImage(chip, imageDescriptor(chip, image)), image);
  const SamplerDescription sampler = {
      Filter::Linear,
      Filter::Nearest,
      MipFilter::Linear,
      {AddressMode::ClampToBorder, AddressMode::MirroredRepeat, AddressMode::ClampToEdge},
      -15.5,
      0.25,
      14.75,
      Comparison::NotEqual,
      BorderColour::OpaqueWhite,
      Reduction::Maximum,
      true,
      true};
  for (const Chip& chip : chips()) EXPECT_EQ(describeSampler(chip, samplerDescriptor(chip, sampler)), sampler);
}

}  // namespace
}  // namespace wavecc::target
