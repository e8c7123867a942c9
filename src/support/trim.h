#pragma once

#include <algorithm>
#include <string_view>

namespace wavecc {

constexpr std::string_view kSpaces = " \t\r";

// Without the spaces at either end.
constexpr std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

}  // namespace wavecc
