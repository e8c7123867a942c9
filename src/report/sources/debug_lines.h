// The source lines of another compiler's code object, from its DWARF, through llvm-addr2line.
#pragma once

#include "report/subject.h"

namespace wavecc::report {

bool hasDebugLines(std::string_view codeObject);

// For the `bytes` of code at `address`. Throws an Error if the tool is missing or fails.
std::vector<CodeOrigin> readDebugLines(std::string_view codeObject, uint64_t address, uint32_t bytes, Sources& sources);

}  // namespace wavecc::report
