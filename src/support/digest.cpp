#include "support/digest.h"

#include <xxhash.h>

#include <bit>

namespace wavecc {

Digest digestOf(Bytes bytes) { return std::bit_cast<Digest>(XXH3_128bits(bytes.data(), bytes.size())); }

}  // namespace wavecc
