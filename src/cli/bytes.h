// Files are strings of characters, and the libraries take bytes.
#pragma once

#include <span>
#include <string_view>

namespace wavecc::cli {

inline std::span<const std::byte> bytesOf(std::string_view text) { return std::as_bytes(std::span(text)); }

inline std::string_view charactersOf(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace wavecc::cli
