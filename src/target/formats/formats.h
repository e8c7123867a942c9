// The formats of texels in images and typed buffers. The rows are in formats.def.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "target/chip.h"

namespace wavecc::target {

enum class Format : uint8_t {
#define FORMAT(name, ...) name,
#include "target/formats/formats.def"
  Count,
};

// A Float channel of 10 or 11 bits has no sign. Srgb leaves the fourth channel linear. A scaled channel
// holds an integer, and reads as a float.
enum class NumericType : uint8_t { Unorm, Snorm, Srgb, Uint, Sint, Float, Uscaled, Sscaled, SharedExponent };

struct FormatInfo {
  std::string_view name;  // As the enumerator is spelled.
  uint16_t gfx10Number;
  uint16_t gfx11Number;
  NumericType type;
  std::array<uint8_t, 4> bits;  // Zero for a channel that the format lacks.

  constexpr uint32_t channels() const { return 1 + (bits[1] != 0) + (bits[2] != 0) + (bits[3] != 0); }
  constexpr uint32_t bytes() const { return (bits[0] + bits[1] + bits[2] + bits[3] + 7) / 8; }
  constexpr bool isInteger() const { return type == NumericType::Uint || type == NumericType::Sint; }
  constexpr bool isScaled() const { return type == NumericType::Uscaled || type == NumericType::Sscaled; }
  constexpr bool suitsImages() const { return bytes() != 12 && !isScaled(); }
  // The field of a buffer descriptor is too narrow for the others.
  constexpr bool suitsBuffers() const { return gfx10Number < 128; }
};

const FormatInfo& info(Format format);

// The number that stands for a format in the typed buffers and typed instructions of `chip`, and back. Without
// UnifiedFormats it is the data format, and from bit 4 on the number format.
uint32_t formatNumber(const Chip& chip, Format format);
std::optional<Format> findFormat(const Chip& chip, uint32_t number);

// The same for images, whose data format has six bits.
uint32_t imageFormatNumber(const Chip& chip, Format format);
std::optional<Format> findImageFormat(const Chip& chip, uint32_t number);

}  // namespace wavecc::target
