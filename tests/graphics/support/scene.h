// A scene is one pipeline and what it draws. Lavapipe and our driver both draw it, and the results must agree:
//
//   expectSame({.fragment = "layout(location = 0) out vec4 o; void main() { o = gl_FragCoord / 32; }"});
//
// Shaders are GLSL without the version and the usual extensions, or SPIR-V text that starts with OpCapability. Set 0
// has the scene's buffers at bindings 0 to 3, and at binding 4 a sampler2D of 16 by 16 texels with all its levels.
#pragma once

#include <cstring>

#include "harness/vulkan_session.h"
#include "support/enum_set.h"

namespace wavecc::vulkan {

constexpr uint32_t kSide = 32;  // Of every picture.

// A triangle in perspective that covers about half of the picture. Its `vec4 colour` is
// at location 0. Other shaders can use its corners too: they are `kCorners[0]` to `kCorners[2]`.
extern const char* const kTriangle;
// Writes the vec4 at location 0 to target 0.
extern const char* const kPassColour;

template <typename T>
Words wordsOf(const std::vector<T>& items) {
  Words words((items.size() * sizeof(T) + 3) / 4);
  std::memcpy(words.data(), items.data(), items.size() * sizeof(T));
  return words;
}

inline Words floats(const std::vector<float>& values) { return wordsOf(values); }

struct Attribute {
  uint32_t location;
  VkFormat format;
  uint32_t offset;
};

// Its binding is its place in the scene's list.
struct VertexBuffer {
  Words data;
  uint32_t stride;
  std::vector<Attribute> attributes;
  bool perInstance = false;
  uint32_t divisor = 1;
};

// A pipeline's state, as a scene has filled it. Depth is tested and written if there is a depth buffer.
struct PipelineState {
  VkGraphicsPipelineCreateInfo pipeline;
  VkPipelineInputAssemblyStateCreateInfo assembly;
  VkPipelineTessellationStateCreateInfo tessellation;
  VkPipelineViewportStateCreateInfo viewport;
  VkPipelineRasterizationStateCreateInfo raster;
  VkPipelineMultisampleStateCreateInfo multisample;
  VkPipelineDepthStencilStateCreateInfo depth;
  VkPipelineColorBlendStateCreateInfo blend;
  std::vector<VkPipelineColorBlendAttachmentState> targets;
  std::vector<VkViewport> viewports;
  std::vector<VkRect2D> scissors;
  std::vector<VkDynamicState> dynamic;
};

struct Tolerance {
  double channel = 1.01 / 255;  // Of a float or normalised channel, relative above 1. Integers must be equal.
  uint32_t outliers = 0;        // Pixels of each picture that may differ by more.
  double bufferFloats = 0;      // If not zero, words of buffers that differ are taken as floats.
};

class Frame;

// What the driver does not offer in every configuration. The legacy stages have no geometry shader in wave32.
enum class Need : uint8_t { ByteIndices, NarrowVaryings, Barycentrics, GeometryShader };
using Needs = EnumSet<Need>;

// Targets start as (0.1, 0.2, 0.3, 0.4) or (1, 2, 3, 2), depth as 1 and stencil as 0. Every target, the depth and
// stencil, and every buffer is compared. Colours of several samples are resolved first, and such depth is left out.
struct Scene {
  std::string vertex = kTriangle;
  std::string control;
  std::string evaluation;
  std::string geometry;
  std::string fragment = kPassColour;  // Empty for none.

  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  uint32_t patchPoints = 0;  // If not zero, the topology is patches.
  std::vector<VertexBuffer> vertexBuffers;
  Words indices;  // If there are any, the draw uses them all.
  uint32_t vertexCount = 3;
  uint32_t instanceCount = 1;

  std::vector<VkFormat> targets = {VK_FORMAT_R8G8B8A8_UNORM};
  VkFormat depthFormat = VK_FORMAT_UNDEFINED;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  uint32_t layers = 1;
  uint32_t viewMask = 0;

  std::vector<Words> buffers;
  Words feedbackSizes;  // In words, of each transform feedback buffer. They capture all of the draws.
  Words pushConstants;

  std::function<void(PipelineState&)> state;
  // In place of the one draw. Rendering has begun, and all of the above is bound.
  std::function<void(Frame&, VkCommandBuffer)> draw;
  Tolerance tolerance;
  const char* debug = "";  // More words for WAVECC_DEBUG.
  Needs needs;             // A configuration that lacks one is passed over.
};

inline Scene needing(Need need, Scene scene) {
  scene.needs |= need;
  return scene;
}

// On several chips and both wave sizes, with and without a prolog and an epilog.
void expectSame(const Scene& scene);
// For what lavapipe lacks: it draws `reference` instead.
void expectSame(const Scene& scene, const Scene& reference);

}  // namespace wavecc::vulkan
