// Splitting text without copying it.
#pragma once

#include <string_view>

namespace wavecc {

// Gives what comes before the first separator, or all if there is none, and leaves in `text` what comes after.
constexpr std::string_view popUntil(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(head.size() < text.size() ? head.size() + 1 : head.size());
  return head;
}

}  // namespace wavecc
