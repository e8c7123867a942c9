// Reads the lines at the top of IR text, which state the facts of the Shader.
#pragma once

#include "ir/shader.h"
#include "ir/text/line.h"

namespace wavecc::ir::text {

// False, with nothing taken, if this is no such line.
bool parseHeaderLine(Line& line, Shader& shader);
// What only all the lines together can get wrong.
void checkHeader(const Shader& shader);

}  // namespace wavecc::ir::text
