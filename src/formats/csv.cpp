#include "formats/csv.h"

#include <algorithm>

#include "support/diagnostic.h"
#include "support/trim.h"

namespace wavecc::formats {
namespace {

// Apostrophes count too, so that one can always be taken off again.
bool needsApostrophe(std::string_view text) {
  const size_t first = text.find_first_not_of("' \n");
  return first != std::string_view::npos && text.find_first_of("=+-@\t\r") == first;
}

// Takes the field off `text`, from its opening quote to its closing one.
std::string popQuoted(std::string_view& text, size_t& line) {
  std::string field;
  while (text.starts_with('"')) {
    const size_t end = text.find('"', 1);
    if (end == std::string_view::npos) failInvalid(Origin::Unknown, "line {} has a quote that is not closed", line);
    field += text.substr(1, end - 1);
    text.remove_prefix(end + 1);
    if (text.starts_with('"')) field += '"';
  }
  line += std::ranges::count(field, '\n');
  return field;
}

}  // namespace

std::string csvField(std::string_view text) {
  std::string field = (needsApostrophe(text) ? "'" : "") + std::string(text);
  // In some countries a spreadsheet parts fields at semicolons, and a formula could start after one.
  if (field.find_first_of(",;\t\"\r\n") == std::string::npos && trimmed(field) == field) return field;
  std::string quoted = "\"";
  for (const char c : field) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::vector<CsvRecord> parseCsv(std::string_view text, char separator, size_t firstLine) {
  const std::string ends = {separator, '\n'};
  std::vector<CsvRecord> records;
  size_t line = firstLine - 1;
  for (char last = '\n'; !text.empty() || last == separator;) {
    if (last == '\n') records.push_back({++line, {}});
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    std::string field = popQuoted(text, line);
    const size_t end = std::min(text.find_first_of(ends), text.size());
    field += trimmed(text.substr(0, end));
    if (field.starts_with('\'') && needsApostrophe(field)) field.erase(0, 1);
    records.back().fields.push_back(std::move(field));
    last = end < text.size() ? text[end] : '\n';
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return records;
}

}  // namespace wavecc::formats
