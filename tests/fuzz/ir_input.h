// Changes to IR text that keep its syntax, which changes of bytes seldom do.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wavecc::fuzz {

// Puts a word of the same class in place of another, or removes or copies a line.
std::string mutateIrText(std::string_view input, uint32_t seed);

}  // namespace wavecc::fuzz
