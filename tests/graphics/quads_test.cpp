// Derivatives and implicit levels of detail, against lavapipe.
#include <gtest/gtest.h>

#include "graphics/support/frame.h"
#include "graphics/support/shade.h"

namespace wavecc::vulkan {
namespace {

const Tolerance kFiltered = {.channel = 0.04, .outliers = 4};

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

TEST(Quads, TakeNoGuardedIndexOutOfItsBranch) {
  expectSame({.fragment = shade("o = colour; if (at.x > 12 && wild < 4) o = texture(picture, colour.xy * table[wild]);",
                                "layout(push_constant) uniform Push { int wild; float table[4]; };"),
              .pushConstants = {1 << 26, 0, 0, 0, 0}});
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

}  // namespace
}  // namespace wavecc::vulkan
