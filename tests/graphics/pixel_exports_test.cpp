// The exports of fragment shaders, against lavapipe.
#include <gtest/gtest.h>

#include "graphics/support/frame.h"
#include "graphics/support/shade.h"

namespace wavecc::vulkan {
namespace {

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

}  // namespace
}  // namespace wavecc::vulkan
