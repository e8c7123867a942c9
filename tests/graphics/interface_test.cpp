// What passes between stages, in every shape that SPIR-V allows, and after linking has moved it about.
#include "graphics/support/frame.h"

namespace wavecc::vulkan {
namespace {

const Tolerance kClose{.channel = 2e-3};
const std::vector<VkFormat> kFloats = {VK_FORMAT_R32G32B32A32_SFLOAT};

std::string withDirection(std::string text, const std::string& direction) {
  for (size_t at = 0; (at = text.find('$', at)) != std::string::npos;) text.replace(at, 1, direction);
  return text;
}

// For valid SPIR-V that lavapipe or the validation layer warns of.
void excuse(Frame& frame, std::string_view warning) {
  std::erase_if(frame.session.objections,
                [&](const std::string& each) { return each.find(warning) != std::string::npos; });
}

// `varyings` has a $ for in or out. The vertex shader's body can use the floats `v` and `w`, and the index `n`.
Scene passing(const std::string& varyings, const std::string& written, const std::string& read) {
  return {.vertex = withDirection(varyings, "out") + R"(
            void main() {
              int n = gl_VertexIndex;
              float v = n + 1, w = 0.25 * n * n;
              gl_Position = kCorners[n];)" +
                    written + "}",
          .fragment = withDirection(varyings, "in") + R"(
            layout(location = 0) out vec4 o;
            void main() { ivec2 at = ivec2(gl_FragCoord.xy);)" +
                      read + "}",
          .targets = kFloats,
          .tolerance = kClose};
}

TEST(Interface, PassesBlocksStructuresMatricesAndComponents) {
  expectSame(
      passing(R"(
      struct Pair { vec2 first; float second[2]; };
      layout(location = 1) $ Block { mat2x3 matrix; flat ivec2 whole; layout(location = 20) Pair pairs[2]; } block;
      layout(location = 0, component = 3) $ float last;
      layout(location = 0, component = 1) $ vec2 middle;
      layout(location = 9) noperspective $ vec3 linear;)",
              R"(block.matrix = mat2x3(v, w, 3, v * w, -v, 2 * w);
                        block.whole = ivec2(n + 7, -n - 9);
                        block.pairs = Pair[](Pair(vec2(v, -w), float[](w + 1, v - 5)), Pair(vec2(3 * v, w), float[](8, v * v)));
                        last = v + w; middle = vec2(w - v, 5 * w); linear = vec3(v, w, v - w);)",
              R"(o = vec4(block.matrix[1].x + block.matrix[0].z * linear.y, block.whole.y + block.pairs[1].second[1],
                                 last * middle.y + block.pairs[0].first.y, linear.x + middle.x + block.matrix[1].z);)"));
}

// Lavapipe cannot compile the 16-bit varyings, so it passes the same numbers in 32 bits.
TEST(Interface, PassesNarrowAndWideNumbers) {
  const auto scene = [](const std::string& types) {
    return passing(
        types + R"(
      layout(location = 0) flat $ dvec3 wide;
      layout(location = 2) flat $ Shorts narrow;
      layout(location = 3) $ Halves halves;
      layout(location = 4) flat $ int64_t large;
      layout(location = 5) $ float plain;)",
        R"(wide = dvec3(v, 1.0lf + v / 1e12lf, -v); narrow = Shorts(n - 3, 40); halves = Halves(v / 8, w / 4);
                      large = int64_t(n + 5) << 40; plain = w;)",
        "o = vec4((wide.y - 1) * 1e12lf + wide.z * 3, narrow.x, halves.x + halves.y, int(large >> 39) + plain);");
  };
  expectSame(needing(Need::NarrowVaryings, scene("#define Shorts i16vec2\n#define Halves f16vec2")),
             scene("#define Shorts ivec2\n#define Halves vec2"));
}

TEST(Interface, TakesDynamicIndicesOnBothSides) {
  Scene scene = passing(R"(
      struct Row { vec2 pair; float list[3]; };
      layout(location = 2) $ Row rows[2];
      layout(location = 12) $ vec4 four;)",
                        R"(for (int i = 0; i < 6; ++i) rows[(i + n) % 2].list[(i + n) % 3] = v * ((i + n) % 6);
                           rows[n % 2].pair = vec2(v, w); rows[1 - n % 2].pair = vec2(-w, 2); four = vec4(1); four[n] = w;)",
                        R"(o = vec4(rows[at.x % 2].list[at.y % 3], rows[at.y % 2].pair[at.x % 2], four[at.x % 4], 0);
                           o[at.y % 4] += 1;)");
  expectSame(scene);
}

TEST(Interface, KeepsItsMeaningWhenConstantsAndTwinsAreLinkedAway) {
  expectSame(
      passing(R"(
      layout(location = 0) $ vec4 mixed;
      layout(location = 1) $ float twin;
      layout(location = 2) flat $ float flatTwin;
      layout(location = 3) noperspective $ float linearTwin;
      layout(location = 7) $ vec4 unread;
      layout(location = 8) flat $ int choice;)",
              "mixed = vec4(v, 0.5, w, v); twin = flatTwin = linearTwin = v; unread = sin(vec4(v)); choice = 2;",
              "o = vec4(mixed.x + mixed.y * mixed.z, twin * mixed.w, flatTwin, choice == 2 ? linearTwin : unread.x);"));
}

// Lavapipe reads the fifth distance as the x of the fragment, so it works that one out from the others.
TEST(Interface, ReadsBothKindsOfDistanceInTheFragmentShader) {
  const auto scene = [](const std::string& list) {
    return passing("$ float gl_ClipDistance[2]; $ float gl_CullDistance[3];",
                   R"(for (int i = 0; i < 3; ++i) gl_CullDistance[(i + n) % 3] = v * ((i + n) % 3 + 1) + w;
                      gl_ClipDistance[0] = v; gl_ClipDistance[1] = w + 4;)",
                   "o = vec4(gl_ClipDistance[1], " + list + "[at.x % 3], gl_CullDistance[0], gl_ClipDistance[0]);");
  };
  expectSame(scene("gl_CullDistance"),
             scene("vec3(gl_CullDistance[0], gl_CullDistance[1], gl_CullDistance[1] + gl_ClipDistance[0])"));
}

TEST(Interface, PacksAroundArraysThatTessellationAndGeometryIndex) {
  expectSame({.vertex = R"(
                layout(location = 3) out float list[4];
                layout(location = 9) out vec4 plain;
                layout(location = 1) out float unread;
                void main() {
                  gl_Position = kCorners[gl_VertexIndex];
                  for (int i = 0; i < 4; ++i) list[i] = i + 0.25 * gl_VertexIndex;
                  plain = vec4(gl_VertexIndex, 2, -gl_VertexIndex, gl_VertexIndex);
                  unread = 1;
                })",
              .control = R"(
                layout(vertices = 3) out;
                layout(location = 3) in float list[][4];
                layout(location = 9) in vec4 plain[];
                layout(location = 5) out vec2 own[];
                layout(location = 6) out vec4 passed[];
                layout(location = 10) patch out Patch { float sums[3]; vec2 fixedPair; } shared_;
                void main() {
                  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
                  own[gl_InvocationID] = vec2(list[gl_InvocationID][gl_InvocationID + 1], 7);
                  barrier();
                  passed[gl_InvocationID] = plain[gl_InvocationID] + own[(gl_InvocationID + 1) % 3].x;
                  shared_.sums[gl_InvocationID] = own[gl_InvocationID].x + own[0].y;
                  shared_.fixedPair = vec2(0.5, list[2][0]);
                  gl_TessLevelOuter[gl_InvocationID] = 1;
                  gl_TessLevelInner[0] = 1;
                })",
              .evaluation = R"(
                layout(triangles) in;
                layout(location = 6) in vec4 passed[];
                layout(location = 10) patch in Patch { float sums[3]; vec2 fixedPair; } shared_;
                layout(location = 2) out vec4 pair[2];
                void main() {
                  int corner = int(gl_TessCoord.y + 2 * gl_TessCoord.z + 0.5);
                  gl_Position = gl_in[corner].gl_Position;
                  pair[0] = passed[corner];
                  pair[1] = vec4(shared_.sums[corner], shared_.fixedPair, gl_TessLevelOuter[corner]);
                })",
              .geometry = R"(
                layout(triangles) in;
                layout(triangle_strip, max_vertices = 3) out;
                layout(location = 2) in vec4 pair[][2];
                layout(location = 0) out vec4 colour;
                void main() {
                  for (int i = 0; i < 3; ++i) {
                    gl_Position = gl_in[i].gl_Position;
                    colour = pair[i][gl_PrimitiveIDIn] + 2 * pair[i][1 - gl_PrimitiveIDIn];
                    EmitVertex();
                  }
                })",
              .patchPoints = 3,
              .targets = kFloats,
              .tolerance = kClose});
}

TEST(Interface, InterpolatesAtOffsetsAndSamplesInDivergentCode) {
  Scene scene = passing("layout(location = 0) $ vec2 pairs[2]; layout(location = 2) noperspective $ float linear;",
                        "gl_Position /= gl_Position.w; pairs = vec2[](vec2(v, w), vec2(w, -v)); linear = v * w;",
                        R"(o = vec4(0);
                           if ((at.x + at.y) % 2 == 0)
                             o = vec4(interpolateAtOffset(pairs[1], vec2(0.25, -0.375)), interpolateAtSample(linear, 0),
                                      interpolateAtCentroid(pairs[0].y));)");
  expectSame(scene);
}

// The hard case: one shader also uses the product, which would stop it from being fused there and not in the other.
TEST(Invariant, GivesTwoShadersTheSamePosition) {
  const auto vertex = [](const std::string& colour) {
    return R"(
      invariant gl_Position;
      layout(push_constant) uniform Push { float a, b, c; };
      layout(location = 0) out vec4 colour;
      void add(inout vec4 position, float product) { position.z = product + c; }
      void main() {
        vec4 position = kCorners[gl_VertexIndex] / kCorners[gl_VertexIndex].w;
        float product = a * b;
        add(position, product);
        gl_Position = position;
        colour = )" +
           colour + ";}";
  };
  // Only a fused result keeps the last bit of the product.
  Scene first{.vertex = vertex("vec4(0)"),
              .depthFormat = VK_FORMAT_D32_SFLOAT,
              .pushConstants = floats({1 + 0x1p-12F, 1 + 0x1p-12F, -0.75F})};
  Scene second = first;
  second.vertex = vertex("vec4(product / 2)");
  second.state = [](PipelineState& state) { state.depth.depthCompareOp = VK_COMPARE_OP_EQUAL; };
  first.draw = [&](Frame& frame, VkCommandBuffer commands) {
    vkCmdDraw(commands, 3, 1, 0, 0);
    frame.bind(commands, second, frame.pipeline(second));
    excuse(frame, "not allowed on struct members: SpvDecorationInvariant");
    vkCmdDraw(commands, 3, 1, 0, 0);
  };
  expectSame(first);
}

// The other hard case. GLSL has no such output, so lavapipe draws a plain one.
TEST(UnusualProducer, MayMakeAFragmentOutputOfAStructureWithAnInitialiser) {
  const std::vector<VkFormat> targets(2, VK_FORMAT_R32G32B32A32_SFLOAT);
  expectSame({.fragment = R"(
                OpCapability Shader
                OpMemoryModel Logical GLSL450
                OpEntryPoint Fragment %main "main" %in %out
                OpExecutionMode %main OriginUpperLeft
                OpDecorate %in Location 0
                OpDecorate %out Location 0
                %void = OpTypeVoid
                %function = OpTypeFunction %void
                %int = OpTypeInt 32 1
                %float = OpTypeFloat 32
                %vec4 = OpTypeVector %float 4
                %pair = OpTypeStruct %vec4 %vec4
                %toInput = OpTypePointer Input %vec4
                %toPair = OpTypePointer Output %pair
                %toOutput = OpTypePointer Output %vec4
                %one = OpConstant %int 1
                %half = OpConstant %float 0.5
                %grey = OpConstantComposite %vec4 %half %half %half %half
                %start = OpConstantComposite %pair %grey %grey
                %in = OpVariable %toInput Input
                %out = OpVariable %toPair Output %start
                %main = OpFunction %void None %function
                %entry = OpLabel
                %colour = OpLoad %vec4 %in
                %second = OpAccessChain %toOutput %out %one
                OpStore %second %colour
                OpReturn
                OpFunctionEnd)",
              .targets = targets,
              .draw =
                  [](Frame& frame, VkCommandBuffer commands) {
                    excuse(frame, "InterfaceTypeMismatch");
                    vkCmdDraw(commands, 3, 1, 0, 0);
                  },
              .tolerance = kClose},
             {.fragment = R"(
                layout(location = 0) in vec4 colour;
                layout(location = 0) out vec4 o[2];
                void main() { o = vec4[](vec4(0.5), colour); })",
              .targets = targets});
}

}  // namespace
}  // namespace wavecc::vulkan
