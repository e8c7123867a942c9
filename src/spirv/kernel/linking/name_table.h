// A map from strings that outlive it, in an arena.
#pragma once

#include <string_view>

#include "support/hash_map.h"

namespace wavecc::spirv {

template <typename T>
class NameTable {
 public:
  explicit NameTable(Arena& arena) : rows_(arena) {}

  const T* find(std::string_view name) const {
    const Row* row = rows_.find(keyOf(name));
    return row ? &row->value : nullptr;
  }

  // Gives false, and changes nothing, if the name is there already.
  bool add(std::string_view name, const T& value) {
    const uint64_t key = keyOf(name);
    if (rows_.find(key)) return false;
    rows_[key] = {name, value};
    return true;
  }

 private:
  struct Row {
    std::string_view name;
    T value;
  };

  // Names whose hashes are equal take the keys that follow.
  uint64_t keyOf(std::string_view name) const {
    uint64_t key = std::hash<std::string_view>()(name) >> 1;
    for (const Row* row = rows_.find(key); row && row->name != name; row = rows_.find(key)) ++key;
    return key;
  }

  HashMap<Row> rows_;
};

}  // namespace wavecc::spirv
