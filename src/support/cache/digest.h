// The hash that names cache entries and builds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace wavecc {

using Bytes = std::span<const std::byte>;
using Digest = std::array<uint8_t, 16>;

Digest digestOf(Bytes bytes);

}  // namespace wavecc
