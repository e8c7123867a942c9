#include "drivers/opencl/queue/event.h"

#include <deque>
#include <exception>

#include "drivers/opencl/api/entry_point.h"
#include "drivers/opencl/queue/queue.h"

namespace wavecc::opencl {
namespace {

using ReadyList = std::deque<Ref<Event>>;

void notify(Event& event, const Event::Callback& callback, cl_int status) {
  callback.function(event.handle(), status < 0 ? status : callback.status, callback.user);
}

void releaseFollowers(Event& event, ReadyList& ready) {
  for (const Event::Follower& follower : std::exchange(event.followers, {})) {
    follower.event->isDoomed |= event.status < 0 && follower.sharesFailure;
    if (--follower.event->blockers == 0) ready.push_back(follower.event);
  }
}

void setStatus(Event& event, cl_int status, ReadyList& ready) {
  std::vector<Event::Callback> due;
  {
    const std::scoped_lock lock(event.context->eventsMutex);
    event.status = status;
    event.times[std::max(status, CL_COMPLETE)] = timeNow();
    std::erase_if(event.callbacks, [&](const Event::Callback& callback) {
      if (callback.status >= status) due.push_back(callback);
      return callback.status >= status;
    });
    if (event.hasEnded()) {
      releaseFollowers(event, ready);
      if (event.queue) event.queue->retire(event);
      event.context->eventEnded.notify_all();
    }
  }
  for (const Event::Callback& callback : due) notify(event, callback, status);
}

// Gives the command's last status. It lets go of the objects that the work holds before anyone sees it end.
cl_int perform(Event& event, ReadyList& ready) {
  const Work work = std::exchange(event.work, nullptr);
  if (event.isDoomed) return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  setStatus(event, CL_SUBMITTED, ready);
  setStatus(event, CL_RUNNING, ready);
  try {
    if (work) work();
    return CL_COMPLETE;
  } catch (const std::exception& error) {
    event.context->report(error.what());
    return codeOfException();
  } catch (...) {
    return codeOfException();
  }
}

void drain(ReadyList& ready) {
  for (; !ready.empty(); ready.pop_front()) setStatus(*ready.front(), perform(*ready.front(), ready), ready);
}

Ref<Event> createUserEvent(Context& context) {
  return Event::create(context.share(), nullptr, CL_COMMAND_USER, nullptr);
}

void setUserEventStatus(Event& event, cl_int status) {
  require(event.type == CL_COMMAND_USER, CL_INVALID_EVENT);
  require(status <= CL_COMPLETE);
  const Ref<Event> held = event.share();  // A callback may release it.
  {
    const std::scoped_lock lock(event.context->eventsMutex);
    require(!std::exchange(event.isClaimed, true), CL_INVALID_OPERATION);
  }
  ReadyList ready;
  setStatus(event, status, ready);
  drain(ready);
}

cl_int statusOf(Event& event) {
  const std::scoped_lock lock(event.context->eventsMutex);
  return event.status;
}

void setEventCallback(Event& event, cl_int status, decltype(Event::Callback::function) function, void* user) {
  require(function && status >= CL_COMPLETE && status <= CL_SUBMITTED);
  const Event::Callback callback = {status, function, user};
  std::unique_lock lock(event.context->eventsMutex);
  const cl_int now = event.status;
  if (now > status) return event.callbacks.push_back(callback);
  lock.unlock();
  notify(event, callback, now);
}

void waitForEvents(cl_uint count, const cl_event* handles) {
  require(count > 0 && handles);
  Context& context = *Event::from(handles[0]).context;
  require(waitFor(context, eventsOf(context, {handles, count}, CL_INVALID_EVENT)),
          CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

Info getEventInfo(Event& event, cl_event_info name) {
  switch (name) {
    case CL_EVENT_COMMAND_QUEUE: return handleOrNull(event.queue);
    case CL_EVENT_CONTEXT: return event.context->handle();
    case CL_EVENT_COMMAND_TYPE: return event.type;
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return statusOf(event);
    case CL_EVENT_REFERENCE_COUNT: return event.referenceCount();
    default: throw Failure{CL_INVALID_VALUE};
  }
}

Info getProfilingInfo(Event& event, cl_profiling_info name) {
  require(event.queue && (event.queue->flags & CL_QUEUE_PROFILING_ENABLE) && statusOf(event) == CL_COMPLETE,
          CL_PROFILING_INFO_NOT_AVAILABLE);
  switch (name) {
    case CL_PROFILING_COMMAND_QUEUED: return event.times[CL_QUEUED];
    case CL_PROFILING_COMMAND_SUBMIT: return event.times[CL_SUBMITTED];
    case CL_PROFILING_COMMAND_START: return event.times[CL_RUNNING];
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE: return event.times[CL_COMPLETE];
    default: throw Failure{CL_INVALID_VALUE};
  }
}

}  // namespace

Event::Event(Ref<Context> owner, Ref<Queue> home, cl_command_type commandType, Work task)
    : context(std::move(owner)),
      queue(std::move(home)),
      type(commandType),
      work(std::move(task)),
      status(queue ? CL_QUEUED : CL_SUBMITTED) {
  times[status] = timeNow();
}

void Event::follow(Event& earlier, bool sharesFailure) {
  if (earlier.hasEnded()) {
    isDoomed |= earlier.status < 0 && sharesFailure;
    return;
  }
  earlier.followers.push_back({share(), sharesFailure});
  ++blockers;
}

void runFrom(Ref<Event> ready) {
  ReadyList list = {std::move(ready)};
  drain(list);
}

bool waitFor(Context& context, const std::vector<Ref<Event>>& events) {
  std::unique_lock lock(context.eventsMutex);
  for (const Ref<Event>& event : events) context.eventEnded.wait(lock, [&] { return event->hasEnded(); });
  return std::ranges::all_of(events, [](const Ref<Event>& event) { return event->status == CL_COMPLETE; });
}

std::vector<Ref<Event>> eventsOf(Context& context, std::span<const cl_event> handles, cl_int otherwise) {
  std::vector<Ref<Event>> events;
  events.reserve(handles.size());
  for (cl_event handle : handles) events.push_back(context.own(Event::from(handle, otherwise)).share());
  return events;
}

void addEventEntries(Table& table) {
  table.clCreateUserEvent = Entry<createUserEvent>::call;
  table.clSetUserEventStatus = Entry<setUserEventStatus>::call;
  table.clSetEventCallback = Entry<setEventCallback>::call;
  table.clWaitForEvents = Entry<waitForEvents>::call;
  table.clRetainEvent = Entry<retainObject<Event>>::call;
  table.clReleaseEvent = Entry<releaseObject<Event>>::call;
  table.clGetEventInfo = Entry<getEventInfo>::call;
  table.clGetEventProfilingInfo = Entry<getProfilingInfo>::call;
}

}  // namespace wavecc::opencl
