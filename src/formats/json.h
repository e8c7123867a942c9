// Reading JSON that nobody has checked. The library behind it is slow to compile, so no other reader sees it.
#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace wavecc::formats {

// A value, or the lack of one. It keeps its document alive. Asking for another type than it has throws an Error that
// names the field.
class Json {
 public:
  Json() = default;
  static Json parse(std::string_view text);
  // For text that people write, and that has parsed. Of two fields of one name, `parse` keeps the last.
  static void requireUniqueFields(std::string_view text);

  explicit operator bool() const { return value_ != nullptr; }
  // Absent if this is no object, or lacks the field.
  Json operator[](const std::string& name) const;

  bool isObject() const;
  bool isList() const;
  bool isBoolean() const;
  bool isWholeNumber() const;
  bool isText() const;
  bool boolean() const;
  std::string_view text() const;
  uint64_t wideNumber() const;
  uint32_t number() const;
  uint32_t numberOr(uint32_t usual) const { return value_ ? number() : usual; }
  double real() const;
  std::vector<Json> list() const;                    // Empty if it is absent.
  std::vector<std::string_view> fieldNames() const;  // Empty if this is no object.
  // For a message: a number or a text as JSON spells it, or else "an array" or "an object".
  std::string describe() const;

 private:
  Json within(const nlohmann::json* value, const std::string& name) const;
  void require(bool holds, const char* type) const;

  std::shared_ptr<const nlohmann::json> value_;
  std::string name_;
};

}  // namespace wavecc::formats
