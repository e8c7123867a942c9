// Keys and entries, mostly through an embedder's own cache.
#include <xxhash.h>

#include <cstring>

#include "embedder.h"
#include "frontend/process.h"

namespace wavecc {
namespace {

class Entry : public testing::Test, protected Embedder {
 protected:
  Entry() { keepEntries(); }
};

TEST_F(Entry, AHitGivesAllThatACompileDoesEvenIfTheFirstCallerWasDeaf) {
  useShaderThatWarns();
  const std::string expected = compileWithoutCaches();
  for (const char* part : {"spill", "scratch memory at", "shader.comp:", "own stage", "Spilled VGPRs", "s_endpgm"})
    EXPECT_NE(expected.find(part), std::string::npos) << part;

  Embedder deaf;
  deaf.useShaderThatWarns();
  deaf.keepEntries();
  deaf.callbacks.diagnostic = nullptr;
  deaf.callbacks.executable = nullptr;
  EXPECT_EQ(deaf.compile(), "success\n");

  EXPECT_FALSE(isCached());
  EXPECT_EQ(compile(), expected);
  EXPECT_EQ(entries, deaf.entries);
  entries = deaf.entries;
  EXPECT_TRUE(isCached());
  EXPECT_EQ(compile(), expected);
  EXPECT_EQ(stores, 1);
}

TEST_F(Entry, EveryPartOfThePipelineIsInTheKey) {
  void (*const changes[])(Embedder&) = {
      [](Embedder&) {},
      [](Embedder& e) { e.useNumber(1); },
      [](Embedder& e) { --e.moduleRecord.bytes; },
      [](Embedder& e) { e.moduleRecord.bytes = 8; },
      [](Embedder& e) { e.moduleRecord.bytes = 8, e.moduleRecord.format = WAVECC_FORMAT_SPIRV; },
      [](Embedder& e) { e.stage.flags = WAVECC_STAGE_NO_OPTIMISATION; },
      [](Embedder& e) { e.stage.flags = WAVECC_STAGE_ROBUST_BUFFERS; },
      [](Embedder& e) { e.stage.entry_point = "one"; },
      [](Embedder& e) { e.stage.entry_point = "two"; },
      [](Embedder& e) { e.stage.specialisation_count = 1; },
      [](Embedder& e) { e.stage.specialisation_count = 1, e.constant.id = 2; },
      [](Embedder& e) { e.stage.specialisation_count = 1, e.constant.bits |= uint64_t{1} << 63; },
      [](Embedder& e) { e.stage.wave_size = 32; },
      [](Embedder& e) { e.stage.sgpr_limit = 40; },
      [](Embedder& e) { e.stage.vgpr_limit = 40; },
      [](Embedder& e) { e.pipeline.chip = "gfx1033"; },
      [](Embedder& e) { e.pipeline.outputs = WAVECC_OUTPUT_IR; },
      [](Embedder& e) { e.pipeline.address_window = uint64_t{1} << 32; },
      [](Embedder& e) { e.pipeline.layout = nullptr; },
      [](Embedder& e) { e.layout.binding_count = 0; },
      [](Embedder& e) { e.layout.binding_count = 1; },
      [](Embedder& e) { e.spare.set = 1; },
      [](Embedder& e) { e.spare.binding = 2; },
      [](Embedder& e) { e.spare.type = WAVECC_DESCRIPTOR_UNIFORM_BUFFER; },
      [](Embedder& e) { e.spare.count = 2; },
      [](Embedder& e) { e.spare.offset = 32; },
      [](Embedder& e) { e.spare.stride = 32; },
  };
  for (size_t row = 0; row < std::size(changes); ++row) {
    Embedder other;
    changes[row](other);
    other.callbacks.lookup = [](void* user, wavecc_cache_entry* entry) {
      static_cast<Embedder*>(user)->entries[keyOf(*entry)];
    };
    EXPECT_FALSE(other.isCached());
    entries.merge(other.entries);
    ASSERT_EQ(entries.size(), row + 1) << "row " << row;
  }
}

TEST_F(Entry, AddressesStructSizesAndTheSpellingOfTheChipAreNotInTheKey) {
  compile();
  Embedder other;
  other.keepEntries();
  other.entries = entries;
  other.pipeline.chip = "Navi 21";
  other.stage.size = offsetof(wavecc_stage, specialisation_count);
  other.stage.wave_size = 32;
  EXPECT_TRUE(other.isCached());
}

TEST_F(Entry, AnyFlippedByteOrLostEndIsAMiss) {
  pipeline.outputs = WAVECC_OUTPUT_SOURCE_MAP | WAVECC_OUTPUT_IR;
  compile();
  std::string& entry = entries.begin()->second;
  const std::string whole = entry;
  for (size_t place = 0; place < whole.size(); ++place) {
    entry = whole;
    entry[place] ^= char(1 << place % 8);
    ASSERT_FALSE(isCached()) << place;
    entry = whole.substr(0, place);
    ASSERT_FALSE(isCached()) << place;
  }
  entry = whole + '\0';
  EXPECT_FALSE(isCached());
  EXPECT_EQ(compile(), compileWithoutCaches());
  EXPECT_EQ(entry, whole);
}

TEST_F(Entry, OneThatWasCutAndGivenANewChecksumIsAMiss) {
  compile();
  std::string& entry = entries.begin()->second;
  const std::string whole = entry;
  constexpr size_t kChecksum = sizeof(XXH128_hash_t);
  for (size_t size = kChecksum; size <= whole.size(); ++size) {
    entry = whole.substr(0, size);
    const XXH128_hash_t checksum = XXH3_128bits(entry.data() + kChecksum, size - kChecksum);
    std::memcpy(entry.data(), &checksum, kChecksum);
    ASSERT_EQ(isCached(), size == whole.size()) << size;
  }
}

TEST_F(Entry, OneThatWasMadeUpWithoutCodeOrWithNullPointersIsAMiss) {
  compile();
  std::string& entry = entries.begin()->second;
  const std::string whole = entry;
  constexpr size_t kChecksum = sizeof(XXH128_hash_t), kResult = kChecksum + WAVECC_KEY_BYTES, kResultBytes = 40;
  for (const size_t kept : {kResult, kResult + kResultBytes}) {
    entry = whole.substr(0, kept) + std::string(whole.size(), '\0');
    const XXH128_hash_t checksum = XXH3_128bits(entry.data() + kChecksum, entry.size() - kChecksum);
    std::memcpy(entry.data(), &checksum, kChecksum);
    EXPECT_FALSE(isCached()) << kept;
  }
}

TEST_F(Entry, ThatOfAnotherPipelineIsAMiss) {
  compile();
  const std::string first = entries.begin()->second;
  useNumber(1);
  compile();
  for (auto& [key, entry] : entries) entry = first;
  EXPECT_FALSE(isCached());
}

TEST_F(Entry, NoneIsKeptOfAFailureAndTheEmbedderMayRefuseOne) {
  binding.set = 1;
  compile();
  EXPECT_EQ(status, WAVECC_INVALID_INPUT);
  EXPECT_EQ(stores, 0);
  binding.set = 0;
  callbacks.store = [](void*, const wavecc_cache_entry*) -> wavecc_status { return WAVECC_CANCELLED; };
  EXPECT_EQ(compile(), "cancelled\n");
}

TEST_F(Entry, ValidationAndTracesUseNoCache) {
  compile();
  pipeline.flags = WAVECC_PIPELINE_VALIDATE;
  compile();
  EXPECT_FALSE(isCached());
  pipeline.flags = 0;
  callbacks.trace = [](void* user, const wavecc_trace* step) { static_cast<Embedder*>(user)->heard += step->pass; };
  EXPECT_NE(compile().find("backend"), std::string::npos);
  EXPECT_EQ(stores, 1);
}

TEST(BuildId, IsTheHashOfTheLinkersNote) {
  const std::string notes = frontend::runProgram({WAVECC_READELF, {"--notes", WAVECC_LIBRARY}}).output;
  const std::string_view label = "Build ID: ";
  ASSERT_NE(notes.find(label), std::string::npos) << notes;
  std::string note;
  for (size_t at = notes.find(label) + label.size(); notes.at(at) != '\n'; at += 2)
    note += char(std::stoi(notes.substr(at, 2), nullptr, 16));
  const XXH128_hash_t expected = XXH3_128bits(note.data(), note.size());
  EXPECT_EQ(std::memcmp(wavecc_build_id(), &expected, WAVECC_KEY_BYTES), 0);
}

}  // namespace
}  // namespace wavecc
