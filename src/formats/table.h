// Rows under named columns, such as statistics, and the ways to write them.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace wavecc::formats {

using Cell = std::variant<std::string, uint64_t>;
using Row = std::vector<Cell>;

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

// An array with an object for each row.
std::string toJson(const Table& table);

}  // namespace wavecc::formats
