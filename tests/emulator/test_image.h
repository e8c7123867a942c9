// Runs one image or typed-buffer instruction on an image that a test has filled.
//
// The instruction finds its descriptor in s[16:23], the sampler in s[24:27], its address from v1 and its data in
// v[12:15].
#pragma once

#include <bit>
#include <functional>
#include <vector>

#include "target/image_descriptors.h"
#include "test_program.h"

namespace wavecc::emulator {

// A float or an integer, as a register holds it.
struct Word {
  Word(double value) : bits(std::bit_cast<uint32_t>(float(value))) {}
  Word(int value) : bits(value) {}
  uint32_t bits;
};

using Floats = std::array<float, 4>;

class TestImage {
 public:
  using Fill = std::function<target::Texel(uint32_t x, uint32_t y, uint32_t slice, uint32_t level, uint32_t sample)>;

  // A slice is a layer, or a depth in a 3D image.
  TestImage(const Configuration& configuration, target::ImageType type, const target::ImageShape& shape,
            uint32_t layers, const Fill& fill);

  // Gives v[12:15] of lane 0, which `data` sets first. It throws the message of a fault.
  target::Texel run(const std::string& instruction, const std::vector<Word>& address, target::Texel data = {});
  Floats floats(const std::string& instruction, const std::vector<Word>& address) {
    return std::bit_cast<Floats>(run(instruction, address));
  }

  target::ImageDescription image;
  target::SamplerDescription sampler;
  bool isNull = false;
  bool isBuffer = false;  // The descriptor is of the image's first row, as a typed buffer.
  std::vector<std::byte> bytes;

 private:
  Configuration configuration_;
};

}  // namespace wavecc::emulator
