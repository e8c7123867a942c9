// An option's value of the form KEY=VALUE.
#pragma once

#include <string>
#include <string_view>

#include "cli/failure.h"

namespace wavecc::cli {

struct Assignment {
  std::string key;
  std::string value;

  // `usage` is such as "--spec takes ID=VALUE".
  static Assignment parse(const std::string& text, std::string_view usage) {
    const size_t sign = text.find('=');
    if (sign == std::string::npos || sign == 0 || sign + 1 == text.size()) failUsage("{}, not '{}'", usage, text);
    return {text.substr(0, sign), text.substr(sign + 1)};
  }
};

}  // namespace wavecc::cli
