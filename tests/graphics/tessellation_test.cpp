// The two tessellation stages, and the memory between them.
#include <fmt/format.h>

#include "graphics/support/frame.h"

namespace wavecc::vulkan {
namespace {

constexpr const char* kEmptyVertex = "void main() {}";

// Bent, so that the picture shows where the tessellator put its vertices.
Scene tessellating(const std::string& modes) {
  return {.vertex = R"(
            layout(location = 0) out float level;
            void main() { level = 1.75 + gl_VertexIndex; })",
          .control = R"(
            layout(vertices = 4) out;
            layout(location = 0) in float level[];
            void main() {
              gl_TessLevelOuter[gl_InvocationID] = level[gl_InvocationID];
              if (gl_InvocationID == 0) gl_TessLevelInner = float[](level[2], level[1]);
            })",
          .evaluation = "layout(" + modes + R"() in;
            layout(location = 0) out vec4 colour;
            void main() {
              gl_Position = vec4(gl_TessCoord.xy * 1.75 + gl_TessCoord.yx * gl_TessCoord.yx * 0.125 - 0.947, 0, 1);
              gl_PointSize = 1;
              colour = vec4(gl_TessCoord * gl_TessCoord, gl_TessLevelOuter[1] / 4);
            })",
          .patchPoints = 4,
          .vertexCount = 4,
          .tolerance = {.channel = 3.01 / 255, .outliers = 2}};
}

TEST(Tessellation, FollowsDomainAndSpacing) {
  for (const char* modes : {"triangles, equal_spacing", "quads, fractional_odd_spacing", "isolines, equal_spacing",
                            "triangles, fractional_even_spacing, point_mode"}) {
    SCOPED_TRACE(modes);
    expectSame(tessellating(modes));
  }
}

TEST(Tessellation, IndexesACopyOfThePatch) {
  Scene scene = tessellating("quads, equal_spacing");
  scene.control = R"(
    layout(vertices = 4) out;
    layout(location = 0) in float level[];
    struct Point { float own, next, fixed_; };
    void main() {
      Point points[4];
      for (int i = 0; i < 4; ++i) points[i] = Point(level[i], level[(i + 1) % 4], level[0]);
      const Point point = points[gl_InvocationID];
      gl_TessLevelOuter[gl_InvocationID] = point.own;
      if (gl_InvocationID < 2) gl_TessLevelInner[gl_InvocationID] = point.next + point.fixed_;
    })";
  expectSame(scene);
}

// Each of these keeps the front faces, and so shows nothing with the wrong winding.
TEST(Tessellation, WindsAsTheDomainsOriginSays) {
  for (const bool lowerLeft : {false, true}) {
    for (const bool clockwise : {false, true}) {
      const VkPipelineTessellationDomainOriginStateCreateInfo origin{
          VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO, nullptr,
          VkTessellationDomainOrigin(lowerLeft)};
      Scene scene = tessellating(clockwise ? "quads, cw" : "quads, ccw");
      scene.state = [&](PipelineState& state) {
        state.tessellation.pNext = &origin;
        state.raster.cullMode = VK_CULL_MODE_BACK_BIT;
        state.raster.frontFace = clockwise != lowerLeft ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE;
      };
      expectSame(scene);
    }
  }
}

// Every way of passing a value is used, by enough patches for several workgroups. Both instances count from patch 0.
TEST(Tessellation, PassesValuesForEveryShapeOfPatch) {
  for (const auto& [in, out] : {std::pair(3U, 3U), {1U, 5U}, {7U, 2U}, {32U, 32U}}) {
    SCOPED_TRACE(fmt::format("{} control points become {}", in, out));
    const uint32_t patches = 2 + 256 / std::max({in, out, 4U});
    const std::string sizes = fmt::format("const int kIn = {}, kOut = {}, kPatches = {};\n", in, out, patches);
    expectSame({.vertex = R"(
                  layout(location = 0) out ivec2 ids;
                  layout(location = 1) out int list[3];
                  void main() {
                    ids = ivec2(gl_VertexIndex, gl_InstanceIndex);
                    list = int[](gl_VertexIndex * 3, gl_VertexIndex + 1000, -gl_VertexIndex);
                  })",
                .control = sizes + R"(
                  layout(vertices = kOut) out;
                  layout(location = 0) in ivec2 ids[];
                  layout(location = 1) in int list[][3];
                  layout(location = 0) out ivec4 first[];
                  layout(location = 1) out int second[][2];
                  layout(location = 3) patch out int instance;
                  layout(location = 4) patch out int byPoint[3];
                  void main() {
                    int own = gl_InvocationID, next = (own + 1) % kOut;
                    first[gl_InvocationID] = ivec4(ids[kIn == kOut ? gl_InvocationID : 0].x,
                                                   list[(own + 2) % kIn][gl_PrimitiveID % 3], gl_PatchVerticesIn, own);
                    if (own == 0) instance = ids[0].y;
                    for (int i = own; i < 3; i += kOut) byPoint[i] = 10 * gl_PrimitiveID + i;
                    barrier();
                    second[gl_InvocationID][own % 2] = first[next].y + byPoint[next % 3];
                    second[gl_InvocationID][1 - own % 2] = instance + 5;
                    gl_TessLevelOuter = float[](1, 1, 1, 1);
                    gl_TessLevelInner = float[](1, 1);
                  })",
                .evaluation = sizes + R"(
                  layout(triangles) in;
                  layout(location = 0) in ivec4 first[];
                  layout(location = 1) in int second[][2];
                  layout(location = 3) patch in int instance;
                  layout(location = 4) patch in int byPoint[3];
                  layout(binding = 0) buffer Result { ivec4 result[2][kPatches][3][2]; };
                  void main() {
                    int corner = int(gl_TessCoord.y + 2 * gl_TessCoord.z), point = (gl_PrimitiveID + corner) % kOut;
                    result[instance][gl_PrimitiveID][corner][0] = first[point];
                    result[instance][gl_PrimitiveID][corner][1] =
                        ivec4(second[point][corner % 2], byPoint[corner], first[kOut - 1][corner], gl_PatchVerticesIn);
                    gl_Position = vec4(2, 2, 0, 1);
                  })",
                .fragment = "",
                .patchPoints = in,
                .vertexCount = patches * in,
                .instanceCount = 2,
                .buffers = {Words(2 * patches * 3 * 2 * 4)}});
  }
}

// A level of zero drops its patch, and the fragment shader sees the patch's number.
TEST(Tessellation, DropsAndNumbersPatches) {
  expectSame({.vertex = kEmptyVertex,
              .control = R"(
                layout(vertices = 1) out;
                void main() {
                  gl_TessLevelOuter = float[](1, 2, gl_PrimitiveID % 3, 1);
                  gl_TessLevelInner = float[](2, 1);
                  gl_out[gl_InvocationID].gl_Position = vec4(gl_PrimitiveID % 16, gl_PrimitiveID / 16, 0, 0);
                })",
              .evaluation = R"(
                layout(quads) in;
                void main() { gl_Position = vec4((gl_in[0].gl_Position.xy + gl_TessCoord.xy) / 8 - 1, 0, 1); })",
              .fragment = R"(
                layout(location = 0) out vec4 target;
                void main() { target = vec4(gl_PrimitiveID & 15, gl_PrimitiveID >> 4, 3, 15) / 15; })",
              .patchPoints = 1,
              .vertexCount = 100});
}

// Each stage has an array that must live in scratch, a table of constants and a buffer, all its own.
TEST(MergedStages, KeepTheirResourcesApart) {
  const auto stage = [](int number, const char* before, const char* seed, const char* after) {
    return fmt::format(R"({1}
      layout(binding = {0}) readonly buffer Source {{ int source[]; }};
      const int kTable[9] = int[]({0}, 8, 31, 4{0}, 15, 92, 6{0}, 53, 58);
      int mixed(int seed) {{
        int local[300];
        for (int i = 0; i < source[0]; ++i) local[i] = seed * i + kTable[(seed + i) % 9];
        return local[(seed * 7 + source[1]) % source[0]] % 1000;
      }}
      void main() {{ int value = mixed({2}); {3} }})",
                       number, before, seed, after);
  };
  expectSame(
      {.vertex = stage(0, "layout(location = 0) out int a;", "gl_VertexIndex", "a = value;"),
       .control =
           stage(1, "layout(vertices = 2) out; layout(location = 0) in int a[]; layout(location = 0) out int b[];",
                 "a[gl_InvocationID + 1]", "b[gl_InvocationID] = value; gl_TessLevelOuter = float[](1, 1, 1, 1);"),
       .evaluation = stage(2, "layout(isolines) in; layout(location = 0) in int b[]; layout(location = 0) out int c;",
                           "b[int(gl_TessCoord.x)]", "c = value;"),
       .geometry = stage(3,
                         "layout(lines) in; layout(points, max_vertices = 1) out; layout(location = 0) in int c[];"
                         "layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out int d;",
                         "c[0] + c[1]", "d = value; gl_Position = vec4(2, 2, 0, 1); gl_PointSize = 1; EmitVertex();"),
       .fragment = "",
       .patchPoints = 3,
       .vertexCount = 3 * 90,
       .buffers = {{20, 1}, {17, 2}, {12, 3}, {23, 4}},
       .feedbackSizes = {92}});
}

// Narrow values, and distances that are indexed, pass through LDS twice and through the off-chip ring. The attributes
// come from a prolog. Lavapipe has the same values in 32 bits.
TEST(MergedStages, CarryNarrowValuesAndDistancesFromAProlog) {
  const auto carrying = [](const std::string& types) {
    const std::string distances = "gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[5]; }";
    return Scene{
        .vertex = types + "out " + distances + R"(;
          layout(location = 2) in vec3 given;
          layout(location = 0) out Half a;
          layout(location = 1) out Short b;
          void main() {
            a = Half(given.x); b = Short(-gl_VertexIndex);
            for (int i = 0; i < 5; ++i) gl_ClipDistance[i] = given.z + i;
          })",
        .control = types + "in " + distances + " gl_in[]; out " + distances + R"( gl_out[];
          layout(vertices = 2) out;
          layout(location = 0) in Half a[];
          layout(location = 1) in Short b[];
          layout(location = 0) out Half c[];
          layout(location = 1) patch out Short d;
          void main() {
            c[gl_InvocationID] = a[2 - gl_InvocationID]; d = b[1];
            for (int i = 0; i < 5; ++i)
              gl_out[gl_InvocationID].gl_ClipDistance[(i + gl_PrimitiveID) % 5] = gl_in[gl_InvocationID].gl_ClipDistance[i];
            gl_TessLevelOuter = float[](1, 1, 1, 1);
          })",
        .evaluation = types + "in " + distances + " gl_in[]; out " + distances + R"(;
          layout(isolines) in;
          layout(location = 0) in Half c[];
          layout(location = 1) patch in Short d;
          layout(location = 0) out Half e;
          layout(location = 1) out Short f;
          void main() {
            int end = int(gl_TessCoord.x);
            e = c[end]; f = d;
            for (int i = 0; i < 5; ++i) gl_ClipDistance[i] = gl_in[end].gl_ClipDistance[(i + end) % 5];
          })",
        .geometry = types + "in " + distances + R"( gl_in[];
          layout(lines) in;
          layout(line_strip, max_vertices = 1) out;
          layout(location = 0) in Half e[];
          layout(location = 1) in Short f[];
          layout(binding = 0) buffer Result { vec4 result[]; };
          void main() {
            int number = -int(f[0]) / 3;
            result[number] = vec4(float(e[0]), float(e[1]), int(f[1]), gl_in[1].gl_ClipDistance[number * 2 % 5]);
          })",
        .fragment = "",
        .patchPoints = 3,
        .vertexBuffers = {{{0x05040302, 0x0908f7f6, 0x17161514, 0x21222324, 0x35363738, 0x41424344, 0x51525354},
                           3,
                           {{2, VK_FORMAT_R8G8B8_SSCALED, 0}}}},
        .vertexCount = 9,
        .buffers = {Words(12)}};
  };
  Scene scene = needing(Need::NarrowVaryings, carrying("#define Half float16_t\n#define Short int16_t\n"));
  scene.state = [](PipelineState& state) { state.dynamic = {VK_DYNAMIC_STATE_VERTEX_INPUT_EXT}; };
  scene.draw = [](Frame& frame, VkCommandBuffer commands) {
    const VkVertexInputBindingDescription2EXT binding{
        VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT, nullptr, 0, 3, VK_VERTEX_INPUT_RATE_VERTEX, 1};
    const VkVertexInputAttributeDescription2EXT attribute{
        VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT, nullptr, 2, 0, VK_FORMAT_R8G8B8_SSCALED, 0};
    WAVECC_COMMAND(frame.session, vkCmdSetVertexInputEXT)(commands, 1, &binding, 1, &attribute);
    vkCmdDraw(commands, 9, 1, 0, 0);
  };
  expectSame(scene, carrying("#define Half float\n#define Short int\n"));
}

}  // namespace
}  // namespace wavecc::vulkan
