#include "support/cache/digest.h"

// One shared library fewer shortens every start-up.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

namespace wavecc {

Digest digestOf(Bytes bytes) { return std::bit_cast<Digest>(XXH3_128bits(bytes.data(), bytes.size())); }

}  // namespace wavecc
