#include "shaders/support/shader.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>

#include "shaders/support/frame.h"

namespace wavecc::shaders {
namespace {

constexpr uint8_t kUnwrittenByte = 0xa5;
constexpr uint64_t kUnwritten = 0x0101010101010101UL * kUnwrittenByte;
constexpr size_t kMostComplaints = 12;

// Each chip and wave size as it is, and then either without optimisation or short of registers.
std::vector<harness::Configuration> configurations(bool plainOnly) {
  std::vector<harness::Configuration> all = harness::configurations();
  if (plainOnly || all[0].isPeer()) return all;
  for (size_t i = 0, count = all.size(); i < count; ++i) {
    const bool fewestRegisters = i >= count / 2;
    all.push_back({all[i].chip, all[i].waveSize, fewestRegisters, fewestRegisters, all[i].usesLlvm});
  }
  return all;
}

// Leaves the module where `wavecc compile` can be tried on it.
std::string saveModule(const harness::Job& job) {
  std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
  std::ranges::replace(name, '/', '-');
  std::string path = testing::TempDir() + "wavecc-" + name + ".spv";
  const Bytes bytes = bytesOf(job.module);
  std::ofstream(path, std::ios::binary) << std::string(bytes.begin(), bytes.end());
  return path;
}

}  // namespace

const std::array<uint32_t, 4096> inputs = [] {
  std::array<uint32_t, 4096> words{};
  for (size_t i = 0; i < words.size(); ++i) words[i] = uint32_t(scramble(i));
  return words;
}();

Shader& Shader::workgroup(uint32_t x, uint32_t y, uint32_t z) {
  workgroup_ = {x, y, z};
  return *this;
}

Shader& Shader::groups(uint32_t x, uint32_t y, uint32_t z) {
  job_.groups = {x, y, z};
  return *this;
}

Shader& Shader::workgroupQualifiers(std::string glsl) {
  workgroupQualifiers_ = std::move(glsl);
  return *this;
}

Shader& Shader::version(uint32_t minorVersion) {
  minorVersion_ = minorVersion;
  return *this;
}

Shader& Shader::push(Bytes bytes) {
  job_.push = std::move(bytes);
  return *this;
}

Shader& Shader::constant(uint32_t id, uint64_t bits) {
  job_.constants[id] = bits;
  return *this;
}

Shader& Shader::buffer(Slot slot, Bytes before) {
  job_.buffers[slot] = std::move(before);
  return *this;
}

Shader& Shader::buffer(Slot slot, Bytes before, Bytes after) {
  after_[slot] = std::move(after);
  return buffer(slot, std::move(before));
}

Shader& Shader::image(Slot slot, const harness::Image& image) {
  job_.images.insert_or_assign(slot, image);
  return *this;
}

Shader& Shader::texelFormat(Slot slot, target::Format format) {
  job_.texelFormats[slot] = format;
  return *this;
}

Shader& Shader::sampler(Slot slot, const target::SamplerDescription& sampler) {
  job_.samplers[slot] = sampler;
  return *this;
}

Shader& Shader::address(uint32_t pushOffset, Slot slot) {
  job_.addresses[pushOffset] = slot;
  return *this;
}

Shader& Shader::nameResults(Namer namer) {
  namer_ = std::move(namer);
  return *this;
}

Shader& Shader::needs(bool (*test)(const target::Chip&), std::string refusal) {
  suits_ = test;
  refusal_ = std::move(refusal);
  return *this;
}

Shader& Shader::plainOnly() {
  plainOnly_ = true;
  return *this;
}

harness::Job Shader::job(uint32_t results) const {
  const Frame frame{workgroup_, results, workgroupQualifiers_};
  harness::Job job = job_;
  job.module = glsl_.empty() ? frame.assemble(assembly_) : frame.compile(glsl_, minorVersion_);
  job.buffers[kInputSlot] = bytesOf(inputs);
  job.buffers[kResultSlot].assign(invocations() * results * sizeof(uint64_t), kUnwrittenByte);
  return job;
}

std::map<std::string, uint64_t> Shader::expect(const Host& host) {
  const std::vector<harness::Configuration> all = configurations(plainOnly_);
  std::map<uint32_t, std::vector<Lane>> lanesByWaveSize;
  size_t mostResults = 0;
  for (const harness::Configuration& configuration : all) {
    std::vector<Lane>& lanes = lanesByWaveSize[configuration.waveSize];
    for (auto id = uint32_t(lanes.size()); id < invocations(); ++id) {
      host(lanes.emplace_back(Lane{id, id % workgroupSize(), id / workgroupSize(), configuration.waveSize}));
      mostResults = std::max(mostResults, lanes.back().results.size());
    }
  }
  EXPECT_TRUE(mostResults > 0 || !after_.empty()) << "the test expects nothing";

  // The spare place shows a result too many.
  const harness::Job prepared = job(mostResults + 1);
  std::map<std::string, uint64_t> statistics;
  for (const harness::Configuration& configuration : all) {
    const harness::Run run = harness::run(prepared, configuration);
    if (suits_ && !configuration.isPeer() && !suits_(*target::findChip(configuration.chip))) {
      EXPECT_NE(run.failure.find(refusal_), std::string::npos) << configuration.name() << ": " << run.failure;
      continue;
    }
    std::string faults = run.failure;
    if (faults.empty()) {
      faults = wrongResults(lanesByWaveSize[configuration.waveSize], run.buffers.at(kResultSlot)) + wrongBuffers(run);
    }
    if (!faults.empty()) {
      ADD_FAILURE() << saveModule(prepared) << " " << configuration.name() << "\n" << faults;
      break;
    }
    if (statistics.empty()) statistics = run.statistics;
  }
  return statistics;
}

std::string Shader::wrongResults(const std::vector<Lane>& lanes, const Bytes& results) const {
  const size_t room = results.size() / sizeof(uint64_t) / lanes.size();
  const Expected nothing = Expected::exactly(kUnwritten);
  std::set<uint32_t> reported;
  std::string complaints;
  for (const Lane& lane : lanes) {
    for (uint32_t i = 0; i <= lane.results.size() && reported.size() < kMostComplaints; ++i) {
      uint64_t found = 0;
      std::memcpy(&found, &results[(lane.id * room + i) * sizeof found], sizeof found);
      const bool isExtra = i == lane.results.size();
      const Expected& expected = isExtra ? nothing : lane.results[i];
      if (expected.accepts(found) || !reported.insert(i).second) continue;
      complaints += fmt::format("invocation {}: {} {}\n", lane.id,
                                namer_ && !isExtra ? namer_(lane.id, i) : fmt::format("result {}", i),
                                isExtra               ? "is one too many"
                                : found == kUnwritten ? "is missing"
                                                      : expected.complaint(found));
    }
  }
  return complaints;
}

std::string Shader::wrongBuffers(const harness::Run& run) const {
  std::string complaints;
  for (const auto& [slot, expected] : after_) {
    const auto [found, wanted] = std::ranges::mismatch(run.buffers.at(slot), expected);
    if (wanted == expected.end()) continue;
    complaints += fmt::format("byte {} of buffer {}:{}[{}] is {:#x}, not {:#x}\n", wanted - expected.begin(), slot[0],
                              slot[1], slot[2], *found, *wanted);
  }
  return complaints;
}

}  // namespace wavecc::shaders
