// Keeps what clang made of a source, beside the compiler's own entries on the disk.
//
// The key covers all that is known before clang runs. The entry lists the files that the source went on to include,
// and is a miss once any of them differs, or another file could be found in its place.
#pragma once

#include <optional>

#include "frontend/opencl.h"
#include "support/cache/digest.h"

namespace wavecc::frontend {

// `arguments` are all of clang's that do not name a temporary file.
Digest keyOf(const OpenClSource& source, const std::string& clang, const std::vector<std::string>& arguments);

std::optional<OpenClModule> findCached(const Digest& key, const OpenClSource& source);
void keepCached(const Digest& key, const OpenClSource& source, const OpenClModule& module);

}  // namespace wavecc::frontend
