// Running out of memory, on the host and on the device.
#include <atomic>
#include <cstdlib>
#include <new>

#include "harness/glsl.h"
#include "harness/vulkan_session.h"

namespace {

// Counts blocks, and fails the allocation that it has been told to.
struct Heap {
  void* allocate(size_t size) {
    if (--untilFailure == 0) return nullptr;
    ++live;
    return std::malloc(size ? size : 1);
  }

  void release(void* block) {
    if (block) --live;
    std::free(block);
  }

  std::atomic<int64_t> live = 0;
  std::atomic<int64_t> untilFailure = 0;
};

constinit Heap globalHeap;

}  // namespace

// The driver, the compiler and the emulator all get these.
void* operator new(size_t size) {
  void* block = globalHeap.allocate(size);
  if (!block) throw std::bad_alloc();
  return block;
}
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept { return globalHeap.allocate(size); }
void operator delete(void* block) noexcept { globalHeap.release(block); }
void operator delete(void* block, size_t /*size*/) noexcept { globalHeap.release(block); }

namespace wavecc::vulkan {
namespace {

VkAllocationCallbacks callbacksFor(Heap& heap) {
  return {.pUserData = &heap,
          .pfnAllocation = [](void* user, size_t size, size_t,
                              VkSystemAllocationScope) { return static_cast<Heap*>(user)->allocate(size); },
          .pfnReallocation =
              [](void* user, void* old, size_t size, size_t, VkSystemAllocationScope) {
                return old ? std::realloc(old, size) : static_cast<Heap*>(user)->allocate(size);
              },
          .pfnFree = [](void* user, void* block) { static_cast<Heap*>(user)->release(block); }};
}

// Its vertex shader runs with no attachments and no rasteriser, after a prolog.
void recordDraw(Session& session, VkCommandBuffer commands, const Program& program,
                const VkAllocationCallbacks* callbacks) {
  static const Words module = harness::compileGlsl(
      "#version 450\nlayout(binding = 0) buffer B { uint b[]; }; void main() { b[1] = 7; gl_PointSize = 1; }", 5,
      harness::GlslStage::Vertex);
  const VkSubpassDescription subpass{};
  VkRenderPass pass = session.make(vkCreateRenderPass, vkDestroyRenderPass,
                                   {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 0, nullptr, 1, &subpass});
  VkFramebuffer framebuffer =
      session.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                   {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 0, nullptr, 1, 1, 1});
  const VkPipelineShaderStageCreateInfo stage{
      .stage = VK_SHADER_STAGE_VERTEX_BIT, .module = session.shader(module), .pName = "main"};
  const VkPipelineInputAssemblyStateCreateInfo points{};
  const VkPipelineRasterizationStateCreateInfo raster{.rasterizerDiscardEnable = VK_TRUE};
  const VkDynamicState input = VK_DYNAMIC_STATE_VERTEX_INPUT_EXT;
  const VkPipelineDynamicStateCreateInfo dynamic{.dynamicStateCount = 1, .pDynamicStates = &input};
  const VkGraphicsPipelineCreateInfo info{.stageCount = 1,
                                          .pStages = &stage,
                                          .pInputAssemblyState = &points,
                                          .pRasterizationState = &raster,
                                          .pDynamicState = &dynamic,
                                          .layout = program.layout,
                                          .renderPass = pass};
  VkPipeline pipeline = nullptr;
  check(vkCreateGraphicsPipelines(session.device, nullptr, 1, &info, callbacks, &pipeline));
  const VkRenderPassBeginInfo begin{
      VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass, framebuffer, {{0, 0}, {1, 1}}};
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, session.own(vkDestroyPipeline, pipeline));
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, program.layout, 0, 1, program.sets.data(), 0,
                          nullptr);
  vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  WAVECC_COMMAND(session, vkCmdSetVertexInputEXT)(commands, 0, nullptr, 0, nullptr);
  vkCmdDraw(commands, 1, 1, 0, 0);
  vkCmdEndRenderPass(commands);
}

// Makes an object of each kind, dispatches and draws. Gives the first error.
VkResult useEverything(Session& session, const Words& module, const VkAllocationCallbacks* callbacks) try {
  session.openDevice(callbacks);
  const TestBuffer output = session.buffer({0, 0});
  VkPipelineCache cache =
      session.make(vkCreatePipelineCache, vkDestroyPipelineCache, {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO});
  const uint32_t constant = 6;
  const VkSpecializationMapEntry entry{0, 0, 4};
  const VkSpecializationInfo specialisation{1, &entry, 4, &constant};
  const Program program =
      session.program(module, output, {VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR, cache, &specialisation});
  session.set(session.setLayout({binding(0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC)}));
  session.make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
  session.make(vkCreateEvent, vkDestroyEvent, {VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
  session.make(vkCreateQueryPool, vkDestroyQueryPool,
               {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 1});
  VkFence fence = session.make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  VkPrivateDataSlot slot = session.make(vkCreatePrivateDataSlot, vkDestroyPrivateDataSlot,
                                        {VK_STRUCTURE_TYPE_PRIVATE_DATA_SLOT_CREATE_INFO});
  check(vkSetPrivateData(session.device, VK_OBJECT_TYPE_FENCE, reinterpret_cast<uint64_t>(fence), slot, 1));
  check(session.submit(session.record([&](VkCommandBuffer commands) {
    vkCmdUpdateBuffer(commands, output.handle, 4, 4, &constant);
    program.bind(commands);
    vkCmdDispatch(commands, 1, 1, 1);
    recordDraw(session, commands, program, callbacks);
  }),
                       fence));
  check(vkWaitForFences(session.device, 1, &fence, VK_TRUE, UINT64_MAX));
  EXPECT_EQ(output.words[0], 36U);
  EXPECT_EQ(output.words[1], 7U);
  return VK_SUCCESS;
} catch (const VkResult& result) {
  return result;
} catch (const std::bad_alloc&) {
  return VK_ERROR_OUT_OF_HOST_MEMORY;  // In the test's own code.
}

void failEachInTurn(Heap& heap, const VkAllocationCallbacks* callbacks) {
  const Words module = compute("layout(constant_id = 0) const uint k = 0; void main() { result[0] = k * result[1]; }");
  Session session({.validate = false});
  session.messages.reserve(4);
  session.closeDevice();
  ASSERT_EQ(useEverything(session, module, callbacks), VK_SUCCESS);  // Makes whatever is made only once.
  session.closeDevice();

  int failures = 0;
  for (int64_t turn = 1, left = 0; left <= 0; ++turn) {
    const int64_t before = heap.live;
    heap.untilFailure = turn;
    const VkResult result = useEverything(session, module, callbacks);
    left = heap.untilFailure.exchange(0);
    session.closeDevice();
    // The emulator cannot stop half-way through a command buffer and go on later.
    const bool lost = result == VK_ERROR_DEVICE_LOST && !session.messages.empty();
    session.messages.clear();
    ASSERT_EQ(heap.live, before) << "allocation " << turn;
    ASSERT_TRUE(result == VK_SUCCESS || (left <= 0 && (result == VK_ERROR_OUT_OF_HOST_MEMORY || lost)))
        << "allocation " << turn << " gave " << result;
    failures += result != VK_SUCCESS;
  }
  EXPECT_GT(failures, 40);
}

TEST(Memory, EachAllocationFromTheCallbacksCanFail) {
  Heap heap;
  const VkAllocationCallbacks callbacks = callbacksFor(heap);
  failEachInTurn(heap, &callbacks);
}

TEST(Memory, EachAllocationFromTheGlobalHeapCanFail) { failEachInTurn(globalHeap, nullptr); }

TEST(Memory, APipelineNeedsDeviceMemoryAndSharesItsSlab) {
  Session session({.validate = false});
  const Words module = compute("void main() { result[0] = 1; }");
  VkPipelineLayout layout = session.pipelineLayout({session.setLayout({binding(0, kStorage)})});
  std::vector<VkDeviceMemory> taken;
  const auto takeAll = [&] {
    for (VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, 1 << 30};
         info.allocationSize >= 4096; info.allocationSize /= 2)
      for (VkDeviceMemory memory = nullptr; vkAllocateMemory(session.device, &info, nullptr, &memory) == VK_SUCCESS;)
        taken.push_back(memory);
  };
  const auto freeAll = [&] {
    for (; !taken.empty(); taken.pop_back()) vkFreeMemory(session.device, taken.back(), nullptr);
  };

  takeAll();
  EXPECT_EQ(resultOf([&] { session.pipeline(module, layout); }), VK_ERROR_OUT_OF_DEVICE_MEMORY);
  freeAll();
  EXPECT_TRUE(session.pipeline(module, layout));
  takeAll();
  EXPECT_TRUE(session.pipeline(module, layout));
  freeAll();
}

}  // namespace

}  // namespace wavecc::vulkan
