// Takes a batch's outcomes in any order, and passes them on in the order of its pipelines.
#pragma once

#include <map>
#include <mutex>

#include "cli/batch/outcome.h"
#include "cli/batch/progress.h"
#include "cli/options.h"
#include "cli/output.h"

namespace wavecc::cli {

class BatchResults {
 public:
  BatchResults(const Options& options, size_t total);

  // Any thread may call it.
  void add(size_t index, Outcome outcome);
  // Writes the statistics and the summary.
  Status finish();

 private:
  struct Skips {
    size_t count = 0;
    std::string example;
  };

  void take(Outcome& outcome);
  std::string summary() const;

  const Options& options_;
  const size_t total_;
  std::mutex mutex_;
  std::optional<Progress> progress_;
  std::map<size_t, Outcome> early_;
  size_t next_ = 0;
  // CSV waits on disk, so that memory does not grow with the batch. Columns can be aligned only when all is known.
  std::optional<Spool> csv_;
  formats::Table table_;
  std::map<std::string, Skips> skips_;  // By reason.
  size_t compiled_ = 0;
  size_t failed_ = 0;
  size_t skipped_ = 0;
  uint64_t microseconds_ = 0;
};

}  // namespace wavecc::cli
