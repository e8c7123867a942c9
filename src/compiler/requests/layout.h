// Checks an embedder's layout of descriptors, and takes it in.
#pragma once

#include <optional>

#include "abi/layout.h"
#include "wavecc/wavecc.h"

namespace wavecc::compiler {

// Nothing for null.
std::optional<abi::Layout> adoptLayout(const wavecc_layout* theirs, Arena& arena);

}  // namespace wavecc::compiler
