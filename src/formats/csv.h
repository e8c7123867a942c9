// The fields of CSV, as RFC 4180 has them and as spreadsheets treat them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wavecc::formats {

// Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csvField(std::string_view text);

struct CsvRecord {
  size_t line;
  std::vector<std::string> fields;
};

// Undoes csvField, and drops the spaces around a field. Lines end in line feeds.
std::vector<CsvRecord> parseCsv(std::string_view text, char separator, size_t firstLine = 1);

}  // namespace wavecc::formats
