// The compiler's statistics as rows of a table.
#pragma once

#include <optional>

#include "formats/table.h"
#include "runner/executable.h"

namespace wavecc::cli {

constexpr size_t kTimeColumn = 2;  // In a row that is timed.

// Only a batch gives the time.
std::vector<std::string> statisticColumns(bool timed);
formats::Row statisticRow(const std::string& pipeline, const runner::Executable& executable,
                          std::optional<uint64_t> microseconds = std::nullopt);

}  // namespace wavecc::cli
