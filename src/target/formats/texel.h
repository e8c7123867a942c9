// Converts texels between their form in memory and the values that a shader sees, by Vulkan's rules.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "target/formats/formats.h"

namespace wavecc::target {

// The bits of four floats, or four integers if the format holds integers.
using Texel = std::array<uint32_t, 4>;

// Where one component of a result comes from.
enum class Select : uint8_t { Zero = 0, One = 1, X = 4, Y, Z, W };
using Swizzle = std::array<Select, 4>;
constexpr Swizzle kIdentitySwizzle = {Select::X, Select::Y, Select::Z, Select::W};

constexpr bool isChannel(Select select) { return select >= Select::X; }
constexpr unsigned channelOf(Select select) { return unsigned(select) - unsigned(Select::X); }

// The number one in a Texel of this format.
uint32_t oneIn(Format format);

// Channels that the format lacks are 0, 0, 0 and 1.
Texel unpackTexel(Format format, const std::byte* bytes);

// Rounds to the nearest value, and clamps to the format's range.
void packTexel(Format format, const Texel& texel, std::byte* bytes);

// From channels in memory order to a shader's components.
Texel swizzled(Format format, const Swizzle& swizzle, const Texel& channels);

// The other way, for a store. A channel that no component selects is zero.
Texel unswizzled(const Swizzle& swizzle, const Texel& components);

}  // namespace wavecc::target
