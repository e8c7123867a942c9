#include "cli/diff/comparison.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "cli/failure.h"

namespace wavecc::cli {
namespace {

using Key = std::vector<std::string>;

struct Figures {
  const std::string* path;
  std::vector<std::optional<uint64_t>> values;  // By measure.
};

using Side = std::map<Key, Figures>;

size_t placeOf(const formats::Table& table, const std::string& column) {
  return std::ranges::find(table.columns, column) - table.columns.begin();
}

// "lit (Fragment Shader)". Control characters could rewrite the terminal, or break a table.
std::string titleOf(const Key& key) {
  std::string title = key[0];
  for (size_t i = 1; i < key.size(); ++i) title += (i == 1 ? " (" : ", ") + key[i];
  std::ranges::replace_if(title, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return key.size() > 1 ? title + ')' : title;
}

Side gather(const std::vector<StatisticsFile>& files, const Key& keyColumns, const std::vector<Measure>& measures) {
  Side side;
  for (const auto& [path, table] : files) {
    for (const formats::Row& row : table.rows) {
      Key key;
      for (const std::string& column : keyColumns) key.push_back(std::get<std::string>(row[placeOf(table, column)]));
      Figures figures{&path};
      for (const Measure& measure : measures) {
        const size_t place = placeOf(table, measure.name);
        const uint64_t* number = place < row.size() ? std::get_if<uint64_t>(&row[place]) : nullptr;
        figures.values.push_back(number ? std::optional(*number) : std::nullopt);
      }
      if (const auto [first, isNew] = side.emplace(key, std::move(figures)); !isNew) {
        const char* cause = keyColumns.size() > 1 ? "" : "; to tell them apart, every file needs the column Executable";
        throw Failure(diagnosticLine(
            path, "error", fmt::format("{} has a row already, in {}{}", titleOf(key), *first->second.path, cause)));
      }
    }
  }
  return side;
}

uint64_t saturatedSum(uint64_t a, uint64_t b) { return a + std::min(b, UINT64_MAX - a); }

void comparePair(const Key& key, const Figures& old, const Figures& now, Comparison& result) {
  bool hasChanged = false;
  bool isOverLimit = false;
  for (size_t index = 0; index < result.totals.size(); ++index) {
    if (!old.values[index] || !now.values[index]) continue;
    const uint64_t before = *old.values[index];
    const uint64_t after = *now.values[index];
    Comparison::Total& total = result.totals[index];
    const Measure& measure = *total.measure;
    ++total.shaders;
    total.before = saturatedSum(total.before, before);
    total.after = saturatedSum(total.after, after);
    hasChanged |= before != after;
    total.helped += measure.isWorse(after, before);
    if (!measure.isWorse(before, after)) continue;
    ++total.hurt;
    if (!measure.isWatched) continue;
    result.regressions.push_back({titleOf(key), &measure, before, after, measure.isOverLimit(before, after)});
    isOverLimit |= result.regressions.back().isOverLimit;
  }
  ++result.compared;
  result.changed += hasChanged;
  result.overLimit += isOverLimit;
}

}  // namespace

const std::vector<std::string>& nameColumns() {
  static const std::vector<std::string> columns = {"Pipeline", "Executable", "GPU", "Back end"};
  return columns;
}

Comparison compare(const std::vector<StatisticsFile>& before, const std::vector<StatisticsFile>& after,
                   const std::vector<Measure>& measures) {
  Key keyColumns = nameColumns();
  for (const auto* files : {&before, &after})
    for (const StatisticsFile& file : *files)
      std::erase_if(keyColumns, [&](const auto& column) { return !std::ranges::count(file.table.columns, column); });
  const Side old = gather(before, keyColumns, measures);
  const Side now = gather(after, keyColumns, measures);

  Comparison result;
  for (const Measure& measure : measures) result.totals.push_back({&measure});
  for (const auto& [key, figures] : old) {
    if (const auto match = now.find(key); match != now.end()) {
      comparePair(key, figures, match->second, result);
    } else {
      result.removed.push_back(titleOf(key));
    }
  }
  for (const auto& [key, figures] : now)
    if (!old.contains(key)) result.added.push_back(titleOf(key));
  std::ranges::sort(result.regressions, {}, [](const Comparison::Regression& each) {
    return std::tuple(!each.isOverLimit, -std::abs(formats::Change{each.before, each.after}.fraction()),
                      std::string_view(each.shader), each.measure);
  });
  return result;
}

}  // namespace wavecc::cli
