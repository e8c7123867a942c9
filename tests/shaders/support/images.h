// Shaders with images in which each texel tells where it lies, so that a result shows which one was read.
#pragma once

#include <gtest/gtest.h>

#include "shaders/support/shader.h"

namespace wavecc::shaders {

using Place = std::array<uint32_t, 4>;  // x, y, the slice or layer, and the level or sample.

// Packs the leading components of `texelAt` for every place, as the image's format of 32-bit channels wants them.
Bytes texelsOf(const harness::Image& image, const std::function<Place(Place)>& texelAt = std::identity());

// Binds an image whose texels are their places. The set is 1.
void addImage(Shader& shader, uint32_t binding, const harness::Image& image, uint32_t element = 0);

// With the extensions for images, and `SET(binding)` to start the layout of one.
Shader imageShader(const std::string& glsl);

void putFloats(Lane& lane, std::initializer_list<Real> values, Real tolerance = 0);

class ImageTest : public testing::Test {
 protected:
  void SetUp() override {
    if (harness::configurations()[0].isPeer()) GTEST_SKIP() << "the peer takes no images";
  }
};

}  // namespace wavecc::shaders
