// The library and the command call one function of libfmt.so. With its code here, neither has to load that at start-up.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace {

// Taking the address of an inline function makes the compiler emit it.
[[gnu::used]] std::string (*const kFormat)(fmt::string_view, fmt::format_args) = fmt::vformat;

}  // namespace
