// Vertex shaders: what they fetch, what the draw tells them, and what they hand to the rasteriser.
#include <fmt/format.h>

#include <numeric>

#include "graphics/support/frame.h"
#include "target/formats/api_formats.h"

namespace wavecc::vulkan {
namespace {

constexpr uint32_t kVertices = 5;

// No half or float in it is infinite, a NaN or denormal, wherever it starts.
Words plainBytes(size_t words) {
  uint32_t state = 7;
  Words data(words);
  for (uint32_t& word : data) {
    state = state * 1664525 + 1013904223;
    word = ((state ^ state >> 16) & 0xbbbbbbbb) | 0x04040404;
  }
  return data;
}

// Each vertex copies `values` to buffer 0. They are uvec4 expressions.
Scene recording(const std::string& declarations, const std::vector<std::string>& values) {
  std::string body;
  for (size_t i = 0; i < values.size(); ++i)
    body += fmt::format("result[gl_VertexIndex * {} + {}] = {};\n", values.size(), i, values[i]);
  return {.vertex = declarations + "layout(binding = 0) buffer Result { uvec4 result[]; };\n" +
                    "void main() { gl_Position = vec4(2, 2, 0, 1); gl_PointSize = 1;\n" + body + "}",
          .fragment = "",
          .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
          .vertexCount = kVertices,
          .buffers = {Words(4 * kVertices * values.size())}};
}

// Only as aligned as Vulkan asks, or else as well as the hardware could wish.
Scene fetching(std::span<const target::ApiFormat* const> formats, bool isTight, const char* swizzle) {
  std::string declarations;
  std::vector<std::string> values;
  std::vector<VertexBuffer> buffers;
  for (const target::ApiFormat* format : formats) {
    const auto location = uint32_t(values.size());
    const bool isInteger = info(format->hardware).isInteger();
    const char* prefix = !isInteger ? "" : format->type() == target::NumericType::Sint ? "i" : "u";
    declarations += fmt::format("layout(location = {0}) in {1}vec4 a{0};\n", location, prefix);
    values.push_back(fmt::format("{}(a{}.{})", isInteger ? "uvec4" : "floatBitsToUint", location, swizzle));
    const uint32_t unit = format->name.ends_with("PACK32") ? 4 : format->bits(0) / 8;
    buffers.push_back(
        {plainBytes(64), isTight ? 5 * unit : 32, {{location, VkFormat(format->number), isTight ? unit : 8}}});
  }
  // A float in the same binding tells the compiler that the addresses are multiples of four.
  for (uint32_t i = 0; i < formats.size() && !isTight; ++i) {
    const auto location = uint32_t(values.size());
    declarations += fmt::format("layout(location = {0}) in uint a{0};\n", location);
    values.push_back(fmt::format("uvec4(a{})", location));
    buffers[i].attributes.push_back({location, VK_FORMAT_R32_UINT, 0});
  }
  Scene scene = recording(declarations, values);
  scene.vertexBuffers = buffers;
  scene.tolerance.bufferFloats = info(formats[0]->hardware).isInteger() ? 0 : 1e-6;
  return scene;
}

TEST(VertexFetch, ReadsEveryFormatAtEveryAlignment) {
  std::vector<const target::ApiFormat*> kinds[2];
  for (const target::ApiFormat& format : target::apiFormats()) {
    // The next test has those that lavapipe lacks.
    if (!format.suitsVertices() || format.bits(0) > 32 || format.hardware == target::Format::Rgb10A2Sint) continue;
    kinds[info(format.hardware).isInteger()].push_back(&format);
  }
  for (const std::span<const target::ApiFormat* const> formats : kinds) {
    for (size_t first = 0; first < formats.size(); first += 16) {
      const auto some = formats.subspan(first, std::min<size_t>(16, formats.size() - first));
      SCOPED_TRACE(fmt::format("from {}", some[0]->name));
      expectSame(fetching(some, true, "xyzw"));
      expectSame(fetching(some, false, first % 32 ? "xyzw" : "wyyw"));
    }
  }
}

TEST(VertexFetch, ReadsWideNarrowAndSignedPackedInputs) {
  Scene scene = recording(R"(
    layout(location = 0) in dvec3 wide;
    layout(location = 2) in double single;
    layout(location = 3) in f16vec2 halves;
    layout(location = 4) in i16vec2 shorts;
    layout(location = 5, component = 1) in vec2 middle;
    layout(location = 6) in ivec4 tens;)",
                          {"uvec4(unpackDouble2x32(wide.x), unpackDouble2x32(wide.z))",
                           "uvec4(unpackDouble2x32(single), floatBitsToUint(vec2(halves)))",
                           "uvec4(ivec2(shorts), floatBitsToUint(middle))", "uvec4(tens)"});
  scene.vertexBuffers = {{plainBytes(1024),
                          56,
                          {{0, VK_FORMAT_R64G64B64_SFLOAT, 8},
                           {2, VK_FORMAT_R64_SFLOAT, 0},
                           {3, VK_FORMAT_R16G16_SFLOAT, 34},
                           {4, VK_FORMAT_R8G8_SINT, 39},
                           {5, VK_FORMAT_R32G32B32_SFLOAT, 2040},
                           {6, VK_FORMAT_A2R10G10B10_SINT_PACK32, 44}}}};
  scene.needs = Need::NarrowVaryings;
  Scene reference =
      recording(R"(
    layout(location = 0) in uvec4 low;
    layout(location = 1) in uvec2 high;
    layout(location = 2) in uvec2 single;
    layout(location = 3) in vec2 halves;
    layout(location = 4) in ivec2 shorts;
    layout(location = 5) in uvec3 whole;
    layout(location = 6) in int tens;)",
                {"uvec4(low.xy, high)", "uvec4(single, floatBitsToUint(halves))", "uvec4(shorts, whole.yz)",
                 "uvec4(ivec4(tens << 2, tens << 12, tens << 22, tens) >> ivec4(22, 22, 22, 30))"});
  reference.vertexBuffers = {{plainBytes(1024),
                              56,
                              {{0, VK_FORMAT_R32G32B32A32_UINT, 8},
                               {1, VK_FORMAT_R32G32_UINT, 24},
                               {2, VK_FORMAT_R32G32_UINT, 0},
                               {3, VK_FORMAT_R16G16_SFLOAT, 34},
                               {4, VK_FORMAT_R8G8_SINT, 39},
                               {5, VK_FORMAT_R32G32B32_UINT, 2040},
                               {6, VK_FORMAT_R32_SINT, 44}}}};
  expectSame(scene, reference);
}

TEST(VertexFetch, ReadsAnAttributeThatLiesPastTheStride) {
  Scene scene = recording("layout(location = 0) in uvec4 across; layout(location = 1) in uvec2 beyond;",
                          {"across", "beyond.xyxy"});
  scene.vertexBuffers = {{plainBytes(64), 16, {{0, VK_FORMAT_R32G32B32A32_UINT, 4}, {1, VK_FORMAT_R32G32_UINT, 40}}}};
  expectSame(scene);
}

TEST(VertexFetch, FollowsDivisorsAndTheDrawsParameters) {
  Words numbers(256);
  std::iota(numbers.begin(), numbers.end(), 100);
  const auto buffer = [&](uint32_t location, bool perInstance, uint32_t divisor) {
    return VertexBuffer{numbers, 4, {{location, VK_FORMAT_R32_UINT, 0}}, perInstance, divisor};
  };
  expectSame({.vertex = R"(
                layout(location = 0) in uint perVertex;
                layout(location = 1) in uint perInstance;
                layout(location = 2) in uint perThree;
                layout(location = 3) in uint perDraw;
                layout(binding = 0) buffer Result { uvec4 result[2][8][3][2]; };
                void main() {
                  gl_Position = vec4(2, 2, 0, 1);
                  int instance = gl_InstanceIndex - gl_BaseInstance, vertex = gl_VertexIndex - gl_BaseVertex;
                  result[gl_DrawID][instance][vertex][0] = uvec4(perVertex, perInstance, perThree, perDraw);
                  result[gl_DrawID][instance][vertex][1] = uvec4(gl_VertexIndex, gl_InstanceIndex, gl_BaseVertex, 1);
                })",
              .fragment = "",
              .vertexBuffers = {buffer(0, false, 1), buffer(1, true, 1), buffer(2, true, 3), buffer(3, true, 0)},
              .indices = {2, 0, 1},
              .buffers = {Words(4 * 2 * 8 * 3 * 2)},
              .draw = [](Frame& frame, VkCommandBuffer commands) {
                const TestBuffer draws = frame.session.buffer({3, 8, 0, 11, 5, 3, 4, 0, 40, 0});
                vkCmdDrawIndexedIndirect(commands, draws.handle, 0, 2, 20);
              }});
}

constexpr const char* kShowPrimitive = R"(
  layout(location = 0) out vec4 target;
  void main() { target = vec4(gl_PrimitiveID & 15, gl_PrimitiveID >> 4, 3, 15) / 15; })";

// The strip winds along rows of cells, and has more triangles than one workgroup takes.
TEST(VertexExports, TellThePixelStageItsPrimitive) {
  for (const VkPrimitiveTopology topology :
       {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY}) {
    SCOPED_TRACE(topology);
    expectSame({.vertex = R"(
                  void main() {
                    int row = gl_VertexIndex / 18, column = gl_VertexIndex % 18 / 2;
                    vec2 cell = vec2(row % 2 == 0 ? column : 8 - column, row + gl_VertexIndex % 2 + gl_VertexIndex / 2 % 2 * 0.5);
                    gl_Position = vec4((cell * vec2(3, 2) + vec2(1.25, 1.375)) / 16 - 1, 0, 1);
                    gl_PointSize = 1;
                  })",
                .fragment = kShowPrimitive,
                .topology = topology,
                .vertexCount = 216});
  }
}

TEST(VertexExports, ClipAndCullByDistances) {
  expectSame({.vertex = R"(
                out float gl_ClipDistance[5];
                out float gl_CullDistance[2];
                void main() {
                  vec4 corner = kCorners[gl_VertexIndex];
                  gl_Position = gl_InstanceIndex == 0 ? corner : corner * vec4(-1, -1, 1, 1);
                  for (int i = 0; i < 4; ++i) gl_ClipDistance[i] = 1 + i + corner.x;
                  gl_ClipDistance[4] = corner.w * 0.25 - corner.x;
                  gl_CullDistance[0] = gl_VertexIndex - 1.5;
                  gl_CullDistance[1] = 0.5 - gl_InstanceIndex;
                })",
              .fragment = R"(
                in float gl_ClipDistance[5];
                layout(location = 0) out vec4 target;
                void main() { target = vec4(gl_ClipDistance[4], gl_ClipDistance[1] / 4, 0, 1); })",
              .instanceCount = 2,
              .tolerance = {.channel = 2.01 / 255}});
}

TEST(VertexExports, ChooseSizeLayerAndViewport) {
  expectSame({.vertex = R"(
                void main() {
                  gl_Position = vec4(gl_VertexIndex * 0.25 - 0.625, gl_VertexIndex % 2 * 0.5, 0, 1);
                  gl_PointSize = 2 + 2 * (gl_VertexIndex % 2);
                  gl_Layer = gl_VertexIndex % 3;
                  gl_ViewportIndex = gl_VertexIndex / 3;
                })",
              .fragment = R"(
                layout(location = 0) out vec4 target;
                void main() { target = vec4(gl_ViewportIndex, 0.5, 1, 1); })",
              .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
              .vertexCount = 6,
              .layers = 3,
              .state = [](PipelineState& state) {
                state.viewports = {{0, 0, 32, 16, 0, 1}, {0, 16, 32, 16, 0, 1}};
                state.scissors = {kWholePicture, kWholePicture};
              }});
}

TEST(VertexExports, SendEachViewToItsLayer) {
  expectSame({.vertex = R"(
                layout(location = 0) out vec4 colour;
                void main() {
                  gl_Position = kCorners[gl_VertexIndex] * vec4(1 - gl_ViewIndex, 1, 1, 1);
                  colour = vec4(gl_ViewIndex * 0.25, gl_VertexIndex * 0.5, 1, 1);
                })",
              .layers = 3,
              .viewMask = 5});
}

}  // namespace
}  // namespace wavecc::vulkan
