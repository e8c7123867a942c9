// What only some generations' stages can get wrong: rings, messages, and the places of the hardware's registers.
#include <fmt/format.h>

#include <numeric>

#include "graphics/support/frame.h"

namespace wavecc::vulkan {
namespace {

constexpr const char* kNumberedVertex = R"(
  layout(location = 0) out int number;
  void main() { number = gl_VertexIndex; })";

constexpr const char* kOffScreen = "gl_Position = vec4(2, 2, 0, 1); gl_PointSize = 1;";

// Both rings are reached far beyond an instruction's own offset, and one of them by an index.
TEST(StageModels, RingsCarryLargeVertices) {
  expectSame({.vertex = R"(
                layout(location = 0) out ivec4 given[9];
                void main() { for (int i = 0; i < 9; ++i) given[i] = 100 * gl_VertexIndex + 4 * i + ivec4(0, 1, 2, 3); })",
              .geometry = fmt::format(R"(
                layout(lines) in;
                layout(points, max_vertices = 24) out;
                layout(location = 0) in ivec4 given[][9];
                layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out ivec4 made[8];
                void main() {{
                  for (int n = 0; n < 1 + gl_PrimitiveIDIn % 3 * 11; ++n) {{
                    for (int i = 0; i < 7; ++i) made[i] = given[n % 2][(n + i) % 9] + given[1][i][n % 4];
                    made[7] = given[0][8];
                    {}
                    EmitVertex();
                  }}
                }})",
                                      kOffScreen),
              .fragment = "",
              .topology = VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,
              .vertexCount = 71,
              .feedbackSizes = {32 * 12 * 70}});
}

// A message from a wave with no active lane can hang the hardware. Here whole waves leave by each way there is.
TEST(StageModels, AWaveWhoseLanesHaveAllLeftEmitsNothing) {
  expectSame({.vertex = kNumberedVertex,
              .geometry = fmt::format(R"(
                layout(points) in;
                layout(line_strip, max_vertices = 7) out;
                layout(location = 0) in int number[];
                layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out int value;
                void emit(int given) {{ value = given; {} EmitVertex(); }}
                void main() {{
                  int n = number[0];
                  if (n < 130) return;
                  emit(n);
                  for (int i = 0; i < 1 + n % 4; ++i) {{
                    if (n < 260) break;
                    emit(1000 + n);
                    if (n < 390) continue;
                    if (i == 1) return;
                    EndPrimitive();
                  }}
                  emit(2000 + n);
                  EndPrimitive();
                }})",
                                      kOffScreen),
              .fragment = "",
              .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
              .vertexCount = 520,
              .feedbackSizes = {3000}});
}

// The hardware's SGPRs follow the user's, of which there are too few for these constants, and the scratch offset
// follows those of the feedback buffers.
TEST(StageModels, TheLastStageFindsItsRegistersBehindManyOthers) {
  const std::string last = fmt::format(R"(
    layout(push_constant) uniform Constants {{ int constants[30]; }};
    layout(location = 0, xfb_buffer = 1, xfb_offset = 0) out int sum;
    layout(location = 1, xfb_buffer = 3, xfb_offset = 0) out int picked;
    void finish(int seed) {{
      sum = seed;
      [[unroll]] for (int i = 0; i < 30; ++i) sum = 3 * sum + constants[i];
      int local[300];
      for (int i = 0; i < constants[9]; ++i) local[i] = seed * i;
      picked = local[seed % constants[9]];
      {}
    }})",
                                       kOffScreen);
  const std::string unrolling = "#extension GL_EXT_control_flow_attributes : require\n";
  Scene scene{.vertex = unrolling + last + "void main() { finish(gl_VertexIndex + 100 * gl_InstanceIndex); }",
              .fragment = "",
              .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
              .vertexCount = 70,
              .instanceCount = 2,
              .feedbackSizes = {1, 280, 1, 280},
              .pushConstants = Words(30)};
  std::iota(scene.pushConstants.begin(), scene.pushConstants.end(), 3);
  expectSame(scene);

  scene.vertex = kNumberedVertex;
  scene.control = R"(
    layout(vertices = 1) out;
    layout(location = 0) in int number[];
    layout(location = 0) patch out int seed;
    void main() { seed = number[0]; gl_TessLevelOuter = float[](1, 1, 1, 1); })";
  scene.evaluation = unrolling + last + R"(
    layout(isolines) in;
    layout(location = 0) patch in int seed;
    void main() { finish(2 * seed + int(gl_TessCoord.x)); })";
  scene.patchPoints = 1;
  expectSame(scene);
}

// Its inputs and its outputs have 32 locations each, and all pass through LDS. That is all that gfx6 to gfx8 have.
TEST(StageModels, TheLargestPatchFitsInLds) {
  expectSame({.vertex = R"(
                layout(location = 0) out ivec2 given[32];
                void main() { for (int i = 0; i < 32; ++i) given[i] = 100 * gl_VertexIndex + 2 * i + ivec2(0, 1); })",
              .control = R"(
                layout(vertices = 32) out;
                layout(location = 0) in ivec2 given[][32];
                layout(location = 0) out ivec4 made[][32];
                layout(binding = 0) buffer Result { ivec4 result[]; };
                void main() {
                  int own = gl_InvocationID;
                  for (int i = 0; i < 32; ++i) made[gl_InvocationID][i] = given[31 - own][(i + own) % 32].xyyx;
                  barrier();
                  result[32 * gl_PrimitiveID + own] = made[own ^ 5][own];
                })",
              .evaluation = "layout(isolines) in; void main() {}",
              .fragment = "",
              .patchPoints = 32,
              .vertexCount = 64,
              .buffers = {Words(4 * 64)}});
}

}  // namespace
}  // namespace wavecc::vulkan
