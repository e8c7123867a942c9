#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "report/text/forms.h"
#include "report/verdicts.h"

namespace wavecc::report {
namespace {

constexpr size_t kMostLines = 8;
constexpr size_t kLongestText = 80;

struct Entry {
  std::string amount;
  std::string place;
  std::string text;
};

std::string shortened(std::string text) {
  if (text.size() <= kLongestText) return text;
  size_t end = kLongestText - 3;
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;  // Not within a UTF-8 character.
  return text.replace(end, std::string::npos, "...");
}

std::string list(const std::vector<Entry>& entries) {
  size_t width = 0;
  for (const Entry& entry : entries) width = std::max(width, entry.place.size());
  std::string text;
  for (const auto& [amount, place, source] : entries)
    text += fmt::format("  {:>6}  {:{}}{}\n", amount, place, source.empty() ? 1 : width + 2, shortened(source));
  return text;
}

std::string figuresOf(const Study& study) {
  const Subject& subject = study.subject;
  std::string text;
  const auto add = [&](const char* name, const std::string& value) { text += fmt::format("  {:11}{}\n", name, value); };
  const std::string limit = limitOf(study);
  add("Occupancy", fmt::format("{} of {} waves on a SIMD{}{}", study.occupancy.waves, subject.chip->limits.wavesPerSimd,
                               limit.empty() ? "" : ", limited by ", limit));
  if (!limit.empty()) add("", adviceFor(study));
  add("VGPRs",
      fmt::format("{} allocated, {} in use, {} live at the peak", subject.vgprs, study.counts.vgprs, study.vgprs.peak));
  add("SGPRs", fmt::format("{} in use, {} live at the peak", study.sgprsInUse(), study.sgprs.peak));
  add("Memory", fmt::format("{} bytes of LDS for a workgroup, {} of scratch for a wave", subject.resources.ldsBytes,
                            subject.scratchBytesPerWave));
  add("Spills", describeSpills(study));
  const auto divergent = std::ranges::count(study.rows, Mark::DivergentBranch, &Row::mark);
  add("Code", fmt::format("instructions {}, branches {}, divergent branches {}", study.counts.instructions,
                          study.counts.branches, divergent));
  add("Cycles", fmt::format("{} for one wave alone, as an estimate", study.cycles.latency));
  std::string units;
  for (unsigned unit = 0; unit < analysis::kUnitCount; ++unit)
    if (const uint64_t busy = study.cycles.busy[unit])
      units += fmt::format("{}{} {}", units.empty() ? "" : ", ", nameOf(analysis::Unit(unit)), busy);
  if (!units.empty()) add("Busy", units);
  return text;
}

std::string holdersOf(const Study& study) {
  const Sources& sources = *study.sources;
  const std::vector<Holder> holders = study.holdersAtPeak(analysis::Bank::Vector);
  std::vector<Entry> entries;
  size_t rest = 0;
  for (const auto& [isLaunch, source, registers] : holders) {
    if (entries.size() == kMostLines && holders.size() > kMostLines + 1) {
      rest += registers.count();
      continue;
    }
    entries.push_back(
        {std::to_string(registers.count()), isLaunch ? "the launch" : sources.placeOf(source), sources.textOf(source)});
  }
  if (rest) entries.push_back({std::to_string(rest), fmt::format("{} other lines", holders.size() - kMostLines)});
  const Row& peak = study.rows[study.vgprs.peakInstruction];
  const std::string place = peak.source ? sources.placeOf(peak.source) : fmt::format("offset {:06x}", peak.byteOffset);
  return fmt::format("\n  The peak of {} VGPRs is at {}. Its values come from:\n{}", study.vgprs.peak, place,
                     list(entries));
}

std::string slowestLinesOf(const Study& study) {
  std::map<SourceLine, uint64_t> byLine;
  for (const Row& row : study.rows)
    if (row.cycles) byLine[row.source] += row.cycles;
  std::vector<std::pair<SourceLine, uint64_t>> lines(byLine.begin(), byLine.end());
  std::ranges::sort(lines, {}, [](const auto& line) { return std::pair(-int64_t(line.second), line.first); });
  std::vector<Entry> entries;
  for (const auto& [source, cycles] : std::span(lines).first(std::min(lines.size(), kMostLines))) {
    entries.push_back({fmt::format("{:.1f}%", 100.0 * double(cycles) / double(study.cycles.latency)),
                       study.sources->placeOf(source), study.sources->textOf(source)});
  }
  return "\n  The cycles go to:\n" + list(entries);
}

}  // namespace

std::string summarise(const Study& study) {
  std::string text = study.title() + '\n' + figuresOf(study);
  if (std::ranges::none_of(study.rows, [](const Row& row) { return bool(row.source); }))
    return text + "\n  The code has no source lines.\n";
  return text + (study.vgprs.peak ? holdersOf(study) : "") + slowestLinesOf(study);
}

}  // namespace wavecc::report
