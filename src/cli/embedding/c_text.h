// Pieces of the C headers that embed code.
#pragma once

#include <string>
#include <string_view>

namespace wavecc::cli {

// Every name in a header starts with this, so that one program can include several. It is the stem of `path`, after
// `fallback` if that does not start with a letter.
std::string namePrefixOf(const std::string& path, std::string_view fallback);

std::string literalOf(std::string_view text);

}  // namespace wavecc::cli
