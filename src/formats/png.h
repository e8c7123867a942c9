// PNG files, as pictures of 8-bit sRGB with alpha.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wavecc::formats {

struct Picture {
  static constexpr size_t kPixelBytes = 4;

  uint32_t width = 0;
  uint32_t height = 0;
  std::string pixels;  // Red, green, blue and alpha, from the top left.
};

// Takes any kind of PNG. Throws an Error if the bytes are none, or hold over `mostPixels`.
Picture decodePng(std::string_view bytes, uint64_t mostPixels);
std::string encodePng(const Picture& picture);

}  // namespace wavecc::formats
