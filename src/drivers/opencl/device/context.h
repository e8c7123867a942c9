// A context: the lock that its events share, and the place that its errors go.
#pragma once

#include <condition_variable>

#include "drivers/opencl/device/platform.h"

namespace wavecc::opencl {

struct Context : Object<Context, cl_context, CL_INVALID_CONTEXT> {
  using Listener = void (*)(const char* message, const void* details, size_t bytes, void* user);

  Context(const cl_context_properties* list, Listener function, void* userData);
  ~Context() { farewells.run(handle()); }

  // To the application's listener, or else to the standard error.
  void report(const char* message) const;

  // Fails unless the object is of this context.
  template <typename T>
  T& own(T& object) const {
    require(object.context.get() == this, CL_INVALID_CONTEXT);
    return object;
  }

  Device& device = Platform::instance().device;
  const Properties<cl_context_properties> properties;
  const Listener listener;
  void* const user;
  Farewells<cl_context> farewells;

  std::mutex eventsMutex;  // For all that changes in the context's events and queues.
  std::condition_variable eventEnded;
};

}  // namespace wavecc::opencl
