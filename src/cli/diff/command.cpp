// wavecc diff
#include <iconv.h>

#include <algorithm>
#include <filesystem>
#include <span>

#include "cli/diff/summary.h"
#include "cli/failure.h"
#include "cli/options.h"
#include "cli/output.h"
#include "formats/statistics_file.h"

namespace wavecc::cli {
namespace {

namespace fs = std::filesystem;

// A folder stands for the CSV files in and below it.
std::vector<std::string> partsOf(const std::string& input) {
  if (std::error_code error; !fs::is_directory(input, error)) return {input};
  std::vector<std::string> paths = frontend::filesBelow(input);
  std::erase_if(paths, [](const std::string& path) { return frontend::extensionOf(path) != "csv"; });
  if (paths.empty()) failInvalid(Origin::Unknown, "there are no CSV files in it");
  return paths;
}

bool isUtf8(std::string text) {
  std::string copy = text;
  char* from = text.data();
  char* to = copy.data();
  size_t unread = text.size();
  size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-8");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  return unread == 0;
}

std::vector<StatisticsFile> readSide(std::span<const std::string> inputs, const std::vector<Measure>& measures) {
  std::vector<std::string> numbers(measures.size());
  std::ranges::transform(measures, numbers.begin(), &Measure::name);
  std::vector<StatisticsFile> files;
  for (const std::string& input : inputs) {
    for (const std::string& path : aboutFile(input, [&] { return partsOf(input); })) {
      const std::string text = aboutFile(path, [&] { return frontend::decodeText(frontend::readInput(path).bytes); });
      if (!isUtf8(text))
        printDiagnostics(diagnosticLine(path, "warning", "it is not UTF-8, so names with accents may not match"));
      files.push_back({path, aboutFile(path, [&] { return formats::parseStatistics(text, nameColumns(), numbers); })});
    }
  }
  return files;
}

// A budget that checked nothing must not pass for one that was kept.
std::vector<std::string> objectionsTo(const Comparison& comparison, const DiffOptions& wanted) {
  std::vector<std::string> objections;
  if (comparison.overLimit) objections.push_back(countShaders(comparison.overLimit) + " went over the budget");
  if (wanted.failsUnmatched && (!comparison.added.empty() || !comparison.removed.empty()))
    objections.push_back(
        fmt::format("{} added and {} removed", countShaders(comparison.added.size()), comparison.removed.size()));
  if (wanted.limits.empty()) return objections;
  if (!comparison.compared) return {"the two sides have no shader in common, so the budget checks nothing"};

  bool checksAny = false;
  for (const Comparison::Total& total : comparison.totals) {
    if (!total.measure->limit) continue;
    checksAny |= total.shaders != 0;
    if (total.shaders == comparison.compared) continue;
    const std::string gap = fmt::format("{} is missing from a side for {}, and is not checked there",
                                        total.measure->name, countShaders(comparison.compared - total.shaders));
    if (total.measure->isNamed && !total.shaders) {
      objections.push_back(gap);
    } else {
      printDiagnostics(diagnosticLine("wavecc", "warning", gap));
    }
  }
  if (!checksAny) objections.emplace_back("the budget checks nothing");
  return objections;
}

}  // namespace

Status diffCommand(const Options& options) {
  if (options.inputs.size() < 2) failUsage("diff takes the old statistics, and then the new");
  const std::vector<Measure> measures = measuresWith(options.diff.limits);
  const std::vector<StatisticsFile> before = readSide(std::span(options.inputs).first(1), measures);
  const Comparison comparison = compare(before, readSide(std::span(options.inputs).subspan(1), measures), measures);
  printResult(summarise(comparison, options.diff.markdown, options.diff.top));
  const std::vector<std::string> objections = objectionsTo(comparison, options.diff);
  for (const std::string& objection : objections) printDiagnostics(diagnosticLine("wavecc", "error", objection));
  return objections.empty() ? Status::Done : Status::Failed;
}

}  // namespace wavecc::cli
