// The state of a graphics pipeline, in Vulkan's own terms. Each draw turns it into registers.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <optional>

#include "drivers/vulkan/physical/limits.h"
#include "target/state_registers.h"

namespace wavecc::vulkan {

template <typename T>
using PerTarget = std::array<T, target::kColourTargets>;
template <typename T>
using PerFace = std::array<T, 2>;  // Front and back.

struct VertexInput {
  struct Attribute {
    VkFormat format;  // Undefined if the location has none.
    uint32_t binding;
    uint32_t offset;
  };
  struct Rate {
    bool perInstance;
    uint32_t divisor;
  };

  std::array<Attribute, kVertexAttributes> attributes;  // By location.
  std::array<Rate, kVertexBindings> rates;
};

struct DepthBias {
  float constant;
  float clamp;
  float slope;
};

struct StencilOperations {
  VkStencilOp fail;
  VkStencilOp pass;
  VkStencilOp depthFail;
  VkCompareOp comparison;
};

// Each field comes from the pipeline or, if that makes it dynamic, from a command.
struct GraphicsState {
  VertexInput vertexInput;
  std::array<uint32_t, kVertexBindings> strides;
  VkPrimitiveTopology topology;
  VkBool32 primitiveRestart;

  std::array<VkViewport, target::kViewports> viewports;
  std::array<VkRect2D, target::kViewports> scissors;
  VkBool32 depthFromMinusOne;
  VkBool32 depthClamp;
  std::optional<VkBool32> depthClip;  // Unless it is given, it is the opposite of clamping.
  VkBool32 discard;
  VkPolygonMode polygonMode;
  VkCullModeFlags cullMode;
  VkFrontFace frontFace;
  VkBool32 depthBiasEnable;
  DepthBias depthBias;
  float lineWidth;

  VkSampleMask sampleMask;
  VkBool32 alphaToCoverage;
  VkBool32 alphaToOne;

  VkBool32 depthTest;
  VkBool32 depthWrite;
  VkCompareOp depthComparison;
  VkBool32 depthBoundsTest;
  std::array<float, 2> depthBounds;
  VkBool32 stencilTest;
  PerFace<StencilOperations> stencilOperations;
  PerFace<uint32_t> stencilCompareMask;
  PerFace<uint32_t> stencilWriteMask;
  PerFace<uint32_t> stencilReference;

  VkBool32 logicEnable;
  VkLogicOp logic;
  PerTarget<VkBool32> blendEnable;
  PerTarget<VkColorBlendEquationEXT> blendEquation;
  PerTarget<VkColorComponentFlags> writeMask;
  PerTarget<VkBool32> writeEnable;
  std::array<float, 4> blendConstants;
};

// What a pipeline is made to draw to.
struct TargetFormats {
  PerTarget<VkFormat> colours;
  bool hasDepthOrStencil;
  uint32_t viewMask;
};

struct PipelineState {
  explicit PipelineState(const VkGraphicsPipelineCreateInfo& info);

  // Copies the fields that are not dynamic.
  void applyTo(GraphicsState& state) const;

  GraphicsState values{};
  uint64_t dynamicFields = 0;  // A bit for each row of the table in state.cpp.

  // No command changes the rest.
  TargetFormats formats{};
  uint32_t samples = 1;
  uint32_t patchControlPoints = 0;
  uint32_t rasterisedStream = 0;
  bool rasterises = true;
  bool sampleShading = false;
  bool lastVertexProvokes = false;
  bool lowerLeftDomain = false;
  // Whether commands change what the first or the last stage's code would depend on.
  bool needsProlog = false;
  bool needsEpilog = false;
};

}  // namespace wavecc::vulkan
