#include "cli/batch/results.h"

#include "cli/failure.h"
#include "cli/settings.h"
#include "cli/statistics.h"

namespace wavecc::cli {
namespace {

constexpr size_t kMostReasons = 40;

}  // namespace

BatchResults::BatchResults(const Options& options, size_t total)
    : options_(options), total_(total), progress_(total), table_{statisticColumns(!options.batch.noTimes)} {
  if (options.batch.csv) csv_.emplace().append(toCsv(table_));
}

void BatchResults::add(size_t index, Outcome outcome) {
  const std::lock_guard lock(mutex_);
  progress_->finishOne(outcome.errors);
  early_.emplace(index, std::move(outcome));
  for (; !early_.empty() && early_.begin()->first == next_; ++next_) take(early_.extract(early_.begin()).mapped());
}

void BatchResults::take(Outcome& outcome) {
  if (outcome.skipped) {
    const bool hasRoom = skips_.size() < kMostReasons || skips_.contains(outcome.skipped->reason);
    Skips& skips = skips_[hasRoom ? outcome.skipped->reason : "other reasons"];
    if (!skips.count++) skips.example = outcome.skipped->pipeline;
    ++skipped_;
    return;
  }
  compiled_ += !outcome.rows.empty() || outcome.errors.empty();  // A program may have no kernel.
  failed_ += !outcome.errors.empty();
  microseconds_ += outcome.microseconds;
  for (formats::Row& row : outcome.rows) {
    if (options_.batch.noTimes) row.erase(row.begin() + kTimeColumn);
    if (csv_) {
      csv_->append(formats::toCsvLine(row));
    } else {
      table_.rows.push_back(std::move(row));
    }
  }
}

std::string BatchResults::summary() const {
  std::string text;
  for (const auto& [reason, skips] : skips_)
    text += fmt::format("{} skipped, such as {}: {}\n", skips.count, skips.example, reason);
  return text + fmt::format("{} of {} pipelines compiled in {:.3f} s of CPU time{}; {} failed{}\n", compiled_, total_,
                            double(microseconds_) / 1e6,
                            usesCache(options_.compiler) ? " with the cache (see --no-cache)" : "", failed_,
                            skipped_ ? fmt::format(", {} skipped", skipped_) : "");
}

Status BatchResults::finish() {
  progress_.reset();
  if (csv_) {
    csv_->saveAs(*options_.batch.csv);
  } else {
    printResult(toText(table_));
  }
  printDiagnostics(summary());
  // A shard may well get only what must be skipped.
  if (skipped_ == total_ && options_.batch.shardCount == 1) failInvalid(Origin::Unknown, "every pipeline was skipped");
  return failed_ == 0 ? Status::Done : Status::Failed;
}

}  // namespace wavecc::cli
