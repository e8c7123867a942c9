#include "cli/diff/summary.h"

#include <fmt/core.h>

#include <algorithm>

namespace wavecc::cli {
namespace {

using formats::Change;
using formats::Table;

Table totalsOf(const Comparison& comparison) {
  Table table{{"Statistic", "Old", "New", "Change", "Helped", "Hurt"}};
  for (const auto& [measure, shaders, before, after, helped, hurt] : comparison.totals)
    if (shaders && (measure->isWatched || helped || hurt || before != after))
      table.rows.push_back({measure->name, before, after, Change{before, after}, helped, hurt});
  return table;
}

Table regressionsOf(const Comparison& comparison, bool overLimit) {
  Table table{{"Shader", "Statistic", "Old", "New", "Change"}};
  if (overLimit) table.columns.emplace_back("Limit");
  for (const auto& [shader, measure, before, after, isOverLimit] : comparison.regressions) {
    if (isOverLimit != overLimit) continue;
    table.rows.push_back({shader, measure->name, before, after, Change{before, after}});
    if (overLimit) table.rows.back().emplace_back(fmt::format("{}%", *measure->limit));
  }
  return table;
}

Table listOf(const std::vector<std::string>& shaders) {
  Table table{{"Shader"}};
  for (const std::string& shader : shaders) table.rows.push_back({shader});
  return table;
}

std::string section(const char* title, Table table, bool markdown, size_t top) {
  if (table.rows.empty() || top == 0) return {};
  const size_t more = table.rows.size() - std::min(table.rows.size(), top);
  table.rows.resize(table.rows.size() - more);
  std::string text = markdown ? fmt::format("\n### {}\n\n{}", title, toMarkdown(table))
                              : fmt::format("\n{}:\n{}", title, toText(table));
  if (more) text += fmt::format("{}... and {} more\n", markdown ? "\n" : "", more);
  return text;
}

}  // namespace

std::string countShaders(size_t count) { return fmt::format("{} shader{}", count, count == 1 ? "" : "s"); }

std::string summarise(const Comparison& comparison, bool markdown, size_t top) {
  return fmt::format("{} compared, of which {} changed; {} added, {} removed\n", countShaders(comparison.compared),
                     comparison.changed, comparison.added.size(), comparison.removed.size()) +
         section("Totals", totalsOf(comparison), markdown, SIZE_MAX) +
         section("Over the budget", regressionsOf(comparison, true), markdown, top) +
         section(comparison.overLimit ? "Other regressions" : "Worst regressions", regressionsOf(comparison, false),
                 markdown, top) +
         section("Added", listOf(comparison.added), markdown, top) +
         section("Removed", listOf(comparison.removed), markdown, top);
}

}  // namespace wavecc::cli
