// The state that the driver turns into registers: assembly, rasterisation, depth, stencil, blending and samples.
#include <algorithm>
#include <array>
#include <optional>

#include "graphics/support/frame.h"

namespace wavecc::vulkan {
namespace {

// Vertices wind round a spiral, at depths on both sides of the clip planes.
constexpr const char* kSpiral = R"(
  layout(location = 0) out vec4 colour;
  void main() {
    int i = gl_VertexIndex + 3 * gl_InstanceIndex;
    vec2 pixel = floor(vec2(cos(i * 1.9), sin(i * 1.9)) * (7 + i % 8) + 16.2) + vec2(0.3125, 0.1875);
    gl_Position = vec4(pixel / 16 - 1, 0.1 + 0.11 * (i * 5 % 8), 1);
    gl_PointSize = 1 + i % 4;
    colour = vec4(i * 3 % 8, i * 5 % 8, i * 7 % 8, i % 8) / 8 + 0.0625;
  })";

Scene spiral() { return {.vertex = kSpiral, .vertexCount = 12, .tolerance = {.channel = 2.01 / 255}}; }

// Draws again for each of eight settings, in a viewport of its own.
void drawTiles(VkCommandBuffer commands, const std::function<void(uint32_t)>& set) {
  for (uint32_t i = 0; i < 8; ++i) {
    const VkViewport tile{float(i % 4 * 8), i < 4 ? 0.0F : 16.0F, 8, 16, 0, 1};
    vkCmdSetViewport(commands, 0, 1, &tile);
    set(i);
    vkCmdDraw(commands, 12, 1, 0, 0);
  }
}

TEST(FixedFunction, ATriangleInPerspective) { expectSame({.depthFormat = VK_FORMAT_D32_SFLOAT}); }

TEST(FixedFunction, EveryTopologyWithRestartAndEitherProvokingVertex) {
  for (uint32_t topology = 0; topology < VK_PRIMITIVE_TOPOLOGY_PATCH_LIST; ++topology) {
    SCOPED_TRACE(topology);
    const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT provoking{
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT, nullptr,
        VkProvokingVertexModeEXT(topology % 2)};
    Scene scene = spiral();
    scene.fragment = "layout(location = 0) flat in vec4 c; layout(location = 0) out vec4 o; void main() { o = c; }";
    scene.topology = VkPrimitiveTopology(topology);
    scene.indices = {0, 1, 2, 3, 4, 5, 6, 7, ~0U, 8, 9, 10, 11, 12, 13};
    scene.state = [&](PipelineState& state) {
      state.assembly.primitiveRestartEnable = VK_TRUE;
      state.raster.pNext = &provoking;
    };
    const bool isLines = topology == 1 || topology == 2 || topology == 6 || topology == 7;
    scene.tolerance.outliers = isLines ? 24 : 0;  // Vulkan leaves some freedom at a line's edges.
    expectSame(scene);
  }
}

TEST(FixedFunction, CullingViewportsAndScissors) {
  Scene scene = spiral();
  scene.depthFormat = VK_FORMAT_D16_UNORM;
  scene.state = [](PipelineState& state) {
    state.dynamic = {VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_CULL_MODE,
                     VK_DYNAMIC_STATE_FRONT_FACE};
    state.assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
  };
  scene.draw = [](Frame&, VkCommandBuffer commands) {
    for (uint32_t i = 0; i < 32; ++i) {
      const VkRect2D part{{int32_t(i % 8 * 4), int32_t(i / 8 * 8)}, {4, 8}};
      vkCmdSetScissor(commands, 0, 1, &part);
      const VkViewport viewports[] = {
          {0, 0, 32, 32, 0, 1}, {-16, 32, 64, -32, 0.9F, 0.2F}, {8, 8, 16, 16, 0.25F, 0.5F}};
      vkCmdSetViewport(commands, 0, 1, &viewports[i % 3]);
      vkCmdSetCullMode(commands, i % 5 % 4);
      vkCmdSetFrontFace(commands, VkFrontFace(i / 3 % 2));
      vkCmdDraw(commands, 12, 1, 0, 0);
    }
  };
  expectSame(scene);
}

TEST(FixedFunction, PolygonModesAndWideLines) {
  for (const VkPolygonMode mode : {VK_POLYGON_MODE_LINE, VK_POLYGON_MODE_POINT}) {
    Scene scene = spiral();
    scene.fragment = "layout(location = 0) out vec4 o; void main() { o = vec4(1); }";
    scene.vertexCount = 6;
    scene.state = [&](PipelineState& state) {
      state.raster.polygonMode = mode;
      state.raster.lineWidth = 3;
    };
    scene.tolerance.outliers = mode == VK_POLYGON_MODE_LINE ? 24 : 0;
    expectSame(scene);
  }
}

TEST(FixedFunction, DepthIsClippedOrClamped) {
  for (uint32_t choice = 0; choice < 4; ++choice) {
    SCOPED_TRACE(choice);
    const VkPipelineRasterizationDepthClipStateCreateInfoEXT clip{
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT, nullptr, 0, VK_TRUE};
    const VkPipelineViewportDepthClipControlCreateInfoEXT range{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT, nullptr, VK_TRUE};
    expectSame(
        {.vertex = "void main() { gl_Position = kCorners[gl_VertexIndex]; gl_Position.z = gl_Position.x * 1.7 + 0.4; }",
         .fragment = "",
         .targets = {},
         .depthFormat = VK_FORMAT_D32_SFLOAT,
         .state =
             [&](PipelineState& state) {
               state.viewports[0] = {0, 0, kSide, kSide, 0.25F, 0.75F};
               state.raster.depthClampEnable = choice == 1 || choice == 2;
               if (choice == 2) state.raster.pNext = &clip;
               if (choice == 3) state.viewport.pNext = &range;
             },
         .tolerance = {.channel = 1e-3, .outliers = 2}});
  }
}

// Vulkan lets the unit of a normalised format be up to two steps. Lavapipe's is two, and ours is one.
TEST(FixedFunction, DepthBiasHasTheUnitOfEachFormat) {
  const auto biased = [](VkFormat format, float constant, float clamp = 0) {
    return Scene{.fragment = "", .targets = {}, .depthFormat = format, .state = [=](PipelineState& state) {
                   state.raster.depthBiasEnable = VK_TRUE;
                   state.raster.depthBiasConstantFactor = constant;
                   state.raster.depthBiasSlopeFactor = 2;
                   state.raster.depthBiasClamp = clamp;
                 }};
  };
  expectSame(biased(VK_FORMAT_D16_UNORM, 2e3F), biased(VK_FORMAT_D16_UNORM, 1e3F));
  expectSame(biased(VK_FORMAT_X8_D24_UNORM_PACK32, 6e5F), biased(VK_FORMAT_X8_D24_UNORM_PACK32, 3e5F));
  expectSame(biased(VK_FORMAT_D32_SFLOAT, 3e5F));
  expectSame(biased(VK_FORMAT_D32_SFLOAT, 3e5F, 0.01F));
}

TEST(FixedFunction, DepthBoundsTestWhatIsStored) {
  const auto sceneWith = [](bool bounded) {
    return Scene{.depthFormat = VK_FORMAT_D32_SFLOAT,
                 .state =
                     [=](PipelineState& state) {
                       state.depth.depthBoundsTestEnable = bounded;
                       state.depth.minDepthBounds = 0.8F;
                       state.depth.maxDepthBounds = 0.95F;
                       if (!bounded) state.scissors[0] = {{8, 0}, {8, kSide}};
                     },
                 .draw =
                     [](Frame&, VkCommandBuffer commands) {
                       for (int32_t strip = 0; strip < 2; ++strip) {
                         const VkClearAttachment depth{
                             VK_IMAGE_ASPECT_DEPTH_BIT, 0, {.depthStencil = {strip ? 0.9F : 0.78F}}};
                         const VkClearRect part{{{8 * strip, 0}, {8, kSide}}, 0, 1};
                         vkCmdClearAttachments(commands, 1, &depth, 1, &part);
                       }
                       vkCmdDraw(commands, 3, 1, 0, 0);
                     }};
  };
  expectSame(sceneWith(true), sceneWith(false));
}

TEST(FixedFunction, EveryDepthComparisonAndStencilOperation) {
  Scene scene = spiral();
  scene.depthFormat = VK_FORMAT_D24_UNORM_S8_UINT;
  scene.fragment = "";
  scene.targets = {};
  scene.state = [](PipelineState& state) {
    state.dynamic = {VK_DYNAMIC_STATE_VIEWPORT,           VK_DYNAMIC_STATE_DEPTH_COMPARE_OP,
                     VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE, VK_DYNAMIC_STATE_STENCIL_OP,
                     VK_DYNAMIC_STATE_STENCIL_REFERENCE,  VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,
                     VK_DYNAMIC_STATE_STENCIL_WRITE_MASK};
    state.assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
    state.depth.stencilTestEnable = VK_TRUE;
  };
  scene.draw = [](Frame&, VkCommandBuffer commands) {
    drawTiles(commands, [&](uint32_t i) {
      const auto operation = [=](uint32_t step) { return VkStencilOp((i + step) % 8); };
      vkCmdSetDepthCompareOp(commands, VkCompareOp(i * 3 % 8));
      vkCmdSetDepthWriteEnable(commands, i != 3);
      vkCmdSetStencilOp(commands, VK_STENCIL_FACE_FRONT_BIT, operation(0), operation(2), operation(5),
                        VkCompareOp(7 - i));
      vkCmdSetStencilOp(commands, VK_STENCIL_FACE_BACK_BIT, operation(3), operation(6), operation(1), VkCompareOp(i));
      vkCmdSetStencilReference(commands, VK_STENCIL_FACE_FRONT_BIT, 0x35);
      vkCmdSetStencilReference(commands, VK_STENCIL_FACE_BACK_BIT, 0x81);
      vkCmdSetStencilCompareMask(commands, VK_STENCIL_FACE_FRONT_AND_BACK, 0x7f >> i % 3);
      vkCmdSetStencilWriteMask(commands, VK_STENCIL_FACE_FRONT_AND_BACK, i % 2 ? 0xff : 0xf3);
    });
  };
  expectSame(scene);
}

TEST(FixedFunction, EveryBlendFactorAndOperation) {
  constexpr uint32_t kFactors = 19;
  // The second colour goes only with one target, so its factors get a scene each.
  for (uint32_t first = 0; first < kFactors; first += first < 15 ? 5 : 1) {
    SCOPED_TRACE(first);
    const uint32_t count = first < 15 ? 5 : 1;
    expectSame({.fragment = count > 1 ? R"(layout(location = 0) in vec4 c; layout(location = 0) out vec4 o[5];
                                           void main() { o = vec4[](c, c, c, c, c); })"
                                      : R"(layout(location = 0) in vec4 c; layout(location = 0) out vec4 a;
                                           layout(location = 0, index = 1) out vec4 b; void main() { a = c; b = 1 - c.zwxy; })",
                .targets = std::vector(count, VK_FORMAT_R16G16B16A16_UNORM),
                .state = [&](PipelineState& state) {
                  std::ranges::copy(std::array{0.9F, 0.7F, 0.5F, 0.25F}, state.blend.blendConstants);
                  for (uint32_t i = first; VkPipelineColorBlendAttachmentState& target : state.targets) {
                    target = {VK_TRUE,
                              VkBlendFactor(i),
                              VkBlendFactor((i + 4) % 14),
                              VkBlendOp(i % 7 % 3),
                              VkBlendFactor((i + 9) % 14),
                              VkBlendFactor(i == 14 ? 1 : i),
                              VkBlendOp(i % 5),
                              i == 6 ? 0xdU : 0xfU};
                    ++i;
                  }
                }});
  }
}

// Lavapipe ignores the dynamic operation, so it gets a pipeline for each.
TEST(FixedFunction, LogicOperationsOfEachCase) {
  const auto sceneOf = [](std::optional<VkLogicOp> logic) {
    return Scene{.fragment = "layout(location = 0) out uvec4 o; void main() { o = uvec4(gl_FragCoord.xy, 0x55, 3); }",
                 .targets = {VK_FORMAT_R8G8B8A8_UINT},
                 .state = [=](PipelineState& state) {
                   state.dynamic = {VK_DYNAMIC_STATE_VIEWPORT};
                   if (!logic) state.dynamic.push_back(VK_DYNAMIC_STATE_LOGIC_OP_EXT);
                   state.blend.logicOpEnable = VK_TRUE;
                   state.blend.logicOp = logic.value_or(VK_LOGIC_OP_CLEAR);
                 }};
  };
  Scene scene = sceneOf(std::nullopt);
  scene.draw = [&](Frame& frame, VkCommandBuffer commands) {
    drawTiles(commands, [&](uint32_t i) {
      const auto logic = VkLogicOp(i < 4 ? 1 << i : 2 * i - 1);
      if (!frame.onLavapipe) return WAVECC_COMMAND(frame.session, vkCmdSetLogicOpEXT)(commands, logic);
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, frame.pipeline(sceneOf(logic)));
    });
  };
  expectSame(scene);
}

TEST(FixedFunction, TargetsOfEachChannelOrder) {
  expectSame({.fragment = R"(layout(location = 0) in vec4 c; layout(location = 0) out vec4 o[8];
                             void main() { o = vec4[](c, c, c, c, c, c, c, c); })",
              .targets = {VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_R5G6B5_UNORM_PACK16, VK_FORMAT_R8_UNORM,
                          VK_FORMAT_B4G4R4A4_UNORM_PACK16, VK_FORMAT_A2R10G10B10_UNORM_PACK32,
                          VK_FORMAT_A1R5G5B5_UNORM_PACK16, VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_R8G8_SNORM},
              .tolerance = {.channel = 1.01 / 15}});
}

TEST(FixedFunction, AlphaCoversBeforeItBecomesOne) {
  const auto sceneWith = [](const std::string& body) {
    return Scene{
        .fragment = "layout(location = 0) out vec4 o; void main() { bool left = gl_FragCoord.x < 16; " + body + " }",
        .samples = VK_SAMPLE_COUNT_4_BIT};
  };
  for (const bool covers : {false, true}) {
    Scene scene = sceneWith("o = vec4(1, 0, 1, left);");
    scene.state = [=](PipelineState& state) {
      state.multisample.alphaToOneEnable = VK_TRUE;
      state.multisample.alphaToCoverageEnable = covers;
    };
    expectSame(scene, sceneWith(std::string(covers ? "if (!left) discard;" : "") + "o = vec4(1, 0, 1, 1);"));
  }
}

TEST(FixedFunction, SamplesAreCoveredMaskedAndShaded) {
  for (uint32_t choice = 0; choice < 3; ++choice) {
    SCOPED_TRACE(choice);
    const VkSampleMask mask = 0b1101;
    Scene scene = spiral();
    scene.fragment =
        "layout(location = 0) in vec4 c; layout(location = 0) out vec4 o; void main() { o = vec4(c.rg, "
        "fract(gl_FragCoord.x) > 0.3, 1); }";
    scene.samples = VK_SAMPLE_COUNT_4_BIT;
    scene.depthFormat = VK_FORMAT_D32_SFLOAT;
    scene.state = [&](PipelineState& state) {
      if (choice == 1) state.multisample.pSampleMask = &mask;
      state.multisample.sampleShadingEnable = choice == 2;
      state.multisample.minSampleShading = 1;
    };
    expectSame(scene);
  }
}

}  // namespace
}  // namespace wavecc::vulkan
