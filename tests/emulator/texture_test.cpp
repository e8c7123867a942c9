// The texture unit, against values worked out from the Vulkan specification's chapter on image operations.
//
// Most images hold each texel's own x, y, slice and level, so a filtered result is the place that was sampled.
#include <gmock/gmock.h>

#include <cstring>

#include "test_image.h"

namespace wavecc::emulator {
namespace {

using namespace target;

Texel places(uint32_t x, uint32_t y, uint32_t slice, uint32_t level, uint32_t sample) {
  return std::bit_cast<Texel>(Floats{float(x), float(y), float(slice), float(level + sample)});
}

std::string load(const std::string& opcode, const std::string& address, const std::string& rest) {
  return "image_" + opcode + " v[12:15], " + address + ", s[16:23] dmask:15 dim:" + rest;
}

std::string sample(const std::string& opcode, unsigned dwords, const std::string& rest, unsigned components = 15) {
  return "image_" + opcode + " v[12:15], v[1:" + std::to_string(dwords) +
         "], s[16:23], s[24:27] dmask:" + std::to_string(components) + " dim:" + rest;
}

class Texture : public testing::TestWithParam<Configuration> {
 protected:
  static TestImage make(ImageType type, Extent size, uint32_t levels = 1, uint32_t layers = 1, uint32_t samples = 1) {
    return {GetParam(), type, {Format::Rgba32Float, size, levels, samples}, layers, places};
  }

  static TestImage makeUniform(Format format, Texel texel) {
    return {GetParam(), ImageType::D2, {format, {2, 2, 1}}, 1, [=](auto...) { return texel; }};
  }

  static void expectFault(TestImage& subject, const std::string& instruction, const char* cause) {
    try {
      subject.run(instruction, {});
      ADD_FAILURE() << instruction << " does not fault";
    } catch (const std::runtime_error& error) {
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
  }
};

TEST_P(Texture, LoadsReachEveryDimensionAndGiveZeroOutsideTheView) {
  TestImage array = make(ImageType::D2Array, {70, 9, 1}, 4, 5);
  array.image.firstLevel = array.image.firstLayer = 1;
  array.image.levelCount = array.image.layerCount = 2;
  const std::string fetch = load("load_mip", "v[1:4]", "2D_ARRAY");
  EXPECT_EQ(array.floats(fetch, {16, 1, 1, 1}), (Floats{16, 1, 2, 2}));
  for (const auto& outside :
       std::vector<std::vector<Word>>{{17, 1, 1, 1}, {1, 2, 1, 1}, {1, 1, 2, 1}, {1, 0, 1, 2}, {-1, 1}})
    EXPECT_EQ(array.floats(fetch, outside), Floats{});
  EXPECT_EQ(array.run(load("get_resinfo", "v1", "2D_ARRAY"), {1}), (Texel{17, 2, 2, 2}));
  EXPECT_EQ(array.floats(load("load_mip", "[v2, v1]", "2D_ARRAY a16"), {0x10001, 0x10003}), (Floats{3, 1, 2, 2}));
  array.isNull = true;
  EXPECT_EQ(array.run(fetch, {1, 1}, {9, 9, 9, 9}), Texel{});

  TestImage volume = make(ImageType::D3, {4, 4, 8}, 2);
  EXPECT_EQ(volume.floats(load("load_mip", "v[1:4]", "3D"), {1, 0, 3, 1}), (Floats{1, 0, 3, 1}));
  EXPECT_EQ(volume.run(load("get_resinfo", "v1", "3D"), {1}), (Texel{2, 2, 4, 2}));
  TestImage lines = make(ImageType::D1Array, {8, 1, 1}, 1, 3);
  EXPECT_EQ(lines.floats(load("load", "v[1:2]", "1D_ARRAY"), {7, 2}), (Floats{7, 0, 2, 0}));
  EXPECT_EQ(lines.run(load("get_resinfo", "v1", "1D_ARRAY"), {0})[1], 3U);
  TestImage multisampled = make(ImageType::MultisampledArray, {4, 4, 1}, 1, 2, 4);
  EXPECT_EQ(multisampled.floats(load("load", "v[1:4]", "2D_MSAA_ARRAY"), {3, 2, 1, 3}), (Floats{3, 2, 1, 3}));
  EXPECT_EQ(multisampled.floats(load("load", "v[1:4]", "2D_MSAA_ARRAY"), {1, 2, 1, 4}), Floats{});
}

TEST_P(Texture, ComponentsAreSwizzledMaskedAndNarrowed) {
  TestImage subject = make(ImageType::D2, {4, 4, 1});
  subject.image.swizzle = {Select::Y, Select::Zero, Select::One, Select::X};
  EXPECT_EQ(subject.floats(load("load", "v[1:2]", "2D"), {3, 2}), (Floats{2, 0, 1, 3}));
  EXPECT_EQ(subject.run("image_load v[12:14], v[1:2], s[16:23] dmask:0xd dim:2D tfe d16", {3, 2}, {0, 0, 7, 7}),
            (Texel{0x3c004000, 0x4200, 0, 7}));
  EXPECT_EQ(makeUniform(Format::R8Uint, {200}).run(load("load", "v[1:2]", "2D"), {}), (Texel{200, 0, 0, 1}));
}

TEST_P(Texture, StoresConvertAndAtomicsUpdate) {
  TestImage colours = makeUniform(Format::Rgba8Unorm, {});
  colours.image.swizzle = {Select::Z, Select::Y, Select::X, Select::W};
  const std::vector<std::byte> before = colours.bytes;
  const auto colour = std::bit_cast<Texel>(Floats{1, 0.2F, -4, 0.4F});
  colours.run(load("store", "v[1:2]", "2D"), {2, 0}, colour);
  EXPECT_EQ(colours.bytes, before);
  colours.run(load("store", "v[1:2]", "2D"), {1, 1}, colour);
  uint32_t stored = 0;
  std::memcpy(&stored, &colours.bytes[256 + 4], 4);
  EXPECT_EQ(stored, 0x66ff3300U);

  TestImage counter = makeUniform(Format::R32Sint, {5});
  const auto afterAtomic = [&](const std::string& start, Texel data, uint32_t old) {
    EXPECT_EQ(counter.run("image_atomic_" + start + " dim:2D glc", {1, 1}, data)[0], old) << start;
    return counter.run(load("load", "v[1:2]", "2D"), {1, 1})[0];
  };
  const uint32_t sum = 5 + 2 * GetParam().waveSize;
  EXPECT_EQ(afterAtomic("add v12, v[1:2], s[16:23] dmask:1", {2}, 5), sum);
  EXPECT_EQ(afterAtomic("cmpswap v[12:13], v[1:2], s[16:23] dmask:3", {9, sum}, sum), 9U);
  EXPECT_EQ(afterAtomic("umin v12, v[1:2], s[16:23] dmask:1", {~0U}, 9), 9U);
  EXPECT_EQ(afterAtomic("smin v12, v[1:2], s[16:23] dmask:1", {~0U}, 9), ~0U);
}

TEST_P(Texture, TypedBuffersConvertAndCheckTheirIndex) {
  TestImage subject(GetParam(), ImageType::D1, {Format::Rg16Sint, {3, 1, 1}}, 1,
                    [](uint32_t x, auto...) { return Texel{x, -x}; });
  subject.isBuffer = true;
  const std::string read = "buffer_load_format_xyzw v[12:15], v1, s[16:19], 0 idxen";
  EXPECT_EQ(subject.run(read, {2}), (Texel{2, -2U, 0, 1}));
  EXPECT_EQ(subject.run(read, {3}), (Texel{0, 0, 0, 1}));
  subject.run("buffer_store_format_xy v[12:13], v1, s[16:19], 0 idxen", {1}, {7, 100000});
  subject.run("buffer_atomic_or v12, v1, s[16:19], 0 idxen", {1}, {8});
  EXPECT_EQ(subject.run(read, {1}), (Texel{15, 32767, 0, 1}));
  EXPECT_EQ(subject.run("buffer_load_format_d16_hi_x v12, v1, s[16:19], 0 idxen", {2}, {0x12345678})[0], 0x25678U);
}

TEST_P(Texture, AddressModesWrapEachTexel) {
  constexpr float kBorder = -1;
  const std::pair<AddressMode, std::array<float, 6>> rows[] = {
      {AddressMode::Repeat, {2, 2, 3, 0, 1, 1}},
      {AddressMode::MirroredRepeat, {2, 1, 0, 3, 2, 1}},
      {AddressMode::ClampToEdge, {0, 0, 0, 3, 3, 3}},
      {AddressMode::MirrorClampToEdge, {3, 1, 0, 3, 3, 3}},
      {AddressMode::ClampToBorder, {kBorder, kBorder, kBorder, kBorder, kBorder, kBorder}}};
  constexpr int kIndices[] = {-6, -2, -1, 4, 5, 9};
  TestImage subject = make(ImageType::D2, {2, 4, 1});
  subject.sampler.borderColour = BorderColour::OpaqueBlack;
  for (const auto& [mode, expected] : rows) {
    subject.sampler.addressModes[1] = mode;
    for (unsigned i = 0; i < expected.size(); ++i) {
      EXPECT_EQ(subject.floats(sample("sample_lz", 2, "2D"), {0.75, (kIndices[i] + 0.5) / 4}),
                (expected[i] == kBorder ? Floats{0, 0, 0, 1} : Floats{1, expected[i], 0, 0}))
          << int(mode) << " at " << kIndices[i];
    }
  }
}

TEST_P(Texture, LinearFiltersWeighTheirFootprint) {
  TestImage volume = make(ImageType::D3, {4, 8, 2});
  volume.sampler.magFilter = Filter::Linear;
  EXPECT_EQ(volume.floats(sample("sample_lz", 3, "3D"), {0.4375, 0.5, 0.625}), (Floats{1.25, 3.5, 0.75, 0}));
  EXPECT_EQ(volume.floats(sample("sample_lz_o", 4, "3D"), {0x3e01, 0.4375, 0.5, 0.625}), (Floats{2.25, 1.5, 0.75, 0}));
  EXPECT_EQ(volume.floats(sample("sample_lz", 3, "3D"), {0.0625, 0.5, 0.5})[0], 0.75);
  volume.sampler.reduction = Reduction::Maximum;
  EXPECT_EQ(volume.floats(sample("sample_lz", 3, "3D"), {0.4375, 0.5, 0.25}), (Floats{2, 4, 0, 0}));

  TestImage array = make(ImageType::D2Array, {4, 4, 1}, 1, 3);
  array.sampler = {.magFilter = Filter::Linear, .isUnnormalised = true};
  EXPECT_EQ(array.floats(sample("sample_lz", 3, "2D_ARRAY"), {1.75, 3.0, 1.0}), (Floats{1.25, 2.5, 1, 0}));
  EXPECT_EQ(array.floats(sample("sample_lz", 3, "2D_ARRAY"), {0.5, 0.5, 7.0})[2], 2);
}

TEST_P(Texture, TheLevelOfDetailChoosesLevelsAndFilters) {
  TestImage subject = make(ImageType::D2, {32, 16, 1}, 5);
  const auto levelAt = [&](double lod) { return subject.floats(sample("sample_l", 3, "2D"), {0.5, 0.5, lod})[3]; };
  EXPECT_EQ(levelAt(1.5), 1);
  EXPECT_EQ(levelAt(1.75), 2);
  EXPECT_EQ(levelAt(9), 4);
  subject.sampler = {.minFilter = Filter::Linear, .mipFilter = MipFilter::Linear};
  EXPECT_EQ(subject.floats(sample("sample_l", 3, "2D"), {0.5, 0.5, 0.0}), (Floats{16, 8, 0, 0}));
  EXPECT_EQ(subject.floats(sample("sample_l", 3, "2D"), {0.5, 0.5, 1.25}), (Floats{6.5, 3, 0, 1.25}));
  // Along y the point moves (4.8, 6.4) texels, which is 8.
  EXPECT_FLOAT_EQ(subject.floats(sample("sample_d", 6, "2D"), {0.125, 0.0, 0.15, 0.4, 0.5, 0.5})[3], 3);
  EXPECT_EQ(subject.floats(sample("sample_d_cl", 7, "2D"), {0.125, 0.0, 0.0, 0.0, 0.5, 0.5, 2.5})[3], 2.5);

  // In a quad, s grows by two texels from lane to lane: four from row to row.
  const std::string ramp = "v_cvt_f32_u32 v2, v0\n v_mul_f32 v2, 0x3d800000, v2\n";
  EXPECT_EQ(subject.floats(ramp + sample("sample_b", 3, "2D"), {0.25, 0.0, 0.5})[3], 2.25);
  subject.sampler = {.mipFilter = MipFilter::Linear, .lodBias = -0.5, .minLod = 1, .maxLod = 1.25};
  EXPECT_EQ(subject.floats(ramp + "image_get_lod v[12:13], v[2:3], s[16:23], s[24:27] dmask:3 dim:2D", {}),
            (Floats{1.25, 1.5, 0, 0}));
  EXPECT_EQ(levelAt(0), 1);
  EXPECT_EQ(levelAt(1.625), 1.125);
}

TEST_P(Texture, GathersAndComparisonsTakeEachTexel) {
  TestImage subject = make(ImageType::D2, {4, 4, 1}, 2);
  EXPECT_EQ(subject.floats(sample("gather4_lz", 2, "2D", 1), {0.5, 0.75}), (Floats{1, 2, 2, 1}));
  EXPECT_EQ(subject.floats(sample("gather4_lz_o", 3, "2D", 2), {0x100, 0.5, 0.75}), (Floats{0, 0, 3, 3}));
  EXPECT_EQ(subject.floats(sample("gather4_l", 3, "2D", 8), {0.5, 0.5, 1.0}), (Floats{1, 1, 1, 1}));

  // The reference is 1, and the texels are 1 and 2, or 0 and 1.
  constexpr Floats kExpected[] = {{0, 0, 0}, {0, 0, 1}, {0, 1, 0}, {0, 1, 1},
                                  {1, 0, 0}, {1, 0, 1}, {1, 1, 0}, {1, 1, 1}};
  subject.sampler.magFilter = Filter::Linear;
  for (unsigned i = 0; i < std::size(kExpected); ++i) {
    const auto [at0, at1, at2, unused] = kExpected[i];
    subject.sampler.comparison = Comparison(i);
    EXPECT_EQ(subject.floats(sample("gather4_c_lz", 3, "2D", 1), {1.0, 0.5, 0.5}), (Floats{at1, at2, at2, at1}));
    EXPECT_EQ(subject.floats(sample("sample_c_lz", 3, "2D"), {1.0, 0.1875, 0.5})[0], 0.75 * at0 + 0.25 * at1);
  }
  TestImage depth = makeUniform(Format::R16Unorm, {Word(1.0).bits});
  depth.sampler.comparison = Comparison::Equal;
  EXPECT_EQ(depth.floats(sample("sample_c_lz", 3, "2D"), {7.0, 0.5, 0.5})[0], 1);
}

TEST_P(Texture, CubesAreFilteredAcrossTheirEdges) {
  // Each face's neighbours to the left, right, top and bottom, and the texel there that touches our second one.
  constexpr Floats kAcross[6][4] = {
      {{3, 1, 4}, {0, 1, 5}, {3, 2, 2}, {3, 1, 3}}, {{3, 1, 5}, {0, 1, 4}, {0, 1, 2}, {0, 2, 3}},
      {{1, 0, 1}, {2, 0, 0}, {2, 0, 5}, {1, 0, 4}}, {{2, 3, 1}, {1, 3, 0}, {1, 3, 4}, {2, 3, 5}},
      {{3, 1, 1}, {0, 1, 0}, {1, 3, 2}, {1, 0, 3}}, {{3, 1, 0}, {0, 1, 1}, {2, 0, 2}, {2, 3, 3}}};
  constexpr float kEdges[4][4] = {{1, 1.375, 0, 1}, {2, 1.375, 3, 1}, {1.375, 1, 1, 0}, {1.375, 2, 1, 3}};
  TestImage subject = make(ImageType::Cube, {4, 4, 1}, 1, 12);
  const std::string cube = sample("sample_lz", 3, "CUBE");
  EXPECT_EQ(subject.floats(cube, {2.0, 1.3, 11.0}), (Floats{3, 1, 9, 0}));
  subject.sampler.magFilter = Filter::Linear;
  for (unsigned face = 0; face < 6; ++face) {
    for (unsigned edge = 0; edge < 4; ++edge) {
      const auto [s, t, x, y] = kEdges[edge];
      const Floats other = kAcross[face][edge];
      EXPECT_EQ(subject.floats(cube, {s, t, double(face)}),
                (Floats{(x + other[0]) / 2, (y + other[1]) / 2, (face + other[2]) / 2, 0}))
          << "face " << face << ", edge " << edge;
    }
  }
  // Faces 4, 1 and 2 meet here.
  EXPECT_FLOAT_EQ(subject.floats(cube, {1.0, 1.0, 4.0})[2], 7.0F / 3);
}

TEST_P(Texture, MisuseIsAFault) {
  TestImage subject = make(ImageType::D2, {4, 4, 1});
  expectFault(subject, load("load", "v[1:3]", "3D"), "a 2D image is used as 3D");
  expectFault(subject, "image_atomic_add v12, v[1:2], s[16:23] dmask:1 dim:2D", "Rgba32Float texels");
  expectFault(subject, "s_mov_b32 s19, 0\n" + load("load", "v[1:2]", "2D"), "describe no linear image");
  expectFault(subject, "s_mov_b32 s27, -1\n" + sample("sample_lz", 2, "2D"), "describe no sampler");
  expectFault(subject, sample("sample_lz", 2, "2D\n") + load("load", "v[1:2]", "2D"), "a wait for vmcnt is missing");
  EXPECT_NO_THROW(subject.run(sample("sample_lz", 2, "2D\n") + sample("sample_lz", 2, "2D"), {}));
}

INSTANTIATE_TEST_SUITE_P(Chips, Texture, testing::Values(kRdna2Wave64, kRdna3Wave32),
                         [](const auto& test) { return std::string(test.param.gpu); });

TEST(Rdna4Texture, ADescriptorCanNameMoreLevelsThanAnyImageHas) {
  TestImage subject(kRdna4Wave32, ImageType::D2, {Format::Rgba32Float, {2, 2, 1}}, 1, places);
  const std::string fetch = load("load", "[v1, v2]", "2D");
  EXPECT_EQ(subject.floats(fetch, {1, 1}), (Floats{1, 1, 0, 0}));
  EXPECT_THAT([&] { subject.run("s_or_b32 s17, s17, 0x1f000\n s_or_b32 s19, s19, 0xf8000\n" + fetch, {}); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("no image of 32 levels")));
}

TEST(GcnTexture, TheDescriptorGivesTheDimension) {
  const std::string fetch = "image_load_mip v[12:15], v[1:4], s[16:23] dmask:15 unorm";
  TestImage array(kGcn2, ImageType::D2Array, {Format::Rgba32Float, {8, 8, 1}, 3}, 3, places);
  EXPECT_EQ(array.floats(fetch + " da", {3, 1, 2, 1}), (Floats{3, 1, 2, 1}));
  EXPECT_EQ(array.floats(fetch, {1, 1, 2, 1}), (Floats{1, 1, 0, 2}));
  EXPECT_THROW(array.run("buffer_load_dword v4, off, s[4:7], 0\n" + fetch + " da", {}), std::runtime_error);

  // On gfx9 a line is a 2D image, so its level comes third.
  for (const Configuration& configuration : {kGcn3, kGcn5}) {
    TestImage line(configuration, ImageType::D1, {Format::Rgba32Float, {8, 1, 1}, 3}, 1, places);
    EXPECT_EQ(line.floats(fetch, {1, 0, 2})[3], configuration.chip().has(Erratum::OneDimensionalImages) ? 2 : 0);
  }
}

TEST(GcnTexture, IntegerGathersAndCubeLayersGoWrongBeforeGfx9) {
  const auto column = [](uint32_t x, auto...) { return Texel{x}; };
  const std::string gather = "image_gather4_lz v[12:15], v[1:2], s[16:23], s[24:27] dmask:1";
  const std::string cube = "image_sample_lz v[12:15], v[1:3], s[16:23], s[24:27] dmask:15 da";
  for (const auto& [configuration, first, face] : {std::tuple(kGcn3, 2U, 0), std::tuple(kGcn5, 1U, 3)}) {
    TestImage integers(configuration, ImageType::D2, {Format::R32Uint, {4, 4, 1}}, 1, column);
    EXPECT_EQ(integers.run(gather, {0.5, 0.5})[0], first);
    TestImage faces(configuration, ImageType::Cube, {Format::Rgba32Float, {2, 2, 1}}, 12, places);
    EXPECT_EQ(faces.floats(cube, {1.5, 1.5, -5.0})[2], face);
  }
}

}  // namespace
}  // namespace wavecc::emulator
