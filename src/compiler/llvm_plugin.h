// Finds the LLVM back end, which is a library of its own.
#pragma once

#include "backend/plugin.h"

namespace wavecc::compiler {

// Fails with a diagnostic if it is missing, or from another version. Once loaded, it stays.
const backend::Plugin& loadLlvmPlugin();

}  // namespace wavecc::compiler
