#include "formats/statistics_file.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

#include "formats/csv.h"
#include "formats/json.h"
#include "support/diagnostic.h"
#include "support/text.h"

namespace wavecc::formats {
namespace {

using Names = std::span<const std::string>;

struct Dialect {
  char separator;
  char thousandsMark;  // The one of '.' and ',' that cannot start a fraction, if that is known.
};

constexpr Dialect kDialects[] = {{',', ','}, {';', '.'}, {'\t', 0}};

// The last three are the no-break space, the narrow one and the curly apostrophe.
constexpr std::string_view kThousandsMarks[] = {",", ".", " ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x99"};

std::string_view popDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

// A spreadsheet may have grouped its digits, or given it a fraction of zeros.
std::optional<uint64_t> parseWholeNumber(std::string_view text, char thousandsMark) {
  std::string digits(popDigits(text));
  const bool mayGroup = digits.size() <= 3 && !digits.starts_with('0');
  if (digits.empty() || (mayGroup && (text == ".000" || text == ",000") && text[0] != thousandsMark)) return {};
  for (const std::string_view mark : kThousandsMarks) {
    if (!mayGroup || !text.starts_with(mark) || (thousandsMark == ',' && mark == ".")) continue;
    while (text.starts_with(mark)) {
      std::string_view rest = text.substr(mark.size());
      const std::string_view group = popDigits(rest);
      if (group.size() != 3) break;
      digits += group;
      text = rest;
    }
    break;
  }
  const bool hasOnlyZeros = text.find_first_of(".,") == 0 && text.find_first_not_of('0', 1) == std::string_view::npos;
  uint64_t value = 0;
  const std::errc error = std::from_chars(digits.data(), digits.data() + digits.size(), value).ec;
  return (text.empty() || hasOnlyZeros) && error == std::errc() ? std::optional(value) : std::nullopt;
}

class CsvReader {
 public:
  CsvReader(const CsvRecord& header, Dialect dialect, Names names, Names numbers) : header_(header), dialect_(dialect) {
    for (const std::string& name : names) findColumn(name);
    nameCount_ = places_.size();
    for (const std::string& name : numbers) findColumn(name);
  }

  Table read(std::span<const CsvRecord> records) {
    for (const CsvRecord& record : records) {
      const auto filled = std::ranges::count_if(record.fields, [](const std::string& field) { return !field.empty(); });
      // A note, or the header of another file that was joined to this one.
      if (filled <= 1 || record.fields == header_.fields) continue;
      requireShape(record);
      if (isSum(record)) continue;
      Row& row = table_.rows.emplace_back();
      for (size_t column = 0; column < places_.size(); ++column) row.push_back(cellOf(record, column));
    }
    return std::move(table_);
  }

 private:
  void findColumn(const std::string& name) {
    for (size_t place = 0; place < header_.fields.size(); ++place) {
      if (!isSameColumn(header_.fields[place], name)) continue;
      if (std::ranges::count(table_.columns, name))
        failInvalid(Origin::Unknown, "line {} names the column {} twice", header_.line, name);
      table_.columns.push_back(name);
      places_.push_back(place);
    }
  }

  // It has no name, or is called Total and lacks the rest of one.
  bool isSum(const CsvRecord& record) const {
    const std::string& name = record.fields[places_[0]];
    return name.empty() || (isSameColumn(name, "Total") && nameCount_ > 1 && record.fields[places_[1]].empty());
  }

  void requireShape(const CsvRecord& record) const {
    size_t count = record.fields.size();
    while (count > header_.fields.size() && record.fields[count - 1].empty()) --count;
    if (count > header_.fields.size() || count <= std::ranges::max(places_))
      failInvalid(Origin::Unknown, "line {} has {} fields, but the header has {}", record.line, count,
                  header_.fields.size());
  }

  Cell cellOf(const CsvRecord& record, size_t column) const {
    const std::string& field = record.fields[places_[column]];
    if (column < nameCount_ || field.empty()) return field;
    const std::optional<uint64_t> number = parseWholeNumber(field, dialect_.thousandsMark);
    if (!number)
      failInvalid(Origin::Unknown, "line {} has '{}' under {}, which is not plainly a whole number; save it as digits",
                  record.line, field, table_.columns[column]);
    return *number;
  }

  const CsvRecord& header_;
  Dialect dialect_;
  Table table_;
  std::vector<size_t> places_;  // In the file, of each of the table's columns.
  size_t nameCount_ = 0;
};

bool isHeader(std::string_view line, char separator, const std::string& firstName) {
  if (line.find(separator) == std::string_view::npos) return false;
  while (!line.empty())
    if (isSameColumn(popUntil(line, separator), firstName)) return true;
  return false;
}

// The header may have a title above it.
Table parseCsvStatistics(std::string_view text, Names names, Names numbers) {
  for (size_t line = 1; !text.empty(); ++line) {
    const std::string_view fromHere = text;
    const std::string_view first = popUntil(text, '\n');
    for (const Dialect dialect : kDialects) {
      if (!isHeader(first, dialect.separator, names[0])) continue;
      const std::vector<CsvRecord> records = parseCsv(fromHere, dialect.separator, line);
      if (std::ranges::any_of(records[0].fields, [&](const auto& field) { return isSameColumn(field, names[0]); }))
        return CsvReader(records[0], dialect, names, numbers).read(std::span(records).subspan(1));
    }
  }
  failInvalid(Origin::Unknown, "the file is not statistics: no line is a header with the column {}", names[0]);
}

Table parseJsonStatistics(std::string_view text, Names names, Names numbers) {
  const Json document = Json::parse(text);
  if (const uint32_t version = document["version"].number(); version > kTableVersion)
    failUnsupported(Origin::Unknown, "the statistics have version {}, and this wavecc reads version {}", version,
                    kTableVersion);
  if (!document["rows"]) failInvalid(Origin::Unknown, "the file is not statistics: it has no field rows");
  const std::vector<Json> rows = document["rows"].list();
  const auto has = [&](const std::string& name) { return rows.empty() || name == names[0] || rows[0][name]; };
  Table table;
  std::ranges::copy_if(names, std::back_inserter(table.columns), has);
  const size_t nameCount = table.columns.size();
  std::ranges::copy_if(numbers, std::back_inserter(table.columns), has);
  for (const Json& given : rows) {
    Row& row = table.rows.emplace_back();
    for (const std::string& name : table.columns)
      row.push_back(row.size() < nameCount ? Cell(std::string(given[name].text())) : Cell(given[name].wideNumber()));
  }
  return table;
}

}  // namespace

bool isSameColumn(std::string_view a, std::string_view b) {
  const auto plain = [](std::string_view name) {
    std::string letters;
    for (const unsigned char c : name)
      if (std::isalnum(c)) letters += char(std::tolower(c));
    return letters;
  };
  return plain(a) == plain(b);
}

Table parseStatistics(std::string_view text, Names names, Names numbers) {
  const size_t first = text.find_first_not_of(" \t\n");
  const bool isJson = first != std::string_view::npos && text[first] == '{';
  return isJson ? parseJsonStatistics(text, names, numbers) : parseCsvStatistics(text, names, numbers);
}

}  // namespace wavecc::formats
