#include "cli/statistics.h"

namespace wavecc::cli {

std::vector<std::string> statisticColumns(bool timed) {
  std::vector<std::string> columns = {"Pipeline", "Executable"};
  if (timed) columns.emplace_back("Microseconds");
  for (uint32_t index = 0; const char* name = wavecc_statistic_name(index); ++index) columns.emplace_back(name);
  return columns;
}

formats::Row statisticRow(const std::string& pipeline, const runner::Executable& executable,
                          std::optional<uint64_t> microseconds) {
  formats::Row row = {pipeline, executable.name};
  if (microseconds) row.emplace_back(*microseconds);
  for (const runner::Statistic& statistic : executable.statistics) row.emplace_back(statistic.value);
  return row;
}

}  // namespace wavecc::cli
