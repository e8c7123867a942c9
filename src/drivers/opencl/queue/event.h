// Events, which are also the commands that they stand for, and the order in which those run.
//
// The driver has no thread. A command runs on the thread that removes the last thing it waits for: the one that
// enqueues it, sets a user event, or ends an earlier command.
#pragma once

#include <array>
#include <functional>

#include "drivers/opencl/device/context.h"

namespace wavecc::opencl {

struct Queue;

// It runs with no lock held. An exception makes the command fail, and its message goes to the context.
using Work = std::function<void()>;

// All that is not constant is guarded by the context's eventsMutex.
struct Event : Object<Event, cl_event, CL_INVALID_EVENT> {
  struct Callback {
    cl_int status;
    void (*function)(cl_event, cl_int, void*);
    void* user;
  };

  struct Follower {
    Ref<Event> event;
    bool sharesFailure;  // It named this event, and is not just behind it in a queue.
  };

  Event(Ref<Context> owner, Ref<Queue> home, cl_command_type commandType, Work task);

  bool hasEnded() const { return status <= CL_COMPLETE; }
  void follow(Event& earlier, bool sharesFailure);

  const Ref<Context> context;
  const Ref<Queue> queue;  // Null for a user event.
  const cl_command_type type;
  Work work;
  cl_int status;
  std::array<cl_ulong, CL_QUEUED + 1> times{};  // By status.
  size_t blockers = 0;
  bool isDoomed = false;
  bool isClaimed = false;  // A thread has begun to set this user event.
  std::vector<Follower> followers;
  std::vector<Callback> callbacks;
};

// Runs a command that waits for nothing, and then all that waited only for it. No lock may be held.
void runFrom(Ref<Event> ready);

// Gives whether all succeeded. They are of `context`.
bool waitFor(Context& context, const std::vector<Ref<Event>>& events);

// `otherwise` is the error for what is no event.
std::vector<Ref<Event>> eventsOf(Context& context, std::span<const cl_event> handles, cl_int otherwise);

}  // namespace wavecc::opencl
