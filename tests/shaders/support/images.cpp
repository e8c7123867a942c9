#include "shaders/support/images.h"

#include <algorithm>
#include <bit>

namespace wavecc::shaders {

Bytes texelsOf(const harness::Image& image, const std::function<Place(Place)>& texelAt) {
  const target::ImageShape& shape = image.shape;
  const target::FormatInfo& format = target::info(shape.format);
  std::vector<uint32_t> words;
  for (uint32_t index = 0; index < image.layers * shape.levels; ++index) {
    const uint32_t level = index % shape.levels;
    const auto side = [&](unsigned axis) { return std::max(shape.size[axis] >> level, 1U); };
    for (uint32_t i = 0; i < side(0) * side(1) * side(2) * shape.samples; ++i) {
      const uint32_t at = i / shape.samples;
      const Place texel = texelAt({at % side(0), at / side(0) % side(1), at / side(0) / side(1) + index / shape.levels,
                                   level + i % shape.samples});
      for (const uint32_t value : std::span(texel).first(format.channels()))
        words.push_back(format.isInteger() ? value : std::bit_cast<uint32_t>(float(value)));
    }
  }
  return bytesOf(words);
}

void addImage(Shader& shader, uint32_t binding, const harness::Image& image, uint32_t element) {
  shader.buffer({1, binding, element}, texelsOf(image)).image({1, binding, element}, image);
}

Shader imageShader(const std::string& glsl) {
  return Shader(R"(
#extension GL_AMD_gpu_shader_half_float_fetch : enable
#extension GL_AMD_shader_fragment_mask : enable
#extension GL_AMD_shader_image_load_store_lod : enable
#extension GL_AMD_texture_gather_bias_lod : enable
#extension GL_ARB_sparse_texture2 : enable
#extension GL_ARB_sparse_texture_clamp : enable
#extension GL_EXT_samplerless_texture_functions : enable
#extension GL_EXT_shader_image_load_formatted : enable
#define SET(number) set = 1, binding = number
)" + glsl);
}

void putFloats(Lane& lane, std::initializer_list<Real> values, Real tolerance) {
  for (const Real value : values) lane.put(Expected::between(kFloat, value - tolerance, value + tolerance));
}

}  // namespace wavecc::shaders
