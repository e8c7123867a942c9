// Moves texels between an image's memory and the packed form that a caller has them in.
//
// Packed texels have no padding. They run through samples, x, y, z, levels and then layers.
#pragma once

#include <span>
#include <vector>

#include "target/image_descriptors.h"

namespace wavecc::runner {

// A view of all levels and layers, with no address yet. It is an error if no image can be like that.
target::ImageDescription wholeImage(target::ImageType type, const target::ImageShape& shape, uint32_t layers = 1);

// These take a view of all of an image.
uint64_t packedBytes(const target::ImageDescription& image);
void unpackImage(const target::ImageDescription& image, std::span<const std::byte> packed, std::span<std::byte> memory);
std::vector<std::byte> packImage(const target::ImageDescription& image, std::span<const std::byte> memory);

}  // namespace wavecc::runner
