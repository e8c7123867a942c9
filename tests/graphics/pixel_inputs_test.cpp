// The inputs of fragment shaders, against lavapipe.
#include <gtest/gtest.h>

#include "graphics/support/frame.h"
#include "graphics/support/shade.h"

namespace wavecc::vulkan {
namespace {

// Passes one `type` with the qualifier, made from `value`.
Scene passing(const std::string& qualifier, const std::string& type, const std::string& value, const std::string& use) {
  return {.vertex = "layout(location = 3) " + qualifier + " out " + type +
                    " v; void main() { int n = gl_VertexIndex;\n" + "gl_Position = kCorners[n]; v = " + type + "(" +
                    value + "); }",
          .fragment = "layout(location = 3) " + qualifier + " in " + type + " v; layout(location = 0) out vec4 o;\n" +
                      "void main() { o = vec4(" + use + "); }"};
}

TEST(PixelInputs, FollowTheirQualifiers) {
  for (const char* qualifier : {"smooth", "noperspective", "flat", "centroid", "sample", "noperspective sample"}) {
    for (const VkSampleCountFlagBits samples : {VK_SAMPLE_COUNT_1_BIT, VK_SAMPLE_COUNT_4_BIT}) {
      SCOPED_TRACE(qualifier);
      Scene scene = passing(qualifier, "vec3", "n == 1, n == 2, 0.25 * n", "v, 1");
      scene.samples = samples;
      // Where the centroid of a partly covered pixel lies is the implementation's choice.
      scene.tolerance = {.channel = qualifier == std::string("centroid") && samples > 1 ? 0.08 : 0.015};
      expectSame(scene);
    }
  }
}

TEST(PixelInputs, MayHaveAnyWidth) {
  expectSame(passing("flat", "ivec2", "n - 7, 100000", "v.x / -16.0, v.y == 100000, 0, 1"));
  expectSame(passing("flat", "dvec2", "n + 1e-10lf, 0.5", "v.x * 5e9lf, v.y, 0, 1"));
  expectSame(needing(Need::NarrowVaryings, passing("smooth", "f16vec2", "n == 1, 0.25 * n", "v, 0, 1")),
             passing("smooth", "vec2", "n == 1, 0.25 * n", "v, 0, 1"));
  expectSame(needing(Need::NarrowVaryings, passing("flat", "int16_t", "n - 3", "int(v) / -4.0")),
             passing("flat", "int", "n - 3", "v / -4.0"));
}

TEST(PixelInputs, CanAddressALoadInDivergentCode) {
  Scene scene = passing("flat", "int", "n + 2", "v");
  scene.fragment = R"(
    layout(location = 3) flat in int v; layout(location = 0) out vec4 o;
    layout(binding = 0) readonly buffer Table { float table[]; };
    void main() { o = vec4(1); if (int(gl_FragCoord.x) % 3 == 0) o.x = table[v]; })";
  scene.buffers = {floats({0.125, 0.25, 0.5})};
  expectSame(scene);
}

// As on RADV, the weights go on in a straight line from the centre, which strong perspective makes a little wrong.
TEST(PixelInputs, CanBeInterpolatedElsewhere) {
  expectSame(passing("noperspective", "vec2", "n == 1, n == 2",
                     "16 * (interpolateAtOffset(v, vec2(0.375, -0.25)) - v) + 0.5, 0, 1"),
             passing("noperspective", "vec2", "n == 1, n == 2", "6 * dFdx(v) - 4 * dFdy(v) + 0.5, 0, 1"));
  expectSame(
      {.fragment = shade("o = interpolateAtOffset(colour, vec2(0.375, -0.25));"), .tolerance = {.channel = 0.035}});
  for (const char* body : {"o = interpolateAtSample(colour, at.x & 3);", "o = interpolateAtSample(colour, 2);",
                           "o = vec4(gl_SamplePosition, gl_SampleID / 4.0, gl_SampleMaskIn[0] / 8.0);"})
    expectSame({.fragment = shade(body), .samples = VK_SAMPLE_COUNT_4_BIT, .tolerance = {.channel = 0.035}});
}

TEST(PixelInputs, GiveEachVertexAndItsWeight) {
  // Lavapipe lacks these, but must interpolate to the same.
  const Scene reference = passing("smooth", "vec3", "n == 1, n == 2, 0.25 * n", "v, 1");
  Scene scene = reference;
  scene.fragment = R"(
    layout(location = 3) pervertexEXT in vec3 v[]; layout(location = 0) out vec4 o;
    void main() {
      o = vec4(0, 0, 0, 1);
      for (int i = 0; i < 3 + int(gl_FragCoord.z); ++i) o.rgb += v[i] * gl_BaryCoordEXT[i];
    })";
  expectSame(needing(Need::Barycentrics, scene), reference);
  scene.fragment = R"(
    layout(location = 3) __explicitInterpAMD in vec3 v; layout(location = 0) out vec4 o;
    void main() {
      vec2 w = gl_BaryCoordSmoothAMD;
      o = vec4(interpolateAtVertexAMD(v, 1) * w.x + interpolateAtVertexAMD(v, 2) * w.y +
               interpolateAtVertexAMD(v, 0) * (1 - w.x - w.y), 1);
    })";
  expectSame(scene, reference);
}

TEST(PixelInputs, IncludeTheFragmentsPlaceAndFace) {
  expectSame({.fragment = shade("o = vec4(gl_FragCoord.xy / 32, gl_FragCoord.z, gl_FragCoord.w / 2);")});
  for (const VkFrontFace face : {VK_FRONT_FACE_CLOCKWISE, VK_FRONT_FACE_COUNTER_CLOCKWISE})
    expectSame({.fragment = shade("o = vec4(gl_FrontFacing);"),
                .state = [face](PipelineState& state) { state.raster.frontFace = face; }});
}

TEST(PixelInputs, WeighTheVerticesOfPointsAndLines) {
  const std::string weigh = "layout(location = 0) out vec4 o; void main() { o = vec4(gl_BaryCoordEXT, 1); }";
  for (const VkPrimitiveTopology topology : {VK_PRIMITIVE_TOPOLOGY_POINT_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_LIST}) {
    // Lavapipe interpolates the weights that the specification gives each vertex.
    Scene reference = {
        .vertex =
            "layout(location = 0) out vec4 colour; void main() { int n = gl_VertexIndex;"
            "gl_Position = vec4(n - 0.5, 0.03125, 0.5, 1); gl_PointSize = 5; colour = vec4(1 - n, n, 0, 1); }",
        .topology = topology,
        .vertexCount = topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST ? 1U : 2U,
        .tolerance = {.outliers = 2}};
    Scene scene = reference;
    scene.fragment = weigh;
    expectSame(needing(Need::Barycentrics, scene), reference);
  }
  const std::string toPoint = R"(
    layout(triangles) in; layout(points, max_vertices = 1) out;
    void main() { gl_Position = vec4(0, 0, 0.5, 1); gl_PointSize = 4; EmitVertex(); })";
  expectSame(
      needing(Need::Barycentrics, {.geometry = toPoint, .fragment = weigh}),
      {.geometry = toPoint, .fragment = "layout(location = 0) out vec4 o; void main() { o = vec4(1, 0, 0, 1); }"});
}

}  // namespace
}  // namespace wavecc::vulkan
