#include "drivers/opencl/queue/queue.h"

#include "drivers/opencl/api/entry_point.h"

namespace wavecc::opencl {
namespace {

constexpr cl_command_queue_properties kSupported = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

Ref<Queue> createQueue(Context& context, Device& /*device*/, cl_command_queue_properties flags) {
  require(!(flags & ~kSupported));
  return Queue::create(context, flags, Properties<cl_queue_properties>());
}

Ref<Queue> createQueueWithProperties(Context& context, Device& /*device*/, const cl_queue_properties* list) {
  Properties<cl_queue_properties> properties(list, {CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE}, CL_INVALID_VALUE);
  const cl_command_queue_properties flags = properties.valueOf(CL_QUEUE_PROPERTIES, 0);
  require(!(flags & ~(kSupported | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)));
  require(!(flags & CL_QUEUE_ON_DEVICE), CL_INVALID_QUEUE_PROPERTIES);
  require(!(flags & CL_QUEUE_ON_DEVICE_DEFAULT) && !properties.valueOf(CL_QUEUE_SIZE, 0));
  return Queue::create(context, flags, std::move(properties));
}

Info getQueueInfo(Queue& queue, cl_command_queue_info name) {
  switch (name) {
    case CL_QUEUE_CONTEXT: return queue.context->handle();
    case CL_QUEUE_DEVICE: return queue.context->device.handle();
    case CL_QUEUE_REFERENCE_COUNT: return queue.referenceCount();
    case CL_QUEUE_PROPERTIES: return queue.flags;
    case CL_QUEUE_PROPERTIES_ARRAY: return queue.properties.info();
    case CL_QUEUE_DEVICE_DEFAULT: return cl_command_queue{};
    case CL_QUEUE_SIZE: throw Failure{CL_INVALID_COMMAND_QUEUE};
    default: throw Failure{CL_INVALID_VALUE};
  }
}

// Gives whether the command can run at once.
bool link(const Ref<Event>& event, const std::vector<Ref<Event>>& named) {
  Queue& queue = *event->queue;
  const bool inOrder = !(queue.flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const bool isBarrier = event->type == CL_COMMAND_BARRIER;
  const std::scoped_lock lock(queue.context->eventsMutex);
  // If memory runs out part of the way, this blocker stays, and the command never runs.
  ++event->blockers;
  for (const Ref<Event>& earlier : named) event->follow(*earlier, true);
  if (queue.barrier) event->follow(*queue.barrier, false);
  if (!inOrder && named.empty() && (isBarrier || event->type == CL_COMMAND_MARKER))
    for (const Ref<Event>& earlier : queue.unfinished) event->follow(*earlier, false);
  queue.unfinished.push_back(event);
  if (inOrder || isBarrier) queue.barrier = event.get();
  return --event->blockers == 0;
}

void reportFault(Queue& queue) {
  const std::scoped_lock lock(queue.context->eventsMutex);
  const cl_int fault = std::exchange(queue.fault, CL_SUCCESS);
  require(fault == CL_SUCCESS, fault);
}

// Nothing is ever held back.
void flush(Queue& /*queue*/) {}

void finish(Queue& queue) {
  std::unique_lock lock(queue.context->eventsMutex);
  const std::vector<Ref<Event>> events(queue.unfinished.begin(), queue.unfinished.end());
  lock.unlock();
  waitFor(*queue.context, events);
  reportFault(queue);
}

Command marker(Queue& queue) { return {queue, CL_COMMAND_MARKER}; }
Command barrier(Queue& queue) { return {queue, CL_COMMAND_BARRIER}; }

void enqueueMarker(Queue& queue, cl_event* event) {
  require(event != nullptr);
  deliver(marker(queue), 0, nullptr, event);
}

void enqueueBarrier(Queue& queue) { deliver(barrier(queue), 0, nullptr, nullptr); }

void enqueueWait(Queue& queue, cl_uint count, const cl_event* events) {
  require(count > 0 && events);
  eventsOf(*queue.context, {events, count}, CL_INVALID_EVENT);
  deliver(barrier(queue), count, events, nullptr);
}

}  // namespace

Queue::Queue(Context& owner, cl_command_queue_properties flagBits, Properties<cl_queue_properties> list)
    : context(owner.share()), flags(flagBits), properties(std::move(list)) {}

void Queue::retire(Event& ended) {
  if (ended.status < 0 && !ended.isDoomed) fault = ended.status;
  if (barrier == &ended) barrier = nullptr;
  unfinished.erase(std::ranges::find(unfinished, &ended, &Ref<Event>::get));
}

cl_int deliver(Command command, cl_uint waitCount, const cl_event* waitList, cl_event* result) {
  Context& context = *command.queue.context;
  const std::vector<Ref<Event>> named =
      eventsOf(context, listOf(waitCount, waitList, CL_INVALID_EVENT_WAIT_LIST), CL_INVALID_EVENT_WAIT_LIST);
  const Ref<Event> event = Event::create(context.share(), command.queue.share(), command.type, std::move(command.work));
  if (link(event, named)) runFrom(event);
  if (command.blocks) {
    const bool succeeded = waitFor(context, {event});
    require(succeeded || !event->isDoomed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    reportFault(command.queue);
  }
  if (result) *result = event->give();
  return CL_SUCCESS;
}

void addQueueEntries(Table& table) {
  table.clCreateCommandQueue = Entry<createQueue>::call;
  table.clCreateCommandQueueWithProperties = Entry<createQueueWithProperties>::call;
  table.clRetainCommandQueue = Entry<retainObject<Queue>>::call;
  table.clReleaseCommandQueue = Entry<releaseObject<Queue>>::call;
  table.clGetCommandQueueInfo = Entry<getQueueInfo>::call;
  table.clFlush = Entry<flush>::call;
  table.clFinish = Entry<finish>::call;
  table.clEnqueueMarkerWithWaitList = Entry<marker>::call;
  table.clEnqueueBarrierWithWaitList = Entry<barrier>::call;
  table.clEnqueueMarker = Entry<enqueueMarker>::call;
  table.clEnqueueBarrier = Entry<enqueueBarrier>::call;
  table.clEnqueueWaitForEvents = Entry<enqueueWait>::call;
}

}  // namespace wavecc::opencl
