// Reads statistics back: the JSON that wavecc writes, and its CSV, even after a spreadsheet has saved that again.
#pragma once

#include <span>
#include <string_view>

#include "formats/table.h"

namespace wavecc::formats {

// The table has those of `names` and `numbers` that the file has, in that order and spelling. The file must have the
// first of `names`. A number that is left out is an empty text. An Error's message names the line and the column.
Table parseStatistics(std::string_view text, std::span<const std::string> names, std::span<const std::string> numbers);

// Whether two names of columns differ only in letter case, spaces and punctuation.
bool isSameColumn(std::string_view a, std::string_view b);

}  // namespace wavecc::formats
