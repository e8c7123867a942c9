// Rows under named columns, such as statistics, and the ways to write them.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace wavecc::formats {

// From one number to another. It is written as a percentage.
struct Change {
  double fraction() const;  // Infinite from zero.
  std::string text() const;
  bool operator==(const Change&) const = default;

  uint64_t before;
  uint64_t after;
};

using Cell = std::variant<std::string, uint64_t, Change>;
using Row = std::vector<Cell>;

std::string textOf(const Cell& cell);

struct Table {
  std::vector<std::string> columns;
  std::vector<Row> rows;  // Each with a cell for every column.
};

// For people: a line for each row, in aligned columns.
std::string toText(const Table& table);

// For people, when the rows are few and wide: a line for each column.
std::string toTransposedText(const Table& table);

// As in RFC 4180, with line feeds. Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string toCsv(const Table& table);
std::string toCsvLine(const Row& row);

// Text stays text, whatever it holds.
std::string toMarkdown(const Table& table);

// It rises only when a field changes its meaning, and not for a new one.
constexpr uint32_t kTableVersion = 1;

// The version, and `rows`: an array with an object for each.
std::string toJson(const Table& table);

}  // namespace wavecc::formats
