#include <nlohmann/json.hpp>

#include "formats/table.h"

namespace wavecc::formats {

std::string toJson(const Table& table) {
  using Json = nlohmann::ordered_json;
  Json rows = Json::array();
  for (const Row& row : table.rows) {
    Json& object = rows.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      std::visit([&](const auto& value) { object[table.columns[i]] = value; }, row[i]);
    }
  }
  // A file's name need not be UTF-8.
  return rows.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace wavecc::formats
