// The fixed-function state that wavecc infers for a pipeline, as Vulkan takes it.
#pragma once

#include "interface.h"

namespace wavecc::bench {

class GraphicsState {
 public:
  explicit GraphicsState(std::span<const Interface> stages);

  VkPipeline create(VkDevice device, VkPipelineCreateFlags flags, VkPipelineLayout layout,
                    std::span<const VkPipelineShaderStageCreateInfo> stages) const;

 private:
  std::vector<VkVertexInputAttributeDescription> attributes_;
  std::vector<VkFormat> targets_;
  std::vector<VkPipelineColorBlendAttachmentState> blends_;
  VkPrimitiveTopology topology_ = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
};

}  // namespace wavecc::bench
