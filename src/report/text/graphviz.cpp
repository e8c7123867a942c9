#include <fmt/core.h>

#include <algorithm>

#include "report/text/forms.h"

namespace wavecc::report {
namespace {

// Graphviz cannot lay out very tall nodes, so a long block shows only this many instructions at each end.
constexpr uint32_t kShownAtEachEnd = 12;

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += c;
    if (c == '&') result += "amp;";
  }
  return result;
}

std::string labelOf(const Study& study, const Node& node) {
  const std::span rows = std::span(study.rows).subspan(node.first, node.end - node.first);
  const auto placed = std::ranges::find_if(rows, [](const Row& row) { return bool(row.source); });
  std::string label = node.name;
  if (placed != rows.end()) label += "  " + escaped(study.sources->placeOf(placed->source));
  if (node.runs > 1) label += fmt::format("  (counted {} times)", node.runs);
  label += "\\l";
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i == kShownAtEachEnd && rows.size() > 2 * kShownAtEachEnd + 1) {
      label += fmt::format("  ... {} more\\l", rows.size() - 2 * kShownAtEachEnd);
      i = rows.size() - kShownAtEachEnd;
    }
    label += fmt::format("  {}\\l", escaped(rows[i].text));
  }
  return label;
}

}  // namespace

std::string drawGraph(const Study& study) {
  std::string text = fmt::format(
      "digraph code {{\n  label=\"{}\";\n  labelloc=t;\n  node [shape=box, fontname=monospace, fontsize=10];\n",
      escaped(study.title()));
  for (uint32_t index = 0; index < study.nodes.size(); ++index) {
    const Node& node = study.nodes[index];
    const bool partsLanes = std::any_of(&study.rows[node.first], study.rows.data() + node.end,
                                        [](const Row& row) { return row.mark == Mark::PartsLanes; });
    text += fmt::format("  b{} [label=\"{}\"{}];\n", index, labelOf(study, node), partsLanes ? ", color=red" : "");
    const bool isDivergent = study.rows[node.end - 1].mark == Mark::DivergentBranch;
    if (node.fallThrough != kNone) text += fmt::format("  b{} -> b{} [weight=4];\n", index, node.fallThrough);
    if (node.target != kNone) {
      text += fmt::format("  b{} -> b{}{};\n", index, node.target,
                          isDivergent ? " [label=divergent, color=red, fontcolor=red, style=dashed]" : "");
    }
  }
  return text + "}\n";
}

}  // namespace wavecc::report
