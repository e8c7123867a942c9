// The emulator's tessellator, clipper and rasteriser on seeded random input.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "graphics/support/scene.h"

namespace wavecc::vulkan {
namespace {

// Multiples of 1/64, which both sides project exactly if w is a power of two.
std::vector<float> randomNumbers(uint32_t count, int lowest, int highest) {
  std::mt19937 random(count);
  std::vector<float> numbers(count);
  for (float& number : numbers) number = float(lowest) + float(random() % (64 * (highest - lowest))) / 64;
  return numbers;
}

// Captured vertices show the very points, triangles and order.
TEST(Tessellator, MakesLavapipesPrimitivesForAnyLevels) {
  constexpr uint32_t kPatches = 24;
  std::vector<float> levels = randomNumbers(6 * kPatches, 0, 7);
  std::fill_n(levels.begin(), 6, 1);
  std::fill_n(levels.begin() + 10, 2, 1);
  std::fill_n(levels.begin() + 12, 2, 70);
  for (const char* modes :
       {"triangles, equal_spacing, cw", "triangles, fractional_odd_spacing",
        "triangles, fractional_even_spacing, point_mode", "quads, equal_spacing, point_mode",
        "quads, fractional_odd_spacing, cw", "quads, fractional_even_spacing", "isolines, fractional_odd_spacing"}) {
    SCOPED_TRACE(modes);
    expectSame({.vertex = "void main() {}",
                .control = R"(
                  layout(vertices = 1) out;
                  layout(binding = 0) readonly buffer Levels { float levels[]; };
                  void main() {
                    for (int i = 0; i < 4; ++i) gl_TessLevelOuter[i] = levels[6 * gl_PrimitiveID + i];
                    for (int i = 0; i < 2; ++i) gl_TessLevelInner[i] = levels[6 * gl_PrimitiveID + 4 + i];
                  })",
                .evaluation = fmt::format(R"(
                  layout({}) in;
                  layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec2 place;
                  void main() {{ place = gl_TessCoord.xy; gl_Position = vec4(2, 2, 2, 1); gl_PointSize = 1; }})",
                                          modes),
                .fragment = "",
                .patchPoints = 1,
                .vertexCount = kPatches,
                .buffers = {floats(levels)},
                .feedbackSizes = {24000}});
  }
}

constexpr const char* kFromBuffer = R"(
  layout(binding = 0) readonly buffer Corners { vec4 corners[]; };
  layout(location = 0) out vec4 colour;
  void main() {
    gl_Position = PLACE;
    gl_PointSize = 1 + gl_VertexIndex % 5 * 0.75;
    colour = fract(corners[gl_VertexIndex] * 3);
  })";

Scene scattered(const std::string& place, uint32_t vertices) {
  return {.vertex = "#define PLACE " + place + kFromBuffer,
          .vertexCount = vertices,
          .buffers = {floats(randomNumbers(4 * vertices, -1, 1))}};
}

// Each primitive adds one, so any sample that the two sides cover differently shows.
TEST(Rasteriser, CoversTheSameSamples) {
  for (const VkPrimitiveTopology topology : {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_POINT_LIST}) {
    for (const VkSampleCountFlagBits samples : {VK_SAMPLE_COUNT_1_BIT, VK_SAMPLE_COUNT_4_BIT}) {
      Scene scene = scattered("vec4(corners[gl_VertexIndex].xy * 0.875, 0.5, 1)", 300);
      scene.fragment = "layout(location = 0) out float o; void main() { o = 1; }";
      scene.topology = topology;
      scene.targets = {VK_FORMAT_R32_SFLOAT};
      scene.samples = samples;
      scene.state = [](PipelineState& state) {
        state.targets[0].blendEnable = VK_TRUE;
        state.targets[0].srcColorBlendFactor = state.targets[0].dstColorBlendFactor = VK_BLEND_FACTOR_ONE;
      };
      scene.tolerance.channel = 1e-5;
      expectSame(scene);
    }
  }
}

// A quarter of the vertices are behind the eye. The two sides cut at different planes, which moves edges a little.
TEST(Rasteriser, ClipsTrianglesThatCrossEveryPlane) {
  Scene scene = scattered("corners[gl_VertexIndex] * vec4(3, 3, 1, 2) + vec4(0, 0, 0.5, 1)", 60);
  scene.tolerance = {.channel = 3.01 / 255, .outliers = 4};
  expectSame(scene);
}

}  // namespace
}  // namespace wavecc::vulkan
