// The chips that end-to-end tests run on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "target/chip.h"

namespace wavecc::harness {

// One chip of each generation, or those that WAVECC_TEST_CHIPS lists with commas.
inline std::vector<std::string> chipNames() {
  constexpr const char* kGenerations = "gfx1030,gfx1100,gfx600,gfx700,gfx803,gfx900,gfx1010,gfx1151,gfx1201";
  const char* chosen = std::getenv("WAVECC_TEST_CHIPS");
  std::vector<std::string> names;
  for (std::string_view rest = chosen ? chosen : kGenerations; !rest.empty();) {
    names.emplace_back(rest.substr(0, rest.find(',')));
    rest.remove_prefix(std::min(rest.size(), names.back().size() + 1));
  }
  return names;
}

// WAVECC_TEST_BACKEND=llvm tries the other back end on the shader tests and the random programs.
inline bool testsLlvm() {
  const char* chosen = std::getenv("WAVECC_TEST_BACKEND");
  return chosen && std::string_view(chosen) == "llvm";
}

struct Mode {
  std::string chip;
  uint32_t waveSize;
};

// Each of those chips at each wave size that it has.
inline std::vector<Mode> modes() {
  std::vector<Mode> all;
  for (const std::string& name : chipNames()) {
    all.push_back({name, 64});
    const target::Chip* chip = target::findChip(name);
    if (chip && chip->has(target::Feature::Wave32)) all.push_back({name, 32});
  }
  return all;
}

// For a heavy test that spreads its cases over those chips. It takes wave64 if its chip has no wave32.
inline Mode modeInTurn(size_t turn, uint32_t waveSize) {
  const std::vector<std::string> names = chipNames();
  const std::string& name = names[turn % names.size()];
  return {name, target::findChip(name)->has(target::Feature::Wave32) ? waveSize : 64};
}

}  // namespace wavecc::harness
