// The commands that draw, those that change state between draws, and queries.
#include "graphics/support/frame.h"

namespace wavecc::vulkan {
namespace {

// Each vertex is a pixel, whose place and colour tell the draw's parameters.
const Scene kPoints = {
    .vertex = R"(
      layout(location = 0) flat out uvec4 numbers;
      void main() {
        gl_Position = vec4((vec2(gl_VertexIndex, gl_InstanceIndex) + 0.5) / 16 - 1, 0, 1);
        gl_PointSize = 1;
        numbers = uvec4(gl_BaseVertex, gl_BaseInstance, gl_DrawID, 9);
      })",
    .fragment = "layout(location = 0) flat in uvec4 n; layout(location = 0) out uvec4 o; void main() { o = n; }",
    .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
    .targets = {VK_FORMAT_R8G8B8A8_UINT}};

TEST(Commands, EveryKindOfDraw) {
  Scene scene = kPoints;
  scene.draw = [](Frame& frame, VkCommandBuffer commands) {
    const auto upload = [&](const Words& words) { return frame.session.buffer(words).handle; };
    vkCmdDraw(commands, 5, 2, 3, 1);
    VkBuffer plain = upload({9, 4, 2, 1, 4, 9, 3, 1, 20, 6, 9, 2, 1, 0, 7});
    VkBuffer counts = upload({2, 77});
    vkCmdDrawIndirect(commands, plain, 4, 2, 20);
    vkCmdDrawIndirectCount(commands, upload({3, 1, 1, 8, 4, 1, 9, 8, 2, 1, 20, 8}), 0, counts, 0, 3, 16);

    VkBuffer indices = upload({0, 0x00090002, 0x00040007, 0x0c0b0603, 13, 1, 21});
    vkCmdBindIndexBuffer(commands, indices, 4, VK_INDEX_TYPE_UINT16);
    vkCmdDrawIndexed(commands, 3, 2, 1, -2, 10);
    if (offeredBy(frame.session).has(Need::ByteIndices)) {
      vkCmdBindIndexBuffer(commands, indices, 12, VK_INDEX_TYPE_UINT8_EXT);
    } else {
      vkCmdBindIndexBuffer(commands, upload({0x00060003, 0x000c000b}), 0, VK_INDEX_TYPE_UINT16);
    }
    vkCmdDrawIndexed(commands, 3, 1, 1, 5, 13);
    vkCmdBindIndexBuffer(commands, indices, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexedIndirect(commands, upload({2, 2, 4, 3, 15, 1, 1, 6, 0, 18}), 0, 2, 20);
    vkCmdDrawIndexedIndirectCount(commands, upload({3, 1, 4, 1, 20, 3, 1, 4, 2, 21}), 0, counts, 4, 1, 20);
    // Lavapipe takes no notice of this command's instances.
    if (frame.onLavapipe) return vkCmdDraw(commands, (77 - 8) / 12, 2, 0, 24);
    WAVECC_COMMAND(frame.session, vkCmdDrawIndirectByteCountEXT)(commands, 2, 24, counts, 4, 8, 12);
  };
  expectSame(scene);
}

TEST(Commands, VertexInputChangesBetweenDraws) {
  Scene scene = kPoints;
  scene.vertex = R"(
    layout(location = 0) in uvec2 a;
    layout(location = 3) in vec4 b;
    layout(location = 0) flat out uvec4 numbers;
    void main() {
      gl_Position = vec4((vec2(gl_VertexIndex, gl_InstanceIndex) + 0.5) / 16 - 1, 0, 1);
      gl_PointSize = 1;
      numbers = uvec4(a & 255, round(b.xz * 255));
    })";
  Words data(128);
  for (uint32_t i = 0; i < data.size(); ++i) data[i] = 0x01030507 * (i + 1);
  scene.vertexBuffers = {{data}, {data}};
  scene.state = [](PipelineState& state) { state.dynamic = {VK_DYNAMIC_STATE_VERTEX_INPUT_EXT}; };
  scene.draw = [](Frame& frame, VkCommandBuffer commands) {
    const VkFormat formats[][2] = {{VK_FORMAT_R8G8_UINT, VK_FORMAT_B8G8R8A8_UNORM},
                                   {VK_FORMAT_R32G32_UINT, VK_FORMAT_R8G8B8_UNORM}};
    for (uint32_t i = 0; i < 4; ++i) {
      const VkStructureType binding = VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT;
      const VkStructureType attribute = VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT;
      const VkVertexInputBindingDescription2EXT bindings[] = {
          {binding, nullptr, 0, 12 + 4 * i, VK_VERTEX_INPUT_RATE_VERTEX, 1},
          {binding, nullptr, 1, 8, VK_VERTEX_INPUT_RATE_INSTANCE, i % 2 + 1}};
      const VkVertexInputAttributeDescription2EXT attributes[] = {{attribute, nullptr, 0, 0, formats[i % 2][0], 4},
                                                                  {attribute, nullptr, 3, 1, formats[i % 2][1], 0}};
      WAVECC_COMMAND(frame.session, vkCmdSetVertexInputEXT)(commands, 2, bindings, 2, attributes);
      vkCmdDraw(commands, 9, 5, 2, 6 * i);
    }
  };
  expectSame(scene);
}

TEST(Commands, StridesChangeBetweenDraws) {
  Scene scene = kPoints;
  scene.vertex = R"(
    layout(location = 0) in uvec4 given;
    layout(location = 0) flat out uvec4 numbers;
    void main() {
      gl_Position = vec4((vec2(gl_VertexIndex, gl_InstanceIndex) + 0.5) / 16 - 1, 0, 1);
      gl_PointSize = 1;
      numbers = given;
    })";
  scene.vertexBuffers = {{{0}, 4, {{0, VK_FORMAT_R8G8B8A8_UINT, 0}}}};
  scene.state = [](PipelineState& state) { state.dynamic = {VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE}; };
  scene.draw = [](Frame& frame, VkCommandBuffer commands) {
    VkBuffer vertices = frame.session.buffer({10, 11, 12, 13, 14, 15, 16, 17, 18, 19}).handle;
    for (const VkDeviceSize stride : {0, 4, 8}) {
      const VkDeviceSize offset = 4, size = 36;
      vkCmdBindVertexBuffers2(commands, 0, 1, &vertices, &offset, &size, &stride);
      vkCmdDraw(commands, 5, 1, 0, stride);
    }
  };
  expectSame(scene);
}

TEST(Commands, BlendingChangesBetweenDraws) {
  expectSame({.targets = {VK_FORMAT_R32G32_SFLOAT},
              .state =
                  [](PipelineState& state) {
                    state.dynamic = {VK_DYNAMIC_STATE_SCISSOR,
                                     VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT,
                                     VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT,
                                     VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT,
                                     VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT,
                                     VK_DYNAMIC_STATE_BLEND_CONSTANTS};
                  },
              .draw =
                  [](Frame& frame, VkCommandBuffer commands) {
                    for (uint32_t i = 0; i < 5; ++i) {
                      const VkRect2D strip{{int32_t(6 * i), 0}, {6, kSide}};
                      const VkBool32 blends = i % 2, writes = i != 4;
                      const VkColorComponentFlags mask = i == 2 ? 2 : 15;
                      const VkColorBlendEquationEXT equation{
                          i == 1 ? VK_BLEND_FACTOR_SRC_ALPHA : VK_BLEND_FACTOR_CONSTANT_COLOR, VK_BLEND_FACTOR_ONE};
                      const float constants[] = {0.5F, 0.25F, 0, 0};
                      vkCmdSetScissor(commands, 0, 1, &strip);
                      vkCmdSetBlendConstants(commands, constants);
                      WAVECC_COMMAND(frame.session, vkCmdSetColorBlendEnableEXT)(commands, 0, 1, &blends);
                      WAVECC_COMMAND(frame.session, vkCmdSetColorBlendEquationEXT)(commands, 0, 1, &equation);
                      WAVECC_COMMAND(frame.session, vkCmdSetColorWriteMaskEXT)(commands, 0, 1, &mask);
                      WAVECC_COMMAND(frame.session, vkCmdSetColorWriteEnableEXT)(commands, 1, &writes);
                      vkCmdDraw(commands, 3, 1, 0, 0);
                    }
                  }});
}

// Ours gets the opposite of each setting from its pipeline, and the setting itself from a command.
TEST(Commands, OverrideThePipelinesRasterisation) {
  const VkSampleMask mask = 0b0111;
  Scene reference{
      .vertex = R"(layout(location = 0) out vec4 c;
                               void main() { gl_Position = c = kCorners[gl_VertexIndex % 3]; gl_Position.z *= gl_VertexIndex - 1.5; gl_PointSize = 4; })",
      .fragment = "layout(location = 0) out vec4 o; void main() { o = vec4(0, 1, 1, gl_FragCoord.x > 16); }",
      .indices = {0, 1, ~0U, 2, 3, 4},
      .depthFormat = VK_FORMAT_D32_SFLOAT,
      .samples = VK_SAMPLE_COUNT_4_BIT};
  Scene scene = reference;
  reference.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
  reference.state = [&](PipelineState& state) {
    state.assembly.primitiveRestartEnable = state.raster.depthClampEnable = state.multisample.alphaToCoverageEnable =
        VK_TRUE;
    state.multisample.pSampleMask = &mask;
    state.depth.depthTestEnable = VK_FALSE;
  };
  scene.state = [](PipelineState& state) {
    state.raster.rasterizerDiscardEnable = state.blend.logicOpEnable = state.depth.depthBoundsTestEnable = VK_TRUE;
    state.raster.polygonMode = VK_POLYGON_MODE_POINT;
    state.depth.depthCompareOp = VK_COMPARE_OP_NEVER;
    state.dynamic = {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY,
                     VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE,
                     VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE,
                     VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT,
                     VK_DYNAMIC_STATE_POLYGON_MODE_EXT,
                     VK_DYNAMIC_STATE_SAMPLE_MASK_EXT,
                     VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT,
                     VK_DYNAMIC_STATE_LOGIC_OP_ENABLE_EXT,
                     VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE,
                     VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE};
  };
  scene.draw = [&](Frame& frame, VkCommandBuffer commands) {
    vkCmdSetPrimitiveTopology(commands, reference.topology);
    vkCmdSetPrimitiveRestartEnable(commands, VK_TRUE);
    vkCmdSetRasterizerDiscardEnable(commands, VK_FALSE);
    vkCmdSetDepthTestEnable(commands, VK_FALSE);
    vkCmdSetDepthBoundsTestEnable(commands, VK_FALSE);
    WAVECC_COMMAND(frame.session, vkCmdSetDepthClampEnableEXT)(commands, VK_TRUE);
    WAVECC_COMMAND(frame.session, vkCmdSetPolygonModeEXT)(commands, VK_POLYGON_MODE_FILL);
    WAVECC_COMMAND(frame.session, vkCmdSetSampleMaskEXT)(commands, scene.samples, &mask);
    WAVECC_COMMAND(frame.session, vkCmdSetAlphaToCoverageEnableEXT)(commands, VK_TRUE);
    WAVECC_COMMAND(frame.session, vkCmdSetLogicOpEnableEXT)(commands, VK_FALSE);
    vkCmdDrawIndexed(commands, 6, 1, 0, 0, 0);
  };
  expectSame(scene, reference);
}

TEST(Commands, APipelineSetsOnlyItsOwnState) {
  expectSame({.state = [](PipelineState& state) { state.scissors[0] = {{0, 0}, {12, kSide}}; },
              .draw =
                  [](Frame& frame, VkCommandBuffer commands) {
                    vkCmdDraw(commands, 3, 1, 0, 0);
                    const VkRect2D right{{20, 0}, {12, kSide}};
                    vkCmdSetScissor(commands, 0, 1, &right);
                    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                      frame.pipeline({.state = [](PipelineState& state) {
                                        state.dynamic = {VK_DYNAMIC_STATE_SCISSOR};
                                        state.targets[0].colorWriteMask = 5;
                                      }}));
                    vkCmdDraw(commands, 3, 1, 0, 0);
                  }});
}

TEST(Commands, QueriesCountOnlyTheirOwnDraws) {
  expectSame({.depthFormat = VK_FORMAT_D32_SFLOAT, .draw = [](Frame& frame, VkCommandBuffer commands) {
                VkQueryPool pools[] = {frame.query(VK_QUERY_TYPE_OCCLUSION),
                                       frame.query(VK_QUERY_TYPE_PIPELINE_STATISTICS,
                                                   VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT |
                                                       VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT |
                                                       VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT)};
                vkCmdDraw(commands, 3, 1, 0, 0);
                const VkClearAttachment far{VK_IMAGE_ASPECT_DEPTH_BIT, 0, {.depthStencil = {1}}};
                const VkClearRect part{{{4, 2}, {13, 9}}, 0, 1};
                vkCmdClearAttachments(commands, 1, &far, 1, &part);
                vkCmdBeginQuery(commands, pools[0], 0, VK_QUERY_CONTROL_PRECISE_BIT);
                vkCmdBeginQuery(commands, pools[1], 0, 0);
                vkCmdDraw(commands, 6, 2, 0, 0);
                for (VkQueryPool pool : pools) vkCmdEndQuery(commands, pool, 0);
                vkCmdDraw(commands, 3, 1, 0, 0);
              }});
}

TEST(Commands, CapturePausesAndResumes) {
  expectSame({.vertex = "layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out int n; void main() { n = "
                        "gl_VertexIndex; gl_PointSize = 1; }",
              .fragment = "",
              .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
              .feedbackSizes = {9},
              .state = [](PipelineState& state) { state.raster.rasterizerDiscardEnable = VK_TRUE; },
              .draw =
                  [](Frame& frame, VkCommandBuffer commands) {
                    VkBuffer counter = frame.session.buffer({0, 0}).handle;
                    const VkDeviceSize offset = 4;
                    VkQueryPool pool = frame.query(VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT);
                    vkCmdDraw(commands, 4, 1, 10, 0);
                    WAVECC_COMMAND(frame.session, vkCmdEndTransformFeedbackEXT)(commands, 0, 1, &counter, &offset);
                    vkCmdDraw(commands, 2, 1, 20, 0);
                    WAVECC_COMMAND(frame.session, vkCmdBeginTransformFeedbackEXT)(commands, 0, 1, &counter, &offset);
                    WAVECC_COMMAND(frame.session, vkCmdBeginQueryIndexedEXT)(commands, pool, 0, 0, 0);
                    vkCmdDraw(commands, 7, 1, 30, 0);
                    WAVECC_COMMAND(frame.session, vkCmdEndQueryIndexedEXT)(commands, pool, 0, 0);
                  }});
}

}  // namespace
}  // namespace wavecc::vulkan
