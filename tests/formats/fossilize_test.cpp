// Fossilize's own tools wrote the files in archives/, from the shaders beside them and with small numbers for hashes.
// stored.foz and deflated.foz have the same entries; robust.foz is from a device with robust buffer access.
#include <gmock/gmock.h>
#include <vulkan/vulkan_core.h>

#include <array>

#include "formats/fossilize/pipeline.h"
#include "frontend/input.h"
#include "support/diagnostic.h"

namespace wavecc::formats::fossilize {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Rows = std::vector<std::vector<uint64_t>>;

constexpr uint32_t kSharedFlags = WAVECC_GRAPHICS_WHOLE_PIPELINE | WAVECC_GRAPHICS_MULTIVIEW |
                                  WAVECC_GRAPHICS_LAST_VERTEX_PROVOKES | WAVECC_GRAPHICS_SAMPLE_SHADING;

std::string bytesOf(const std::string& name) { return frontend::readInput("archives/" + name).bytes; }

// A row for each record, with these of its fields.
template <typename Record, typename... Fields>
Rows rowsOf(const std::vector<Record>& records, Fields... fields) {
  Rows rows;
  rows.reserve(records.size());
  for (const Record& record : records) rows.push_back({record.*fields...});
  return rows;
}

Rows bindingsOf(const runner::Request& request) {
  using It = wavecc_binding;
  return rowsOf(request.layout.value(), &It::set, &It::binding, &It::type, &It::count, &It::offset);
}

class Recording : public testing::TestWithParam<std::string> {
 protected:
  Recording() { archive.addFile("archives/" + GetParam() + ".foz"); }

  const runner::Request& read(Kind kind, uint64_t hash) {
    return pipelines.emplace_back(archive, Entry{.hash = hash, .kind = kind}, hasRobustDevice(archive)).request();
  }
  const runner::Request& compute(uint64_t hash) { return read(Kind::ComputePipeline, hash); }
  const runner::Request& graphics(uint64_t hash) { return read(Kind::GraphicsPipeline, hash); }

  Archive archive;
  std::deque<RecordedPipeline> pipelines;
};

INSTANTIATE_TEST_SUITE_P(, Recording, testing::Values("stored", "deflated"), [](const auto& it) { return it.param; });

TEST_P(Recording, GivesAComputeStageItsConstantsWaveSizeAndLayout) {
  const runner::Request& request = compute(1);
  EXPECT_EQ(request.module.size(), 1336U);
  EXPECT_EQ(request.requiredWaveSize, 32U);
  EXPECT_EQ(request.stageFlags, 0U);
  EXPECT_EQ(rowsOf(request.specialisations, &runner::Specialisation::id, &runner::Specialisation::bits),
            (Rows{{0, 96}, {7, 0x3fc00000}, {9, 1}}));
  EXPECT_EQ(bindingsOf(request), (Rows{{0, 0, WAVECC_DESCRIPTOR_SAMPLED_IMAGE, 2, 0},
                                       {0, 1, WAVECC_DESCRIPTOR_INLINE_UNIFORM_BLOCK, 5, 64},
                                       {0, 2, WAVECC_DESCRIPTOR_DYNAMIC_STORAGE_BUFFER, 1, 0},
                                       {0, 3, WAVECC_DESCRIPTOR_STORAGE_BUFFER, 1, 96},
                                       {1, 0, WAVECC_DESCRIPTOR_DYNAMIC_UNIFORM_BUFFER, 1, 16}}));
  EXPECT_EQ(compute(2).stageFlags, uint32_t{WAVECC_STAGE_NO_OPTIMISATION | WAVECC_STAGE_ROBUST_BUFFERS});
}

TEST_P(Recording, HasConvertingSamplersAndMutableDescriptors) {
  const runner::Request& video = compute(3);
  EXPECT_EQ(rowsOf(*video.layout, &wavecc_binding::offset), (Rows{{0}, {112}, {208}}));
  const wavecc_ycbcr_conversion* conversion = video.layout->at(0).conversion;
  ASSERT_TRUE(conversion);
  EXPECT_EQ(conversion->format, VK_FORMAT_G8_B8R8_2PLANE_420_UNORM);
  EXPECT_EQ(conversion->flags, uint32_t{WAVECC_YCBCR_NARROW_RANGE | WAVECC_YCBCR_COSITED_X});
  EXPECT_THAT(conversion->components, testing::ElementsAre(5, 0, 3, 2));
  EXPECT_FALSE(video.layout->at(1).conversion);
  EXPECT_EQ(bindingsOf(compute(4)), (Rows{{0, 1, WAVECC_DESCRIPTOR_MUTABLE, 1'000'000, 16}}));
}

// By each kind of render pass, by dynamic rendering, and by libraries.
TEST_P(Recording, GivesOnePipelineTheSameStateHoweverItWasMade) {
  for (const uint64_t hash : {0x11, 0x12, 0x13, 0x26}) {
    SCOPED_TRACE(hash);
    const runner::Request& request = graphics(hash);
    const runner::GraphicsState& state = request.graphics.value();
    EXPECT_EQ(request.stageFlags, uint32_t{WAVECC_STAGE_VERTEX});
    EXPECT_EQ(request.otherStages.at(0).specialisations.at(0).bits, 0x3e800000U);
    EXPECT_EQ(bindingsOf(request), bindingsOf(compute(1)));
    EXPECT_EQ(state.flags, kSharedFlags | WAVECC_GRAPHICS_ALPHA_TO_COVERAGE);
    EXPECT_EQ(state.topology, VK_PRIMITIVE_TOPOLOGY_LINE_STRIP);
    EXPECT_EQ(state.samples, 4U);
    using In = wavecc_vertex_attribute;
    EXPECT_EQ(rowsOf(state.attributes, &In::location, &In::binding, &In::format, &In::offset, &In::flags, &In::divisor),
              (Rows{{0, 0, VK_FORMAT_R16G16B16A16_SNORM, 8, 0, 0},
                    {1, 2, VK_FORMAT_B8G8R8A8_UNORM, 4, WAVECC_ATTRIBUTE_PER_INSTANCE, 3}}));
    using Out = wavecc_colour_target;
    EXPECT_EQ(rowsOf(state.targets, &Out::location, &Out::format, &Out::write_mask, &Out::flags),
              (Rows{{0, VK_FORMAT_R16G16B16A16_SFLOAT, 15, WAVECC_TARGET_BLEND | WAVECC_TARGET_BLEND_READS_ALPHA},
                    {2, VK_FORMAT_R32G32_SFLOAT, 3, 0}}));
  }
}

TEST_P(Recording, FollowsDynamicStatePatchesDiscardAndLocations) {
  EXPECT_EQ(graphics(0x14).graphics->flags,
            kSharedFlags | WAVECC_GRAPHICS_VERTEX_PROLOG | WAVECC_GRAPHICS_FRAGMENT_EPILOG);
  const runner::Request& patches = graphics(0x15);
  EXPECT_EQ(patches.otherStages.size(), 3U);
  EXPECT_EQ(patches.graphics->patchControlPoints, 5U);
  EXPECT_TRUE(patches.graphics->flags & WAVECC_GRAPHICS_LOWER_LEFT_DOMAIN);
  EXPECT_TRUE(graphics(0x16).otherStages.empty());
  EXPECT_EQ(rowsOf(graphics(0x17).graphics->targets, &wavecc_colour_target::location), (Rows{{2}, {0}}));
  EXPECT_FALSE(graphics(0x22).graphics->flags & WAVECC_GRAPHICS_WHOLE_PIPELINE);
}

TEST(Archive, MakesBuffersRobustAsTheDeviceDidUnlessAPipelineSaysOtherwise) {
  Archive archive;
  archive.addBytes(bytesOf("robust.foz"));
  ASSERT_TRUE(hasRobustDevice(archive));
  const std::vector<Entry> pipelines = pipelinesOf(archive);
  EXPECT_TRUE(RecordedPipeline(archive, pipelines.at(0), true).request().stageFlags & WAVECC_STAGE_ROBUST_BUFFERS);
  EXPECT_FALSE(RecordedPipeline(archive, pipelines.at(1), true).request().stageFlags & WAVECC_STAGE_ROBUST_BUFFERS);
}

TEST(Archive, KeepsItsWholeEntriesWhereverItIsCut) {
  constexpr std::array<size_t, 9> kEnds = {16, 208, 843, 1069, 1246, 1433, 1753, 2000, SIZE_MAX};
  const std::string whole = bytesOf("robust.foz");
  for (size_t size = kEnds[0], entries = 0; size <= whole.size(); ++size) {
    entries += size == kEnds[entries + 1];
    Archive archive;
    ASSERT_EQ(archive.addBytes(whole.substr(0, size)), size - kEnds[entries]);
    ASSERT_EQ(pipelinesOf(archive).size(), entries > 5 ? entries - 5 : 0);
  }
  EXPECT_EQ(Archive().addBytes(whole + std::string(4096, '\0')), 4096U);
}

TEST(Archive, SaysWhatIsDamaged) {
  const auto readWith = [](size_t offset, char byte) {
    return [=] {
      std::string bytes = bytesOf("robust.foz");
      bytes[offset] = byte;
      Archive archive;
      archive.addBytes(bytes);
      const RecordedPipeline pipeline(archive, pipelinesOf(archive).at(0), false);
    };
  };
  EXPECT_THAT(readWith(1, 'x'), ThrowsMessage<Error>(HasSubstr("not a Fossilize archive")));
  EXPECT_THAT(readWith(15, 7), ThrowsMessage<Error>(HasSubstr("version 7")));
  EXPECT_THAT(readWith(220, 'x'), ThrowsMessage<Error>(HasSubstr("no entry starts at byte 208")));
  EXPECT_THAT(readWith(247, '2'), ThrowsMessage<Error>(HasSubstr("shader module is not in the archive")));
  EXPECT_THAT(readWith(400, 'x'), ThrowsMessage<Error>(HasSubstr("0000000000000001 is damaged: its checksum")));
}

}  // namespace
}  // namespace wavecc::formats::fossilize
