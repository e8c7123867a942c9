// The hash that names entries and builds.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "wavecc/wavecc.h"

namespace wavecc::compiler {

using Bytes = std::span<const std::byte>;
using Digest = std::array<uint8_t, WAVECC_KEY_BYTES>;

Digest digestOf(Bytes bytes);

// Of the program or shared library that this code is linked into.
const Digest& buildId();

}  // namespace wavecc::compiler
