// Fragment shaders against lavapipe: their inputs, helper lanes and discards, and their exports.
#include <gtest/gtest.h>

#include "graphics/support/frame.h"

namespace wavecc::vulkan {
namespace {

// `colour` is the input and `o` the output.
std::string shade(const std::string& body, const std::string& declarations = "") {
  return "layout(location = 0) in vec4 colour; layout(location = 0) out vec4 o;\n"
         "layout(binding = 4) uniform sampler2D picture; layout(binding = 0) buffer Data { uint data[]; };\n" +
         declarations + "\nvoid main() { const ivec2 at = ivec2(gl_FragCoord.xy);\n" + body + "}";
}

// Passes one `type` with the qualifier, made from `value`.
Scene passing(const std::string& qualifier, const std::string& type, const std::string& value, const std::string& use) {
  return {.vertex = "layout(location = 3) " + qualifier + " out " + type +
                    " v; void main() { int n = gl_VertexIndex;\n" + "gl_Position = kCorners[n]; v = " + type + "(" +
                    value + "); }",
          .fragment = "layout(location = 3) " + qualifier + " in " + type + " v; layout(location = 0) out vec4 o;\n" +
                      "void main() { o = vec4(" + use + "); }"};
}

const Tolerance kFiltered = {.channel = 0.04, .outliers = 4};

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

TEST(Quads, GiveDerivativesAndLevelsOfDetail) {
  expectSame(
      {.fragment = shade("float f = at.x * at.y / 64.0; o = vec4(dFdxFine(f), dFdyFine(f), fwidthFine(f), 1);")});
  expectSame(
      {.fragment = shade("float f = at.x / 4.0 - at.y / 8.0; o = vec4(dFdxCoarse(f), -dFdyCoarse(f), fwidth(f), 1);")});
  for (const char* body :
       {"o = texture(picture, gl_FragCoord.xy / 4);", "o = texture(picture, gl_FragCoord.xy / 16, 1);",
        "o = textureQueryLod(picture, gl_FragCoord.xy / 4).xyxy / 4;"})
    expectSame({.fragment = shade(body), .tolerance = kFiltered});
}

// The specification leaves these undefined, but programs rely on them. The reference samples outside the branch.
TEST(Quads, ServeSamplesInDivergentCode) {
  const std::string branch = "o = colour; if ((at.x + at.y) % 3 == 0) { data[0] = 1; o = o.gbra * 0.5; } else ";
  const Scene reference = {
      .fragment = shade("vec4 t = texture(picture, vec2(gl_FragCoord.x / 4, 0.3));" + branch + "o = t;"),
      .buffers = {Words(1)}};
  for (const std::string& body : {"vec2 uv = vec2(gl_FragCoord.x / 4, 0.3);" + branch + "o = texture(picture, uv);",
                                  branch + "o = texture(picture, vec2(gl_FragCoord.x / 4, 0.3));"})
    expectSame({.fragment = shade(body), .buffers = {Words(1)}, .tolerance = kFiltered}, reference);
  expectSame({.fragment = shade(branch + "o = vec4(dFdx(gl_FragCoord.x * 0.75));"), .buffers = {Words(1)}},
             {.fragment = shade(branch + "o = vec4(0.75);"), .buffers = {Words(1)}});
}

// More values are live than any chip has VGPRs for, and the coordinate and the bias are the least used.
TEST(Quads, ServeSamplesWhoseAddressesAreSpilled) {
  const auto sceneWith = [](const std::string& before, const std::string& inside) {
    return Scene{.fragment = "#extension GL_EXT_control_flow_attributes : enable\n" +
                             shade("vec2 uv = gl_FragCoord.xy / 4; float bias = float(shaky[at.x]);" + before + R"(
      uint v[280], sum = 0;
      [[unroll]] for (int i = 0; i < 280; ++i) v[i] = shaky[at.y] + i;
      [[unroll]] for (int i = 0; i < 3 * 280; ++i) sum = bitfieldReverse(sum) + v[i % 280];
      o = colour;
      if ((at.x + at.y) % 3 == 0) { data[0] = 1; o = o.gbra * 0.5; } else o = )" +
                                       inside + R"(;
      [[unroll]] for (int i = 0; i < 280; ++i) sum = bitfieldReverse(sum) + v[i];
      o.a = (sum % 255) / 255.0;)",
                                   "layout(binding = 1) volatile buffer Shaky { uint shaky[]; };"),
                 .buffers = {Words(1), Words(kSide)},
                 .tolerance = kFiltered};
  };
  expectSame(sceneWith("", "texture(picture, uv, bias)"), sceneWith("vec4 t = texture(picture, uv, bias);", "t"));
}

TEST(Helpers, HaveNoSideEffects) {
  expectSame({.fragment = shade("atomicAdd(data[0], 1); data[1 + at.x + 32 * at.y] = gl_HelperInvocation ? 7 : 1;"
                                "o = vec4(dFdx(gl_FragCoord.x / 2));"),
              .buffers = {Words(1 + kSide * kSide)}});
}

TEST(Discards, EndOrDemoteTheirLanes) {
  for (const char* body : {
           "if (at.x % 3 == 0) discard; o = colour;",
           "if (at.y < 16) discard; atomicAdd(data[0], 1); o = colour;",
           "atomicAdd(data[0], 1); discard;",
           "o = colour; if (at.y > 4) { if (at.x % 2 == 0) discard; o = o.bgra; } atomicAdd(data[0], 1);",
           "for (int i = 0;; ++i) { if (i == at.x) discard; if (i == at.y) break; atomicAdd(data[0], 1); } o = colour;",
           "o = colour; if (at.x < 9) return; if (at.y % 2 == 0) discard; o = vec4(1);",
           ("if (at.x % 2 == 0) demote; atomicAdd(data[0], 1); o = vec4(dFdxFine(at.x / 2.0), helperInvocationEXT(), "
            "0, 1);"),
           "for (int i = 0; i < at.y % 4; ++i) if (at.x % 4 == i) demote; o = vec4(dFdyFine(at.y / 2.0));",
           "if (at.x / 2 % 2 == 0) discard; o = vec4(dFdx(at.x / 2.0));",
       }) {
    SCOPED_TRACE(body);
    expectSame({.fragment = shade(body), .depthFormat = VK_FORMAT_D32_SFLOAT, .buffers = {Words(1)}, .tolerance = {}});
  }
  expectSame({.fragment = "void main() { if (int(gl_FragCoord.x) % 3 == 0) discard; }",
              .targets = {},
              .depthFormat = VK_FORMAT_D32_SFLOAT});
}

TEST(Discards, KeepTheStoresBeforeThem) {
  for (const std::string second : {"data[i] = 2;", "data[i + 1] = 2;"})
    expectSame({.fragment = shade("int i = 2 * (at.x + 32 * at.y); data[i] = 1; if (at.x % 3 == 0) demote;" + second +
                                  "o = colour;"),
                .buffers = {Words(2 * kSide * kSide)}});
}

// The index is far outside its array.
TEST(Discards, GuardTheIndicesAfterThem) {
  const std::string declarations = "layout(push_constant) uniform Push { int wild, count; float table[4]; };";
  for (const std::string use :
       {"o.x = table[wild];", "float own[200]; for (int i = 0; i < count; ++i) own[i] = i; o.x = own[wild];"}) {
    const size_t last = use.rfind("o.x");
    expectSame({.fragment = shade(use.substr(0, last) + "o = colour; if (at.x > 12) { if (wild > 3) discard;" +
                                      use.substr(last) + "}",
                                  declarations),
                .pushConstants = {1 << 26, 200, 0, 0, 0, 0}});
  }
}

TEST(Quads, TakeNoGuardedIndexOutOfItsBranch) {
  expectSame({.fragment = shade("o = colour; if (at.x > 12 && wild < 4) o = texture(picture, colour.xy * table[wild]);",
                                "layout(push_constant) uniform Push { int wild; float table[4]; };"),
              .pushConstants = {1 << 26, 0, 0, 0, 0}});
}

TEST(PixelExports, SuitEveryKindOfTarget) {
  const auto fill = [](const char* type, const char* value, std::vector<VkFormat> targets) {
    std::string declarations, body;
    for (size_t i = 0; i < targets.size(); ++i) {
      declarations += "layout(location = " + std::to_string(i) + ") out " + type + " o" + std::to_string(i) + ";";
      body += "o" + std::to_string(i) + " = " + type + "(" + value + ");";
    }
    expectSame({.fragment = "layout(location = 0) in vec4 colour; " + declarations +
                            "void main() { ivec2 at = ivec2(gl_FragCoord.xy);" + body + "}",
                .targets = std::move(targets),
                .tolerance = {.channel = 0.04}});
  };
  fill("vec4", "colour * 1.5 - 0.25",
       {VK_FORMAT_R8_UNORM, VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16B16A16_SNORM,
        VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT});
  fill("vec4", "colour", {VK_FORMAT_R5G6B5_UNORM_PACK16, VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_R8G8_SNORM});
  fill("uvec4", "at.x * 8, at.y, at.x + at.y, at.y & 3",
       {VK_FORMAT_R8G8B8A8_UINT, VK_FORMAT_A2B10G10R10_UINT_PACK32, VK_FORMAT_R16G16_UINT, VK_FORMAT_R32_UINT});
  fill("ivec4", "at.x * -4, at.y, at.x - at.y, -1",
       {VK_FORMAT_R8G8B8A8_SINT, VK_FORMAT_R16G16B16A16_SINT, VK_FORMAT_R32G32B32A32_SINT});
}

TEST(PixelExports, SkipTargetsThatAreAbsentOrNotWritten) {
  expectSame(
      {.fragment = "layout(location = 0) in vec4 colour; layout(location = 0) out vec4 lost;"
                   "layout(location = 2) out vec4 o; void main() { lost = vec4(1); o = colour; }",
       .targets = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R32_SFLOAT, VK_FORMAT_R16G16B16A16_UNORM},
       .state = [](PipelineState& state) { state.targets[0].colorWriteMask = state.targets[1].colorWriteMask = 0; }});
}

TEST(PixelExports, CarryDepthStencilAndCoverage) {
  const auto replaceStencil = [](PipelineState& state) {
    state.depth.stencilTestEnable = VK_TRUE;
    state.depth.front = state.depth.back = {
        VK_STENCIL_OP_KEEP, VK_STENCIL_OP_REPLACE, VK_STENCIL_OP_KEEP, VK_COMPARE_OP_ALWAYS, 0xff, 0xff, 9};
  };
  for (const char* body : {"gl_FragDepth = at.x / 24.0;", "gl_FragStencilRefARB = at.y * 3;",
                           "gl_FragDepth = at.x / 40.0; gl_FragStencilRefARB = at.y;"})
    expectSame({.fragment = shade(std::string("o = colour;") + body),
                .depthFormat = VK_FORMAT_D32_SFLOAT_S8_UINT,
                .state = replaceStencil});
  expectSame({.fragment = shade("o = colour; gl_SampleMask[0] = at.x;"),
              .samples = VK_SAMPLE_COUNT_4_BIT,
              .tolerance = {.channel = 2.01 / 255}});
  // Which samples an alpha between the ends covers is the implementation's choice.
  for (const char* depth : {"", "gl_FragDepth = 0.5;"})
    expectSame({.fragment = shade(std::string("o = vec4(colour.rgb, at.x & 1);") + depth),
                .depthFormat = VK_FORMAT_D32_SFLOAT,
                .samples = VK_SAMPLE_COUNT_4_BIT,
                .state = [](PipelineState& state) { state.multisample.alphaToCoverageEnable = VK_TRUE; },
                .tolerance = {.channel = 2.01 / 255}});
}

TEST(PixelExports, GiveBlendingItsSecondSource) {
  // The exports need each lane's number, in lanes that did not run the shader too.
  const std::pair<VkFormat, std::string> cases[] = {
      {VK_FORMAT_R8G8B8A8_UNORM, "o = colour;"},
      {VK_FORMAT_R32G32B32A32_SFLOAT, "o = colour;"},
      {VK_FORMAT_R8G8B8A8_UNORM, "o = colour + data[gl_SubgroupInvocationID];"}};
  for (const auto& [format, first] : cases)
    expectSame({.fragment = shade("if (at.x % 5 == 0) discard;" + first + "second = vec4(at / 32.0, 0.25, 0.5);",
                                  "layout(location = 0, index = 1) out vec4 second;"),
                .targets = {format},
                .buffers = {Words(64)},
                .state =
                    [](PipelineState& state) {
                      state.targets[0] = {VK_TRUE,
                                          VK_BLEND_FACTOR_SRC1_COLOR,
                                          VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR,
                                          VK_BLEND_OP_ADD,
                                          VK_BLEND_FACTOR_SRC1_ALPHA,
                                          VK_BLEND_FACTOR_ONE,
                                          VK_BLEND_OP_ADD,
                                          0xf};
                    },
                .tolerance = {.channel = 2.01 / 255}});
}

TEST(PixelExports, GiveBlendingASecondSourceThatIsUniform) {
  // No scalar unit has a sine, so the colour is in VGPRs that only the real pixels have written.
  expectSame({.fragment = shade("o = colour; second = sin(angles);",
                                "layout(location = 0, index = 1) out vec4 second;\n"
                                "layout(push_constant) uniform Push { vec4 angles; };"),
              .targets = {VK_FORMAT_R32G32B32A32_SFLOAT},
              .pushConstants = floats({0.25, 0.5, 0.75, 1}),
              .state = [](PipelineState& state) {
                state.targets[0] = {VK_TRUE,
                                    VK_BLEND_FACTOR_SRC1_COLOR,
                                    VK_BLEND_FACTOR_ZERO,
                                    VK_BLEND_OP_ADD,
                                    VK_BLEND_FACTOR_SRC1_ALPHA,
                                    VK_BLEND_FACTOR_ZERO,
                                    VK_BLEND_OP_ADD,
                                    0xf};
              }});
}

TEST(Discards, GuardAnIndexThatDiffersWithinAQuad) {
  expectSame({.fragment = shade("int i = at.x % 2 == 0 && at.y >= 4 ? wild : at.y % 4;"
                                "if (at.y >= 4) { data[0] = 1; if (i > 3) discard; }"
                                "o = vec4(table[i], dFdyFine(gl_FragCoord.y / 2), 0, 1);",
                                "layout(push_constant) uniform Push { int wild; float table[4]; };"),
              .buffers = {Words(1)},
              .pushConstants = floats({0x1p-119, 0.25, 0.5, 0.75, 1})});  // The first is 2^26 as an integer.
}

// Only gfx6 and gfx7 could fault.
TEST(Discards, AndBranchesGuardAScalarLoadFromABuffer) {
  for (const char* body : {"if (at.x > 12) { if (wild > 3) discard; o.x = table[wild]; }",
                           "if (at.x > 12) { if (wild > 3) discard; o.x = float[](0.1, 0.7, 0.2, 0.4)[wild]; }",
                           "if (at.x > 12 && wild < 4) o = texture(picture, colour.xy * table[wild]);"}) {
    SCOPED_TRACE(body);
    expectSame({.fragment = shade(std::string("o = colour;") + body,
                                  "layout(push_constant) uniform Push { int wild; };"
                                  "layout(binding = 1) readonly buffer Table { float table[]; };"),
                .buffers = {Words(1), Words(4)},
                .pushConstants = {1 << 26}});
  }
}

TEST(Quads, ServeSamplesWhoseCoordinatesAreOneValue) {
  for (const std::string uv : {"vec2(0.3, 0.6)", "texture(picture, gl_FragCoord.xy / 32).xy"}) {
    SCOPED_TRACE(uv);
    const std::string branch = "o = colour; if ((at.x + at.y) % 3 == 0) { data[0] = 1; o = texture(picture, uv); }";
    const std::string start = "const vec2 uv = " + uv + ";";
    expectSame(
        {.fragment = shade(start + branch + "else o = texture(picture, uv).gbra;"),
         .buffers = {Words(1)},
         .tolerance = kFiltered},
        {.fragment = shade(start + "data[0] = 1; o = texture(picture, uv); if ((at.x + at.y) % 3 != 0) o = o.gbra;"),
         .buffers = {Words(1)}});
  }
}

// Draws with a `samplerCube` at set 1, whose red tells the level.
void drawWithCube(Frame& frame, const std::string& body) {
  constexpr uint32_t kLevels = 5;
  constexpr VkDescriptorType kCombined = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  Session& session = frame.session;
  const Picture cube = frame.makeImage({.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT,
                                        .format = VK_FORMAT_R8G8B8A8_UNORM,
                                        .extent = {16, 16, 1},
                                        .mipLevels = kLevels,
                                        .arrayLayers = 6,
                                        .samples = VK_SAMPLE_COUNT_1_BIT,
                                        .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT});
  session.run([&](VkCommandBuffer commands) {
    for (uint32_t level = 0; level < kLevels; ++level) {
      const VkClearColorValue colour{{float(level) / 4, 0.5, 0, 1}};
      const VkImageSubresourceRange faces{cube.aspects, level, 1, 0, 6};
      vkCmdClearColorImage(commands, cube.image, VK_IMAGE_LAYOUT_GENERAL, &colour, 1, &faces);
    }
  });
  const VkDescriptorImageInfo image{session.make(vkCreateSampler, vkDestroySampler,
                                                 {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .maxLod = kLevels}),
                                    session.make(vkCreateImageView, vkDestroyImageView,
                                                 {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                                  .image = cube.image,
                                                  .viewType = VK_IMAGE_VIEW_TYPE_CUBE,
                                                  .format = cube.format,
                                                  .subresourceRange = {cube.aspects, 0, kLevels, 0, 6}}),
                                    VK_IMAGE_LAYOUT_GENERAL};
  VkDescriptorSetLayout setLayout = session.setLayout({{0, kCombined, 1, VK_SHADER_STAGE_ALL}});
  VkDescriptorSet set = session.set(setLayout);
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 0, 0, 1, kCombined, &image};
  vkUpdateDescriptorSets(session.device, 1, &write, 0, nullptr);
  frame.layout = session.pipelineLayout({frame.setLayout(), setLayout}, {VK_SHADER_STAGE_ALL, 0, 128});
  frame.draw({.fragment = shade(body, "layout(set = 1, binding = 0) uniform samplerCube cube;"),
              .draw = [set](Frame& own, VkCommandBuffer commands) {
                vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, own.layout, 1, 1, &set, 0, nullptr);
                vkCmdDraw(commands, 3, 1, 0, 0);
              }});
}

TEST(Quads, ServeSamplesOfCubesInDivergentCode) {
  const std::string start = "vec3 r = vec3(gl_FragCoord.xy / 64, -1); o = colour;", branch = "if (at.x % 3 == 0) o = ";
  expectSameFrames([&](Frame& frame) {
    drawWithCube(frame, start + (frame.onLavapipe ? "vec4 t = texture(cube, r);" + branch + "t;"
                                                  : branch + "texture(cube, r);"));
  });
}

// The logarithm of zero.
TEST(Quads, GiveNoLevelOfDetailWithoutAGradient) {
  expectSame({.fragment = shade("vec2 lod = textureQueryLod(picture, vec2(at.y < 16 ? 0.5 : gl_FragCoord.x / 4, 0.5));"
                                "o = vec4(lod.x / 4, lod.y < -22, lod.y > 1.9, 1);")},
             {.fragment = shade("o = at.y < 16 ? vec4(0, 1, 0, 1) : vec4(0.5, 0, 1, 1);")});
}

TEST(PixelExports, GiveBlendingASecondSourceWithoutAFirst) {
  const auto sceneWith = [](const char* body) {
    return Scene{.fragment = shade(body, "layout(location = 0, index = 1) out vec4 second;"),
                 .state = [](PipelineState& state) {
                   state.targets[0] = {VK_TRUE,
                                       VK_BLEND_FACTOR_ZERO,
                                       VK_BLEND_FACTOR_SRC1_COLOR,
                                       VK_BLEND_OP_ADD,
                                       VK_BLEND_FACTOR_ZERO,
                                       VK_BLEND_FACTOR_SRC1_ALPHA,
                                       VK_BLEND_OP_ADD,
                                       0xf};
                 }};
  };
  expectSame(sceneWith("second = colour;"), sceneWith("o = vec4(0); second = colour;"));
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

TEST(Helpers, StayActiveUnderMaximalReconvergence) {
  const std::string extensions =
      "#extension GL_EXT_spirv_intrinsics : enable\n"
      "#extension GL_KHR_shader_subgroup_clustered : enable\n";
  const std::string mode = R"(spirv_execution_mode(extensions = ["SPV_KHR_maximal_reconvergence"], 6023);)";
  const std::string count =
      "o = vec4(x, subgroupClusteredAdd(at.x & 1, 4) / 4.0, subgroupClusteredAdd(1, 4) / 4.0, 1);";
  for (const std::string start : {"float x = dFdx(gl_FragCoord.x);", "float x = 1; if (at.x % 2 == 0) demote;"}) {
    expectSameFrames([&](Frame& frame) {
      frame.draw({.fragment = frame.onLavapipe ? shade(start + "o = vec4(x, 0.5, 1, 1);")
                                               : extensions + shade(start + count, mode)});
      // The validation layer may be older than the mode.
      std::erase_if(frame.session.objections, [](const std::string& each) {
        return each.find("InconsistentSpirv") != std::string::npos || each.find("pCode-04146") != std::string::npos;
      });
    });
  }
}

// The triangle covers every pixel, so each lane's neighbour is active until the demotion.
TEST(Discards, SeparateTheBallotsOnEitherSide) {
  const auto sceneWith = [](const std::string& colour) {
    return Scene{.vertex =
                     "layout(location = 0) out vec4 colour; void main() { colour = vec4(0);"
                     "gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }",
                 .fragment = shade("uvec4 lanes = subgroupBallot(true); if (at.x % 2 == 0) demote; o = " + colour)};
  };
  expectSame(sceneWith("vec4(subgroupBallotBitExtract(lanes, gl_SubgroupInvocationID ^ 1),"
                       "subgroupBallot(true) == subgroupBallot(at.y >= 0), 1, 1);"),
             sceneWith("vec4(1);"));
}

}  // namespace
}  // namespace wavecc::vulkan
