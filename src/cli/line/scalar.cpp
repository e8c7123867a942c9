#include "cli/line/scalar.h"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>

#include "support/bits.h"

namespace wavecc::cli {
namespace {

template <typename T, typename... Base>
std::optional<T> parseWhole(std::string_view text, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<uint64_t> parseFloat(std::string_view text, uint32_t width) {
  // Going through a double would round twice.
  if (width == 32) {
    const std::optional<float> value = parseWhole<float>(text);
    return value ? std::optional(std::bit_cast<uint32_t>(*value)) : std::nullopt;
  }
  const std::optional<double> value = parseWhole<double>(text);
  if (!value) return std::nullopt;
  if (width == 64) return std::bit_cast<uint64_t>(*value);
  const auto half = _Float16(*value);
  if (std::isinf(float(half)) != std::isinf(*value)) return std::nullopt;
  return std::bit_cast<uint16_t>(half);
}

std::optional<uint64_t> parseSigned(std::string_view text, uint32_t width) {
  const std::optional<int64_t> value = parseWhole<int64_t>(text);
  if (!value || signExtend(*value, width) != *value) return std::nullopt;
  return *value & lowBits(width);
}

}  // namespace

std::optional<uint64_t> parseCount(std::string_view text) {
  return text.starts_with("0x") ? parseWhole<uint64_t>(text.substr(2), 16) : parseWhole<uint64_t>(text);
}

std::optional<ScalarType> ScalarType::named(std::string_view name) {
  for (const Kind each : {Kind::Signed, Kind::Unsigned, Kind::Hexadecimal, Kind::Float}) {
    for (uint32_t bits = each == Kind::Float ? 16 : 8; bits <= 64; bits *= 2) {
      if (const ScalarType type{each, bits}; type.name() == name) return type;
    }
  }
  return std::nullopt;
}

std::string ScalarType::name() const { return kind == Kind::Boolean ? "bool" : char(kind) + std::to_string(width); }

std::optional<uint64_t> ScalarType::parse(std::string_view text) const {
  if (kind == Kind::Boolean) {
    if (text == "true" || text == "1") return 1;
    return text == "false" || text == "0" ? std::optional(0) : std::nullopt;
  }
  // After "0x" come the bits themselves, whatever the type.
  const bool givesBits = text.starts_with("0x");
  if (kind == Kind::Float && !givesBits) return parseFloat(text, width);
  if (kind == Kind::Signed && !givesBits) return parseSigned(text, width);
  const std::optional<uint64_t> bits =
      kind == Kind::Hexadecimal && !givesBits ? parseWhole<uint64_t>(text, 16) : parseCount(text);
  return bits <= lowBits(width) ? bits : std::nullopt;
}

std::string ScalarType::format(uint64_t bits) const {
  if (kind == Kind::Signed) return std::to_string(signExtend(bits, width));
  if (kind == Kind::Hexadecimal) return fmt::format("0x{:0{}x}", bits, width / 4);
  if (kind != Kind::Float) return std::to_string(bits);
  if (width == 64) return fmt::format("{}", std::bit_cast<double>(bits));
  if (width == 32) return fmt::format("{}", std::bit_cast<float>(uint32_t(bits)));
  return fmt::format("{}", float(std::bit_cast<_Float16>(uint16_t(bits))));
}

}  // namespace wavecc::cli
