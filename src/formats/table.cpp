#include "formats/table.h"

#include <fmt/core.h>

#include <algorithm>

namespace wavecc::formats {
namespace {

bool isNumber(const Cell& cell) { return std::holds_alternative<uint64_t>(cell); }

std::string textOf(const Cell& cell) {
  return isNumber(cell) ? std::to_string(std::get<uint64_t>(cell)) : std::get<std::string>(cell);
}

std::vector<Row> withHeader(const Table& table) {
  std::vector<Row> lines = {Row(table.columns.begin(), table.columns.end())};
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  return lines;
}

// A column that holds any number is set to the right.
std::string align(const std::vector<Row>& lines) {
  struct Column {
    size_t width = 0;
    bool hasNumbers = false;
  };
  std::vector<Column> columns;
  for (const Row& line : lines) {
    columns.resize(line.size());
    for (size_t i = 0; i < line.size(); ++i) {
      columns[i].width = std::max(columns[i].width, textOf(line[i]).size());
      columns[i].hasNumbers |= isNumber(line[i]);
    }
  }
  std::string text;
  for (const Row& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) {
      text +=
          fmt::format(fmt::runtime(columns[i].hasNumbers ? "{:>{}}  " : "{:<{}}  "), textOf(line[i]), columns[i].width);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string csvField(const Cell& cell) {
  std::string text = textOf(cell);
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

std::string toText(const Table& table) { return align(withHeader(table)); }

std::string toTransposedText(const Table& table) {
  std::vector<Row> lines(table.columns.size());
  for (const Row& row : withHeader(table)) {
    for (size_t i = 0; i < row.size(); ++i) lines[i].push_back(row[i]);
  }
  return align(lines);
}

std::string toCsv(const Table& table) {
  std::string text;
  for (const Row& row : withHeader(table)) {
    for (size_t i = 0; i < row.size(); ++i) text += csvField(row[i]) + (i + 1 < row.size() ? ',' : '\n');
  }
  return text;
}

}  // namespace wavecc::formats
