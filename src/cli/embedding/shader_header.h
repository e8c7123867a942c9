// A C header that holds a pipeline's executables, in the very structs that the library gives to a callback. A program
// that embeds them needs only the library's headers.
#pragma once

#include "runner/compiler.h"

namespace wavecc::cli {

std::string makeShaderHeader(const runner::Compilation& compilation, const std::string& path);

}  // namespace wavecc::cli
