// What has changed between two sets of statistics.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/diff/measures.h"
#include "formats/table.h"

namespace wavecc::cli {

struct StatisticsFile {
  std::string path;
  formats::Table table;
};

// The columns that together tell one shader from another.
const std::vector<std::string>& nameColumns();

struct Comparison {
  // Over the shaders that have the figure on both sides.
  struct Total {
    const Measure* measure;
    size_t shaders = 0;
    uint64_t before = 0;
    uint64_t after = 0;
    uint64_t helped = 0;
    uint64_t hurt = 0;
  };

  struct Regression {
    std::string shader;
    const Measure* measure;
    uint64_t before;
    uint64_t after;
    bool isOverLimit;
  };

  size_t compared = 0;
  size_t changed = 0;
  size_t overLimit = 0;
  std::vector<Total> totals;            // One for each measure.
  std::vector<Regression> regressions;  // Of watched measures: those over their limit first, and then the worst.
  std::vector<std::string> added;
  std::vector<std::string> removed;
};

// Either side may come in parts. Throws a Failure if a side has a shader twice. The result points into `measures`.
Comparison compare(const std::vector<StatisticsFile>& before, const std::vector<StatisticsFile>& after,
                   const std::vector<Measure>& measures);

}  // namespace wavecc::cli
