// The statistics that a comparison looks at, and the limits that --fail-above sets on them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace wavecc::cli {

struct Measure {
  enum class Better : uint8_t { Less, More, Neither };

  bool isWorse(uint64_t before, uint64_t after) const;
  bool isOverLimit(uint64_t before, uint64_t after) const;

  std::string name;
  Better better = Better::Less;
  bool isWatched = false;       // Its regressions are listed.
  bool isNamed = false;         // It has a limit of its own.
  std::optional<double> limit;  // In per cent.
};

// Each setting is "1%" for the usual measures, or "VGPRs=0%" for one. Throws a UsageError.
std::vector<Measure> measuresWith(const std::vector<std::string>& settings);

}  // namespace wavecc::cli
