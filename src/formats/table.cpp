#include "formats/table.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/csv.h"

namespace wavecc::formats {
namespace {

bool isNumber(const Cell& cell) { return !std::holds_alternative<std::string>(cell); }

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

std::string markdownLine(const Row& row) {
  constexpr std::string_view kMarkup = "\\`*_[]<>|&~$";
  std::string line = "|";
  for (const Cell& cell : row) {
    line += ' ';
    for (const char c : textOf(cell)) {
      if (kMarkup.find(c) != std::string_view::npos) line += '\\';
      line += c == '\n' || c == '\r' ? ' ' : c;
    }
    line += " |";
  }
  return line + '\n';
}

}  // namespace

double Change::fraction() const { return before == after ? 0 : (double(after) - double(before)) / double(before); }

std::string Change::text() const {
  if (before == after) return "0.00%";
  return before == 0 ? "from 0" : fmt::format("{:+.2f}%", 100 * fraction());
}

std::string textOf(const Cell& cell) {
  if (const auto* change = std::get_if<Change>(&cell)) return change->text();
  return isNumber(cell) ? std::to_string(std::get<uint64_t>(cell)) : std::get<std::string>(cell);
}

std::string toText(const Table& table) { return align(withHeader(table)); }

std::string toTransposedText(const Table& table) {
  std::vector<Row> lines(table.columns.size());
  for (const Row& row : withHeader(table)) {
    for (size_t i = 0; i < row.size(); ++i) lines[i].push_back(row[i]);
  }
  return align(lines);
}

std::string toCsvLine(const Row& row) {
  std::string line;
  for (size_t i = 0; i < row.size(); ++i) line += csvField(textOf(row[i])) + (i + 1 < row.size() ? ',' : '\n');
  return line;
}

std::string toCsv(const Table& table) {
  std::string text;
  for (const Row& row : withHeader(table)) text += toCsvLine(row);
  return text;
}

std::string toMarkdown(const Table& table) {
  std::string text = markdownLine(Row(table.columns.begin(), table.columns.end())) + '|';
  for (size_t i = 0; i < table.columns.size(); ++i)
    text += !table.rows.empty() && isNumber(table.rows[0][i]) ? " ---: |" : " --- |";
  text += '\n';
  for (const Row& row : table.rows) text += markdownLine(row);
  return text;
}

}  // namespace wavecc::formats
