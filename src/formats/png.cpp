#include "formats/png.h"

#include <png.h>

#include <memory>

#include "support/diagnostic.h"

namespace wavecc::formats {

Picture decodePng(std::string_view bytes, uint64_t mostPixels) {
  png_image image{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, void (*)(png_image*)> guard(&image, png_image_free);
  const auto require = [&](int succeeded) {
    if (!succeeded) failInvalid(Origin::Unknown, "it is not a sound PNG file: {}", std::string_view(image.message));
  };
  require(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()));
  const uint64_t pixels = uint64_t{image.width} * image.height;
  if (pixels > mostPixels) failUnsupported(Origin::Unknown, "{}x{} pixels are too many", image.width, image.height);

  image.format = PNG_FORMAT_RGBA;
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // Otherwise 16-bit values would count as linear, and change.
  Picture picture{image.width, image.height, std::string(pixels * Picture::kPixelBytes, '\0')};
  require(png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr));
  return picture;
}

std::string encodePng(const Picture& picture) {
  png_image image{
      .version = PNG_IMAGE_VERSION, .width = picture.width, .height = picture.height, .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (!png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0, nullptr))
    failUnsupported(Origin::Unknown, "the image cannot be a PNG file: {}", std::string_view(image.message));
  bytes.resize(size);
  return bytes;
}

}  // namespace wavecc::formats
