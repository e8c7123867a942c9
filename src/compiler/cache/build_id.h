// Tells one build of the compiler from another, so that no cache entry outlives the code that made it.
#pragma once

#include "support/cache/digest.h"

namespace wavecc::compiler {

// Of the program or shared library that this code is linked into.
const Digest& buildId();

}  // namespace wavecc::compiler
