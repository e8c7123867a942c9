// The header lines of a graphics stage: its varyings and its modes.
#pragma once

#include <string>

#include "ir/graphics.h"
#include "ir/text/line.h"

namespace wavecc::ir::text {

// Gives false, and takes nothing, if the line is not one of those.
bool parseGraphicsLine(Line& line, Graphics& graphics);

std::string printGraphicsLines(Stage stage, const Graphics& graphics);

}  // namespace wavecc::ir::text
