// Runs the fuzz targets without libFuzzer, on the inputs that seeds.py has made.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "fuzz/spirv_input.h"
#include "fuzz/targets.h"

namespace wavecc::fuzz {
namespace {

std::map<std::string, std::string> inputsOf(std::string_view target) {
  std::map<std::string, std::string> inputs;
  for (const auto& file : std::filesystem::directory_iterator(std::filesystem::path(SEED_FOLDER) / target))
    inputs[file.path().filename()] = (std::ostringstream() << std::ifstream(file.path()).rdbuf()).str();
  return inputs;
}

Bytes bytesOf(const std::string& text) { return std::as_bytes(std::span(text)); }

TEST(Replay, SeedsGoAllTheWayUnlessTheirNamesSayOtherwise) {
  for (const Target& target : targets()) {
    const auto inputs = inputsOf(target.name);
    EXPECT_FALSE(inputs.empty()) << target.name;
    for (const auto& [name, input] : inputs) {
      SCOPED_TRACE(std::string(target.name) + '/' + name);
      Refusal refusal;
      EXPECT_NO_THROW(refusal = target.run(bytesOf(input)));
      EXPECT_EQ(!refusal.empty(), name.starts_with("refused")) << refusal;
    }
  }
}

TEST(Replay, SeedsWithADamagedByteCauseNoFault) {
  constexpr size_t kPlaces = 8;
  for (const Target& target : targets()) {
    for (const auto& [name, input] : inputsOf(target.name)) {
      for (size_t place = 0; place < kPlaces; ++place) {
        std::string damaged = input;
        damaged[place * input.size() / kPlaces] ^= char(1 << place);
        EXPECT_NO_THROW(target.run(bytesOf(damaged))) << target.name << '/' << name << ' ' << place;
      }
    }
  }
}

TEST(Replay, ManyMutantsOfSpirvReachCodeGenerationAndNoneCausesAFault) {
  constexpr uint32_t kRounds = 10;
  size_t compiled = 0, refused = 0;
  for (const auto& [name, input] : inputsOf("spirv")) {
    for (uint32_t round = 0; round < kRounds; ++round) {
      const Words mutant = mutateSpirv(bytesOf(input), uint32_t(compiled + refused));
      Refusal refusal;
      EXPECT_NO_THROW(refusal = findTarget("spirv")->run(std::as_bytes(std::span(mutant)))) << name << ' ' << round;
      ++(refusal.empty() ? compiled : refused);
    }
  }
  EXPECT_GT(5 * compiled, refused);
  EXPECT_GT(5 * refused, compiled);
}

}  // namespace
}  // namespace wavecc::fuzz
