#include "drivers/opencl/device/context.h"

#include <cstdio>

#include "drivers/opencl/api/entry_point.h"

namespace wavecc::opencl {
namespace {

Ref<Context> createContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                           Context::Listener listener, void* user) {
  require(count > 0);
  checkDevices(count, devices);
  return Context::create(properties, listener, user);
}

Ref<Context> createContextFromType(const cl_context_properties* properties, cl_device_type type,
                                   Context::Listener listener, void* user) {
  Ref<Context> context = Context::create(properties, listener, user);
  checkDeviceType(type);
  return context;
}

Info getContextInfo(Context& context, cl_context_info name) {
  switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return context.referenceCount();
    case CL_CONTEXT_NUM_DEVICES: return cl_uint{1};
    case CL_CONTEXT_DEVICES: return context.device.handle();
    case CL_CONTEXT_PROPERTIES: return context.properties.info();
    default: throw Failure{CL_INVALID_VALUE};
  }
}

void addFarewell(Context& context, Farewells<cl_context>::Function function, void* user) {
  context.farewells.add(function, user);
}

}  // namespace

Context::Context(const cl_context_properties* list, Listener function, void* userData)
    : properties(list, {CL_CONTEXT_PLATFORM, CL_CONTEXT_INTEROP_USER_SYNC}, CL_INVALID_PROPERTY),
      listener(function),
      user(userData) {
  const auto platform = reinterpret_cast<cl_context_properties>(Platform::instance().handle());
  require(properties.valueOf(CL_CONTEXT_PLATFORM, platform) == platform, CL_INVALID_PLATFORM);
  require(cl_ulong(properties.valueOf(CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE)) <= CL_TRUE, CL_INVALID_PROPERTY);
  require(listener || !user);
}

void Context::report(const char* message) const {
  if (listener) return listener(message, nullptr, 0, user);
  std::fprintf(stderr, "wavecc: error: %s\n", message);
}

void addContextEntries(Table& table) {
  table.clCreateContext = Entry<createContext>::call;
  table.clCreateContextFromType = Entry<createContextFromType>::call;
  table.clRetainContext = Entry<retainObject<Context>>::call;
  table.clReleaseContext = Entry<releaseObject<Context>>::call;
  table.clGetContextInfo = Entry<getContextInfo>::call;
  table.clSetContextDestructorCallback = Entry<addFarewell>::call;
}

}  // namespace wavecc::opencl
