#include "cli/diff/measures.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/failure.h"
#include "formats/statistics_file.h"
#include "support/nearest.h"
#include "wavecc/wavecc.h"

namespace wavecc::cli {
namespace {

using enum Measure::Better;

constexpr std::string_view kWatched[] = {"Instructions", "VGPRs", "Spilled SGPRs", "Spilled VGPRs", "Estimated cycles"};
constexpr std::pair<std::string_view, Measure::Better> kOtherDirections[] = {{"Subgroups per SIMD", More},
                                                                             {"Wave size", Neither}};
// It differs from run to run, so it counts only when it is named.
constexpr const char* kTime = "Microseconds";

double parsePercentage(std::string_view text, const std::string& setting) {
  if (text.ends_with('%')) text.remove_suffix(1);
  double value = -1;
  const char* end = std::from_chars(text.begin(), text.end(), value).ptr;
  if (end != text.end() || !std::isfinite(value) || value < 0)
    failUsage("--fail-above takes a percentage such as 1% or VGPRs=0%, and not '{}'", setting);
  return value;
}

Measure& findMeasure(std::vector<Measure>& measures, std::string_view name) {
  NearestName nearest(name);
  for (Measure& measure : measures) {
    if (measure.better == Neither) continue;
    if (formats::isSameColumn(measure.name, name)) return measure;
    nearest.consider(measure.name);
  }
  failUsage("--fail-above: no statistic that can have a limit is called '{}'{}", name, nearest.hint());
}

}  // namespace

bool Measure::isWorse(uint64_t before, uint64_t after) const {
  return better != Neither && (better == Less ? after > before : after < before);
}

bool Measure::isOverLimit(uint64_t before, uint64_t after) const {
  // A change of exactly 0.7% must pass that limit, which no double holds.
  constexpr double kRounding = 1 + 1e-12;
  const auto change = double(std::max(before, after) - std::min(before, after));
  return limit && isWorse(before, after) && 100 * change > *limit * double(before) * kRounding;
}

std::vector<Measure> measuresWith(const std::vector<std::string>& settings) {
  std::vector<Measure> measures;
  for (uint32_t index = 0; const char* name = wavecc_statistic_name(index); ++index) {
    Measure& measure = measures.emplace_back(Measure{name, Less, std::ranges::count(kWatched, name) != 0});
    for (const auto& [other, better] : kOtherDirections)
      if (other == name) measure.better = better;
  }
  measures.push_back({kTime});

  std::optional<double> usualLimit;
  for (const std::string& setting : settings) {
    const size_t sign = setting.find('=');
    if (sign == std::string::npos) {
      usualLimit = parsePercentage(setting, setting);
      continue;
    }
    Measure& measure = findMeasure(measures, setting.substr(0, sign));
    measure.limit = parsePercentage(setting.substr(sign + 1), setting);
    measure.isWatched = measure.isNamed = true;
  }
  for (Measure& measure : measures)
    if (measure.isWatched && !measure.isNamed) measure.limit = usualLimit;
  if (!measures.back().isNamed) measures.pop_back();
  return measures;
}

}  // namespace wavecc::cli
