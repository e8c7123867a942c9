#include <nlohmann/json.hpp>

#include "formats/table.h"

namespace wavecc::formats {

std::string toJson(const Table& table) {
  using Document = nlohmann::ordered_json;
  Document document = {{"version", kTableVersion}};
  Document& rows = document["rows"] = Document::array();
  for (const Row& row : table.rows) {
    Document& object = rows.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      const auto* number = std::get_if<uint64_t>(&row[i]);
      object[table.columns[i]] = number ? Document(*number) : Document(textOf(row[i]));
    }
  }
  // A file's name need not be UTF-8.
  return document.dump(2, ' ', false, Document::error_handler_t::replace) + '\n';
}

}  // namespace wavecc::formats
