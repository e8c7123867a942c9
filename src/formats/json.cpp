// The library neither parses nor destroys by recursion, so deep nesting needs no limit. Nothing here copies a value.
#include "formats/json.h"

#include <nlohmann/json.hpp>
#include <set>

#include "support/diagnostic.h"

namespace wavecc::formats {
namespace {

class FieldChecker final : public nlohmann::json::json_sax_t {
 public:
  bool start_object(size_t /*count*/) override {
    open_.emplace_back();
    return true;
  }
  bool key(std::string& name) override {
    if (!open_.back().insert(name).second) failInvalid(Origin::Unknown, "an object has the field {:.200} twice", name);
    return true;
  }
  bool end_object() override {
    open_.pop_back();
    return true;
  }

  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const std::string&) override { return true; }
  bool string(std::string&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool start_array(size_t) override { return true; }
  bool end_array() override { return true; }
  bool parse_error(size_t, const std::string&, const nlohmann::json::exception&) override { return false; }

 private:
  std::vector<std::set<std::string>> open_;  // The fields so far of each object that has not ended.
};

}  // namespace

Json Json::parse(std::string_view text) {
  try {
    Json document;
    document.value_ = std::make_shared<const nlohmann::json>(nlohmann::json::parse(text));
    return document;
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    failInvalid(Origin::Unknown, "the text is not JSON: {:.200}", cause.substr(cause.find("] ") + 2));
  }
}

void Json::requireUniqueFields(std::string_view text) {
  FieldChecker checker;
  nlohmann::json::sax_parse(text, &checker);
}

Json Json::within(const nlohmann::json* value, const std::string& name) const {
  Json part;
  if (value) part.value_ = {value_, value};
  part.name_ = name;
  return part;
}

void Json::require(bool holds, const char* type) const {
  if (!value_) failInvalid(Origin::Unknown, "the field {} is missing", name_);
  if (!holds) failInvalid(Origin::Unknown, "the field {} must be {}", name_, type);
}

Json Json::operator[](const std::string& name) const {
  if (!value_) return within(nullptr, name);
  const auto found = value_->find(name);
  return within(found == value_->end() ? nullptr : &*found, name);
}

bool Json::isObject() const { return value_ && value_->is_object(); }
bool Json::isList() const { return value_ && value_->is_array(); }
bool Json::isBoolean() const { return value_ && value_->is_boolean(); }
bool Json::isWholeNumber() const { return value_ && value_->is_number_unsigned(); }
bool Json::isText() const { return value_ && value_->is_string(); }

bool Json::boolean() const {
  require(isBoolean(), "true or false");
  return value_->get<bool>();
}

std::string_view Json::text() const {
  require(isText(), "text");
  return value_->get_ref<const std::string&>();
}

uint64_t Json::wideNumber() const {
  require(isWholeNumber(), "a whole number");
  return value_->get<uint64_t>();
}

uint32_t Json::number() const {
  const uint64_t wide = wideNumber();
  require(wide <= UINT32_MAX, "a number of 32 bits");
  return uint32_t(wide);
}

double Json::real() const {
  require(value_ && value_->is_number(), "a number");
  return value_->get<double>();
}

std::vector<Json> Json::list() const {
  if (!value_) return {};
  require(isList(), "a list");
  std::vector<Json> elements;
  elements.reserve(value_->size());
  for (const nlohmann::json& element : *value_) elements.push_back(within(&element, name_));
  return elements;
}

std::vector<std::string_view> Json::fieldNames() const {
  std::vector<std::string_view> names;
  if (!isObject()) return names;
  for (const auto& field : value_->get_ref<const nlohmann::json::object_t&>()) names.emplace_back(field.first);
  return names;
}

std::string Json::describe() const {
  if (!value_) return "absent";
  return value_->is_primitive() ? value_->dump() : std::string("an ") + value_->type_name();
}

}  // namespace wavecc::formats
