#include <thread>

#include "opencl/session.h"

namespace wavecc::opencl {
namespace {

class Queues : public Session {
 protected:
  cl_event fill(cl_command_queue into, int value, std::vector<cl_event> after = {}) {
    cl_event event = nullptr;
    EXPECT_OK(clEnqueueFillBuffer(into, buffer, &value, 4, 0, 4, after.size(), after.data(), &event));
    return keep(clReleaseEvent, event);
  }

  static cl_int statusOf(cl_event event) {
    return valueFrom<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  }

  cl_mem buffer = bufferOf({0});
};

TEST_F(Queues, CommandsWaitInOrderBehindAUserEvent) {
  cl_event gate = userEvent();
  fill(queue, 1, {gate});
  cl_event last = fill(queue, 2);
  EXPECT_EQ(statusOf(last), CL_QUEUED);
  EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_OK(clWaitForEvents(1, &last));
  EXPECT_EQ(contentsOf(buffer), Ints{2});
  EXPECT_EQ(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
  EXPECT_EQ(clSetUserEventStatus(last, CL_COMPLETE), CL_INVALID_EVENT);
}

TEST_F(Queues, OutOfOrderOnlyABarrierHoldsLaterCommandsBack) {
  cl_command_queue loose = makeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_event gate = userEvent(), marker = nullptr;
  fill(loose, 1, {gate});
  EXPECT_OK(clEnqueueMarkerWithWaitList(loose, 0, nullptr, &marker));
  EXPECT_EQ(statusOf(fill(loose, 2)), CL_COMPLETE);
  EXPECT_EQ(statusOf(keep(clReleaseEvent, marker)), CL_QUEUED);
  EXPECT_OK(clEnqueueBarrierWithWaitList(loose, 0, nullptr, nullptr));
  EXPECT_EQ(statusOf(fill(loose, 3)), CL_QUEUED);
  EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_OK(clFinish(loose));
  EXPECT_EQ(statusOf(marker), CL_COMPLETE);
  EXPECT_EQ(contentsOf(buffer), Ints{3});
}

TEST_F(Queues, AFailureReachesTheCommandsThatNameIt) {
  cl_event gate = userEvent();
  cl_event second = fill(queue, 2, {fill(queue, 1, {gate})});
  EXPECT_OK(clSetUserEventStatus(gate, -1));
  EXPECT_LT(statusOf(second), 0);
  EXPECT_EQ(clWaitForEvents(1, &second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  int value = 0;
  EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 1, &second, nullptr),
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(contentsOf(buffer), Ints{0});
}

TEST_F(Queues, CallbacksAndTimesFollowTheStatus) {
  cl_event gate = userEvent();
  cl_event event = fill(makeQueue(CL_QUEUE_PROFILING_ENABLE), 1, {gate});
  Ints seen;
  const auto note = [](cl_event, cl_int status, void* list) { static_cast<Ints*>(list)->push_back(status); };
  for (const cl_int status : {CL_COMPLETE, CL_SUBMITTED, CL_RUNNING})
    EXPECT_OK(clSetEventCallback(event, status, note, &seen));
  EXPECT_EQ(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, nullptr, nullptr),
            CL_PROFILING_INFO_NOT_AVAILABLE);

  cl_ulong previous = 0, after = 0;
  EXPECT_OK(clGetHostTimer(device, &previous));
  EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_OK(clSetEventCallback(event, CL_RUNNING, note, &seen));
  EXPECT_EQ(seen, (Ints{CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, CL_RUNNING}));
  for (cl_profiling_info name = CL_PROFILING_COMMAND_SUBMIT; name <= CL_PROFILING_COMMAND_COMPLETE; ++name) {
    const auto time = valueFrom<cl_ulong>(clGetEventProfilingInfo, event, name);
    EXPECT_LE(std::exchange(previous, time), time);
  }
  EXPECT_OK(clGetHostTimer(device, &after));
  EXPECT_LE(previous, after);
}

TEST_F(Queues, ALongChainNeedsNoDeepStack) {
  cl_event gate = userEvent();
  fill(queue, 1, {gate});
  for (int i = 0; i < 100'000; ++i) clEnqueueMarkerWithWaitList(queue, 0, nullptr, nullptr);
  fill(queue, 2);
  EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(contentsOf(buffer), Ints{2});
}

TEST_F(Queues, ThreadsShareOneAndBlockUntilAnotherFreesThem) {
  constexpr int kThreads = 4, kRounds = 50;
  cl_program program = built(programOf("kernel void test(global int* count) { *count += 1; }"));
  cl_event gate = userEvent();
  fill(queue, 1000, {gate});
  std::vector<std::thread> threads;
  threads.reserve(kThreads);
  for (int i = 0; i < kThreads; ++i) {
    threads.emplace_back([this, kernel = kernelOf(program)] {
      for (int round = 0; round < kRounds; ++round) {
        run(kernel, {1}, buffer);
        EXPECT_GT(contentsOf(buffer)[0], 1000 + round);
      }
    });
  }
  EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(contentsOf(buffer), Ints{1000 + kThreads * kRounds});
}

}  // namespace
}  // namespace wavecc::opencl
