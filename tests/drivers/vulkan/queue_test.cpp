// Commands, and the objects that order them.
#include <thread>

#include "harness/vulkan_session.h"

namespace wavecc::vulkan {
namespace {

void barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &memory,
                       0, nullptr, 0, nullptr);
}

VkFence makeFence(Session& session) {
  return session.make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
}

TEST(Queue, TransfersRunInOrder) {
  Session session;
  const TestBuffer from = session.buffer({1, 2, 3, 4}), to = session.buffer(Words(8));
  session.run([&](VkCommandBuffer commands) {
    vkCmdFillBuffer(commands, to.handle, 4, VK_WHOLE_SIZE, 9);
    vkCmdUpdateBuffer(commands, from.handle, 4, 8, Words{20, 30}.data());
    barrier(commands);
    const VkBufferCopy region{4, 8, 12};
    vkCmdCopyBuffer(commands, from.handle, to.handle, 1, &region);
    const VkBufferCopy2 region2{VK_STRUCTURE_TYPE_BUFFER_COPY_2, nullptr, 0, 28, 4};
    const VkCopyBufferInfo2 info{VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, nullptr, from.handle, to.handle, 1, &region2};
    vkCmdCopyBuffer2(commands, &info);
  });
  EXPECT_EQ(to.read(), (Words{0, 9, 20, 30, 4, 9, 9, 1}));
}

TEST(Queue, DispatchesStartAtTheirBaseAndTakeCountsFromEarlierCommands) {
  Session session;
  const TestBuffer output = session.buffer(Words(8)), counts = session.buffer(Words(4));
  const Program program =
      session.program(compute("void main() { result[gl_WorkGroupID.x] = 10 * gl_NumWorkGroups.x + gl_WorkGroupID.y; }"),
                      output, {.flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT});
  VkCommandBuffer secondary = session.record(
      [&](VkCommandBuffer commands) {
        program.bind(commands);
        vkCmdDispatchIndirect(commands, counts.handle, 4);
        vkCmdDispatchBase(commands, 5, 7, 0, 2, 1, 1);
        vkCmdDispatch(commands, 8, 0, 1);
      },
      VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  session.run([&](VkCommandBuffer commands) {
    vkCmdUpdateBuffer(commands, counts.handle, 4, 12, Words{3, 1, 1}.data());
    barrier(commands);
    vkCmdExecuteCommands(commands, 1, &secondary);
  });
  EXPECT_EQ(output.read(), (Words{30, 30, 30, 0, 0, 27, 27, 0}));
}

TEST(Queue, ASubmissionWaitsForATimelineThatAnotherThreadSignalsLater) {
  Session session;
  const TestBuffer output = session.buffer({0});
  const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                       VK_SEMAPHORE_TYPE_TIMELINE, 3};
  VkSemaphore timeline =
      session.make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type});
  VkSemaphore binary = session.make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
  VkFence fence = makeFence(session);
  const auto point = [](VkSemaphore semaphore, uint64_t value) {
    return VkSemaphoreSubmitInfo{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, semaphore, value,
                                 VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
  };
  const VkSemaphoreSubmitInfo start = point(timeline, 5), between = point(binary, 0), end = point(timeline, 9);
  const VkCommandBufferSubmitInfo fill{
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr,
      session.record([&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, output.handle, 0, 4, 1); })};
  const VkSubmitInfo2 batches[] = {{VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 1, &start, 0, nullptr, 1, &between},
                                   {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 1, &between, 1, &fill, 1, &end}};
  check(vkQueueSubmit2(session.queue, 2, batches, fence));
  const auto signal = [&](uint64_t value) {
    const VkSemaphoreSignalInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, timeline, value};
    EXPECT_EQ(vkSignalSemaphore(session.device, &info), VK_SUCCESS);
  };

  signal(4);
  EXPECT_EQ(vkWaitForFences(session.device, 1, &fence, VK_TRUE, 1000), VK_TIMEOUT);
  EXPECT_EQ(output.words[0], 0U);
  std::thread other(signal, 5);
  EXPECT_EQ(vkWaitForFences(session.device, 1, &fence, VK_TRUE, UINT64_MAX), VK_SUCCESS);
  other.join();
  EXPECT_EQ(output.words[0], 1U);

  const VkSemaphore both[] = {timeline, timeline};
  const uint64_t values[] = {10, 9};
  VkSemaphoreWaitInfo wait{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 2, both, values};
  EXPECT_EQ(vkWaitSemaphores(session.device, &wait, 0), VK_TIMEOUT);
  check(vkResetFences(session.device, 1, &fence));
  EXPECT_EQ(vkGetFenceStatus(session.device, fence), VK_NOT_READY);
  uint64_t value = 0;
  check(vkGetSemaphoreCounterValue(session.device, timeline, &value));
  EXPECT_EQ(value, 9U);
}

// The validation layer wants the event set before the submission, but older programs set it afterwards.
TEST(Queue, ACommandBufferStopsAtAnEventUntilTheHostSetsIt) {
  Session session({.validate = false});
  const TestBuffer output = session.buffer({0});
  const Program program = session.program(compute("void main() { ++result[0]; }"), output);
  const auto event = [&] { return session.make(vkCreateEvent, vkDestroyEvent, {VK_STRUCTURE_TYPE_EVENT_CREATE_INFO}); };
  VkEvent reached = event(), go = event();
  check(session.submit(session.record([&](VkCommandBuffer commands) {
    program.bind(commands);
    vkCmdDispatch(commands, 1, 1, 1);
    vkCmdSetEvent(commands, reached, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
    vkCmdWaitEvents(commands, 1, &go, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, nullptr, 0,
                    nullptr, 0, nullptr);
    vkCmdDispatch(commands, 1, 1, 1);
    vkCmdResetEvent(commands, reached, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
  })));
  EXPECT_EQ(vkGetEventStatus(session.device, reached), VK_EVENT_SET);
  EXPECT_EQ(output.words[0], 1U);
  check(vkSetEvent(session.device, go));
  check(vkQueueWaitIdle(session.queue));
  EXPECT_EQ(vkGetEventStatus(session.device, reached), VK_EVENT_RESET);
  EXPECT_EQ(output.words[0], 2U);
}

TEST(Queue, QueriesCountInvocationsAndTellTheTime) {
  Session session;
  const TestBuffer output = session.buffer(Words(4, 77));
  const Program program =
      session.program(compute("layout(local_size_x = 5, local_size_y = 2) in; void main() {}"), output);
  VkQueryPool counts =
      session.make(vkCreateQueryPool, vkDestroyQueryPool,
                   {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_PIPELINE_STATISTICS, 1,
                    VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT});
  VkQueryPool times = session.make(vkCreateQueryPool, vkDestroyQueryPool,
                                   {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 3});
  vkResetQueryPool(session.device, times, 0, 3);
  session.run([&](VkCommandBuffer commands) {
    program.bind(commands);
    vkCmdResetQueryPool(commands, counts, 0, 1);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, times, 0);
    vkCmdDispatch(commands, 1, 1, 1);
    vkCmdBeginQuery(commands, counts, 0, 0);
    vkCmdDispatch(commands, 3, 1, 2);
    vkCmdEndQuery(commands, counts, 0);
    vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, times, 1);
    vkCmdCopyQueryPoolResults(commands, counts, 0, 1, output.handle, 4, 8,
                              VK_QUERY_RESULT_WAIT_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
  });
  EXPECT_EQ(output.read(), (Words{77, 60, 1, 77}));

  uint64_t results[3][2] = {{}, {}, {77, 77}};
  EXPECT_EQ(vkGetQueryPoolResults(session.device, times, 0, 3, sizeof results, results, sizeof results[0],
                                  VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT),
            VK_NOT_READY);
  EXPECT_LT(results[0][0], results[1][0]);
  EXPECT_EQ(results[1][1], 1U);
  EXPECT_EQ(results[2][0], 77U);
  EXPECT_EQ(results[2][1], 0U);
}

TEST(Queue, AFaultNamesItsInstructionAndLosesTheDevice) {
  Session session({.validate = false});
  const TestBuffer output = session.buffer({0});
  const Program program = session.program(compute(R"(
      layout(buffer_reference) buffer Pointer { uint value; };
      layout(push_constant) uniform P { Pointer pointer; };
      void main() { pointer.value = 42; })"),
                                          output);
  VkFence fence = makeFence(session);
  const auto storeAt = [&](VkDeviceAddress address) {
    return session.record([&](VkCommandBuffer commands) {
      program.bind(commands);
      vkCmdPushConstants(commands, program.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof address, &address);
      vkCmdDispatch(commands, 1, 1, 1);
    });
  };
  const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, output.handle};
  const VkDeviceAddress address = vkGetBufferDeviceAddress(session.device, &info);
  check(session.submit(storeAt(address)));
  EXPECT_EQ(output.words[0], 42U);

  EXPECT_EQ(session.submit(storeAt(address + 4096), fence), VK_ERROR_DEVICE_LOST);
  EXPECT_EQ(vkWaitForFences(session.device, 1, &fence, VK_TRUE, UINT64_MAX), VK_ERROR_DEVICE_LOST);
  EXPECT_EQ(session.submit(storeAt(address)), VK_ERROR_DEVICE_LOST);
  ASSERT_EQ(session.messages.size(), 1U);
  for (const char* part : {"emulator: ", "SPIR-V word", "global_store"})
    EXPECT_NE(session.messages[0].find(part), std::string::npos) << session.messages[0];
}

}  // namespace

}  // namespace wavecc::vulkan
