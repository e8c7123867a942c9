// Geometry shaders, and transform feedback from each stage that can be the last.
#include <fmt/format.h>

#include "graphics/support/frame.h"

namespace wavecc::vulkan {
namespace {

constexpr const char* kNumberedVertex = R"(
  layout(location = 0) out int number;
  void main() { number = gl_VertexIndex; })";

constexpr const char* kFlatColour = R"(
  layout(location = 0) flat in vec4 colour;
  layout(location = 0) out vec4 target;
  void main() { target = gl_FrontFacing ? colour : colour.bgra; })";

constexpr VkPipelineRasterizationProvokingVertexStateCreateInfoEXT kLastProvokes = {
    VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT, nullptr,
    VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT};

void provokeLast(PipelineState& state) { state.raster.pNext = &kLastProvokes; }

// Each invocation draws a strip in a cell of its own, 8 by 2 pixels, with `count` vertices and a cut after `cut`.
Scene strips(const std::string& count, const std::string& cut) {
  return {.vertex = kNumberedVertex,
          .geometry = fmt::format(R"(
            layout(points, invocations = 2) in;
            layout(triangle_strip, max_vertices = 8) out;
            layout(location = 0) in int number[];
            layout(location = 0) flat out vec4 colour;
            void main() {{
              int cell = 2 * number[0] + gl_InvocationID;
              for (int i = 0; i < {}; ++i) {{
                gl_Position = vec4(vec2(cell % 4 * 8 + i / 2 * 2.625, cell / 4 * 2 + i % 2 * 2) / 16 - 1, 0, 1);
                colour = vec4(i / 8.0, gl_PrimitiveIDIn / 32.0, 1, 1);
                EmitVertex();
                if (i == {}) EndPrimitive();
              }}
            }})",
                                  count, cut),
          .fragment = kFlatColour,
          .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
          .vertexCount = 32};
}

TEST(GeometryShaders, DrawStripsOfFixedAndVaryingLength) {
  for (const auto& [count, cut] : {std::pair("8", "3"), {"5", "9"}, {"cell / 16 % 2 * (cell % 9)", "cell % 5"}}) {
    SCOPED_TRACE(count);
    expectSame(strips(count, cut));
  }
}

TEST(GeometryShaders, ReadEveryKindOfPrimitive) {
  const std::pair<VkPrimitiveTopology, const char*> kinds[] = {
      {VK_PRIMITIVE_TOPOLOGY_LINE_STRIP, "lines"},
      {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, "triangles"},
      {VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY, "lines_adjacency"},
      {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY, "triangles_adjacency"}};
  for (const auto& [topology, name] : kinds) {
    SCOPED_TRACE(name);
    expectSame({.vertex = R"(
                  layout(location = 0) out int list[2];
                  void main() { list = int[](gl_VertexIndex, 1000 + gl_VertexIndex); gl_Position = vec4(gl_VertexIndex); })",
                .geometry = fmt::format("layout({}) in;", name) + R"(
                  layout(line_strip, max_vertices = 1) out;
                  layout(location = 0) in int list[][2];
                  layout(binding = 0) buffer Result { ivec4 result[]; };
                  void main() {
                    int id = gl_PrimitiveIDIn, corners = gl_in.length();
                    result[id] = ivec4(list[0][1], list[corners - 1][0], list[id % corners][id / 8 % 2],
                                       gl_in[(id + 1) % corners].gl_Position.y);
                  })",
                .fragment = "",
                .topology = topology,
                .vertexCount = 420,
                .buffers = {Words(4 * 420)}});
  }
}

// Together they would emit more vertices than a workgroup has lanes.
TEST(GeometryShaders, GiveLargeInvocationsAWorkgroupEach) {
  expectSame({.vertex = kNumberedVertex,
              .geometry = R"(
                layout(points, invocations = 3) in;
                layout(points, max_vertices = 100) out;
                layout(location = 0) in int number[];
                void main() {
                  for (int i = 0; i < 100 - 20 * gl_InvocationID; ++i) {
                    gl_Position = vec4((vec2(i % 32, i / 32 + 4 * gl_InvocationID + 12 * number[0]) + 0.5) / 16 - 1, 0, 1);
                    gl_PointSize = 1;
                    gl_Layer = i % 2;
                    gl_PrimitiveID = i;
                    EmitVertex();
                  }
                })",
              .fragment = R"(
                layout(location = 0) out vec4 target;
                void main() { target = vec4(gl_PrimitiveID / 128.0, 1, 0, 1); })",
              .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
              .vertexCount = 2,
              .layers = 2});
}

// Lavapipe draws only stream 0, so its shader has the two the other way round.
TEST(GeometryShaders, DrawTheStreamThatIsChosen) {
  const auto drawing = [](uint32_t drawn) {
    return Scene{.vertex = kNumberedVertex,
                 .geometry = fmt::format(R"(
                   layout(points) in;
                   layout(points, max_vertices = 2) out;
                   layout(location = 0) in int number[];
                   layout(stream = {0}) out gl_PerVertex {{ vec4 gl_Position; float gl_PointSize; }};
                   layout(location = 0, stream = {0}) out vec4 colour;
                   layout(location = 1, stream = {1}, xfb_buffer = 0, xfb_offset = 0) out int other;
                   void main() {{
                     other = number[0];
                     EmitStreamVertex({1});
                     colour = vec4(number[0] / 32.0);
                     gl_Position = vec4((vec2(number[0]) + 0.5) / 16 - 1, 0, 1);
                     gl_PointSize = 1;
                     EmitStreamVertex({0});
                   }})",
                                         drawn, 1 - drawn),
                 .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                 .vertexCount = 32,
                 .feedbackSizes = {32}};
  };
  const VkPipelineRasterizationStateStreamCreateInfoEXT stream{
      VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT, nullptr, 0, 1};
  Scene scene = drawing(1);
  scene.state = [&](PipelineState& state) { state.raster.pNext = &stream; };
  expectSame(scene, drawing(0));
}

// Draws twice, and counts the primitives of one stream.
std::function<void(Frame&, VkCommandBuffer)> drawCounting(uint32_t vertices, uint32_t stream) {
  return [=](Frame& frame, VkCommandBuffer commands) {
    VkQueryPool pool = frame.query(VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT);
    WAVECC_COMMAND(frame.session, vkCmdBeginQueryIndexedEXT)(commands, pool, 0, 0, stream);
    vkCmdDraw(commands, vertices, 1, 0, 0);
    vkCmdDraw(commands, vertices, 1, 7, 0);
    WAVECC_COMMAND(frame.session, vkCmdEndQueryIndexedEXT)(commands, pool, 0, stream);
  };
}

// The second buffer fills up during the second draw, in the middle of a primitive, which stops the first too.
TEST(Feedback, CapturesVerticesInOrderUntilABufferIsFull) {
  for (const auto& [topology, corners] : {std::pair(VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 1U),
                                          {VK_PRIMITIVE_TOPOLOGY_LINE_STRIP, 2U},
                                          {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, 3U}}) {
    SCOPED_TRACE(topology);
    Scene scene{.vertex = R"(
                  layout(xfb_buffer = 0, xfb_stride = 32) out;
                  layout(location = 0, xfb_buffer = 0, xfb_offset = 4) out ivec3 triple;
                  layout(location = 1, xfb_buffer = 0, xfb_offset = 20) out float pair[2];
                  layout(location = 3, xfb_buffer = 1, xfb_offset = 0) out int single;
                  void main() {
                    triple = gl_VertexIndex + ivec3(0, 1000, 2000);
                    pair = float[](gl_VertexIndex, 0.5);
                    single = -gl_VertexIndex;
                    gl_Position = vec4(2, 2, 0, 1);
                    gl_PointSize = 1;
                  })",
                .fragment = "",
                .topology = topology,
                .feedbackSizes = {8 * 600 * corners, 451 * corners - 1},
                .draw = drawCounting(300, 0)};
    expectSame(scene);
    scene.state = provokeLast;
    if (corners == 3) expectSame(scene);
  }
}

TEST(Feedback, CapturesStripsAsTheyAreDrawn) {
  Scene scene = strips("cell % 9", "cell % 5");
  const std::string plain = "layout(location = 0) flat out";
  scene.geometry.replace(scene.geometry.find(plain), plain.size(),
                         "layout(location = 0, xfb_buffer = 0, xfb_offset = 0) flat out");
  // Vulkan leaves open in which order the invocations of different primitives are captured.
  scene.geometry.replace(scene.geometry.find("invocations = 2"), 15, "invocations = 1");
  scene.vertexCount = 80;
  scene.feedbackSizes = {2400};
  expectSame(scene);
  scene.state = provokeLast;
  expectSame(scene);
}

TEST(Feedback, KeepsStreamsApart) {
  for (const uint32_t counted : {0, 2}) {
    expectSame({.vertex = kNumberedVertex,
                .geometry = R"(
                  layout(points) in;
                  layout(points, max_vertices = 6) out;
                  layout(location = 0) in int number[];
                  layout(location = 0, stream = 0, xfb_buffer = 1, xfb_offset = 0) out vec4 colour;
                  layout(location = 1, stream = 2, xfb_buffer = 0, xfb_offset = 0) out ivec2 other;
                  void main() {
                    int n = number[0];
                    for (int i = 0; i < n % 4; ++i) {
                      other = ivec2(n, i);
                      EmitStreamVertex(2);
                    }
                    if (n % 3 == 0) return;
                    colour = vec4(n / 256.0, 0.5, 1, 1);
                    gl_Position = vec4((vec2(n % 32, n / 32) + 0.5) / 16 - 1, 0, 1);
                    gl_PointSize = 1;
                    EmitStreamVertex(0);
                  })",
                .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                .feedbackSizes = {700, 1000},
                .draw = drawCounting(150, counted)});
  }
}

TEST(Feedback, CapturesTessellatedLines) {
  expectSame({.vertex = "void main() {}",
              .control = R"(
                layout(vertices = 1) out;
                void main() { gl_TessLevelOuter = float[](1, 1 << gl_PrimitiveID % 3, 0, 0); })",
              .evaluation = R"(
                layout(isolines) in;
                layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec2 place;
                void main() { place = vec2(gl_PrimitiveID, gl_TessCoord.x); gl_Position = vec4(2, 2, 0, 1); })",
              .fragment = "",
              .patchPoints = 1,
              .vertexCount = 90,
              .feedbackSizes = {850}});
}

// What the second buffer gets is undefined, so it has room for nothing, and then the first must get nothing either.
TEST(Feedback, StopsAtAFullBufferWhoseOutputsAreNeverWritten) {
  const std::string outputs = R"(
    layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out int written;
    layout(location = 1, xfb_buffer = 1, xfb_offset = 0) out ivec2 unwritten;
    layout(constant_id = 0) const bool kWrites = false;
    void finish(int number) {
      written = number;
      if (kWrites) unwritten = ivec2(1);
      gl_Position = vec4(2, 2, 0, 1);
      gl_PointSize = 1;
    })";
  Scene scene{.vertex = outputs + "void main() { finish(gl_VertexIndex); }",
              .fragment = "",
              .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
              .feedbackSizes = {10, 1},
              .draw = drawCounting(5, 0)};
  expectSame(scene);
  scene.vertex = kNumberedVertex;
  scene.geometry = "layout(points) in; layout(points, max_vertices = 1) out; layout(location = 0) in int number[];" +
                   outputs + "void main() { finish(number[0]); EmitVertex(); }";
  expectSame(scene);
}

}  // namespace
}  // namespace wavecc::vulkan
