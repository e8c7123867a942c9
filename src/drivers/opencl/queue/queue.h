// A command queue, which only decides what each new command must wait for.
#pragma once

#include <deque>

#include "drivers/opencl/queue/event.h"

namespace wavecc::opencl {

// All that is not constant is guarded by the context's eventsMutex.
struct Queue : Object<Queue, cl_command_queue, CL_INVALID_COMMAND_QUEUE> {
  Queue(Context& owner, cl_command_queue_properties flagBits, Properties<cl_queue_properties> list);

  void retire(Event& ended);

  const Ref<Context> context;
  const cl_command_queue_properties flags;
  const Properties<cl_queue_properties> properties;
  std::deque<Ref<Event>> unfinished;
  Event* barrier = nullptr;  // The last unfinished command that holds back all later ones.
  // The error of a command that failed as it ran. The next call that blocks on the queue gives it, so that a program
  // that looks at no event does not take what a faulty kernel left for a result.
  cl_int fault = CL_SUCCESS;
};

// What the function behind a clEnqueue command returns.
struct Command {
  Queue& queue;
  cl_command_type type;
  Work work = nullptr;
  bool blocks = false;
};

cl_int deliver(Command command, cl_uint waitCount, const cl_event* waitList, cl_event* result);

}  // namespace wavecc::opencl
