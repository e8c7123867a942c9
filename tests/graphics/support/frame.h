// All that one test draws on one driver. Tests that need more than a Scene, such as render passes, use it directly.
#pragma once

#include "graphics/support/scene.h"

namespace wavecc::vulkan {

constexpr VkRect2D kWholePicture = {{0, 0}, {kSide, kSide}};

// It is always in the general layout.
struct Picture {
  VkImage image;
  VkImageView view;
  VkFormat format;
  VkImageAspectFlags aspects;
  VkSampleCountFlagBits samples;
  uint32_t layers;
};

// The contents of a buffer, or of one aspect of a picture.
struct Outcome {
  std::string name;
  VkFormat format;  // Undefined for a buffer.
  Words before;
  Words after;
};

class Frame {
 public:
  Frame(Session& owner, bool isLavapipe);
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame() { session.destroyObjects(); }

  // What these two make is compared in the end.
  Picture picture(VkFormat format, VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT, uint32_t layers = 1);
  TestBuffer buffer(const Words& contents);
  // Of one query, whose results are compared as 64-bit numbers.
  VkQueryPool query(VkQueryType type, VkQueryPipelineStatisticFlags statistics = 0);

  // Without a render pass, it is for dynamic rendering.
  VkPipeline pipeline(const Scene& scene, VkRenderPass pass = nullptr, uint32_t subpass = 0);
  // Binds the scene's pipeline, buffers and push constants. Input attachments go to bindings 5 and 6.
  void bind(VkCommandBuffer commands, const Scene& scene, VkPipeline made, const std::vector<Picture>& inputs = {});
  void draw(const Scene& scene);

  // In the general layout, with a view of all of it. It is not compared.
  Picture makeImage(VkImageCreateInfo info);

  VkDescriptorSetLayout setLayout() const { return setLayout_; }
  std::vector<Outcome> outcomes();

  Session& session;
  const bool onLavapipe;
  VkPipelineLayout layout;
  VkPipelineCache cache = nullptr;

 private:
  VkDescriptorImageInfo makeTexture();
  Words download(Picture from, VkImageAspectFlags aspect);
  void watch(const std::string& name, VkFormat format, const std::function<Words()>& read);

  VkDescriptorSetLayout setLayout_;
  VkDescriptorImageInfo texture_;
  std::vector<std::pair<Outcome, std::function<Words()>>> watched_;
};

// What the device's features say.
Needs offeredBy(const Session& session);

// Runs `render` for lavapipe, and then for some configurations of our driver, which depend on the test's name. With
// WAVECC_TEST_CHIPS, it is for all of those chips'.
void expectSameFrames(const std::function<void(Frame&)>& render, const Tolerance& tolerance = {},
                      const char* debug = "", Needs needs = {});

}  // namespace wavecc::vulkan
