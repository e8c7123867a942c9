#include "cli/batch/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/output.h"

namespace wavecc::cli {
namespace {

constexpr std::string_view kEraseLine = "\r\033[K";
constexpr std::chrono::milliseconds kRedrawInterval(50);

}  // namespace

Progress::Progress(size_t total) : visible_(isatty(STDERR_FILENO) != 0), total_(total) {}

Progress::~Progress() {
  if (visible_) printDiagnostics(kEraseLine);
}

void Progress::finishOne(std::string_view diagnostics) {
  ++finished_;
  failed_ += !diagnostics.empty();
  if (!visible_) return printDiagnostics(diagnostics);

  const auto now = std::chrono::steady_clock::now();
  if (diagnostics.empty() && now - lastDrawn_ < kRedrawInterval) return;
  lastDrawn_ = now;
  printDiagnostics(fmt::format("{}{}[{}/{}] {}%{}", kEraseLine, diagnostics, finished_, total_,
                               100 * finished_ / total_, failed_ ? fmt::format(", {} failed", failed_) : ""));
}

}  // namespace wavecc::cli
