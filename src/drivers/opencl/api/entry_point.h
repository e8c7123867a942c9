// Turns plain C++ functions into OpenCL commands:
//
//   Info getSamplerInfo(Sampler& sampler, cl_sampler_info name);
//   table.clGetSamplerInfo = Entry<getSamplerInfo>::call;
//
// A function takes the command's first arguments, with a checked reference in place of a handle, and fails by throwing.
// What it returns goes to an overload of `deliver` with the remaining arguments, which are the same for every query,
// for every new object, and for every command in a queue.
#pragma once

#include <type_traits>

#include "drivers/opencl/api/info.h"
#include "drivers/opencl/api/tables.h"

namespace wavecc::opencl {

// The error that stands for the exception being handled.
cl_int codeOfException() noexcept;

template <typename T>
typename T::Handle deliver(const Ref<T>& object, cl_int* code) {
  if (code) *code = CL_SUCCESS;
  return object->give();
}

template <typename Parameter>
struct Adapter {
  using Raw = Parameter;
  static Parameter adapt(Raw raw) { return raw; }
};

template <typename T>
struct Adapter<T&> {
  using Raw = typename T::Handle;
  static T& adapt(Raw raw) { return T::from(raw); }
};

template <typename First, typename... Rest>
auto lastOf([[maybe_unused]] First first, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    return lastOf(rest...);
  }
}

// A command that returns no code has a place for one as its last argument.
template <typename Result, typename... Rest>
Result failWith(cl_int code, [[maybe_unused]] Rest... rest) {
  if constexpr (std::is_same_v<Result, cl_int>) {
    return code;
  } else {
    if (cl_int* place = lastOf(rest...)) *place = code;
    return nullptr;
  }
}

template <auto kFunction>
struct Entry;

template <typename Returned, typename... Parameters, Returned (*kFunction)(Parameters...)>
struct Entry<kFunction> {
  template <typename Result, typename... Rest>
  static Result call(typename Adapter<Parameters>::Raw... first, Rest... rest) noexcept {
    try {
      // The first bad handle gives the error, whatever order the host evaluates arguments in.
      (Adapter<Parameters>::adapt(first), ...);
      if constexpr (std::is_void_v<Returned>) {
        static_assert(sizeof...(Rest) == 0);
        kFunction(Adapter<Parameters>::adapt(first)...);
        return CL_SUCCESS;
      } else {
        return deliver(kFunction(Adapter<Parameters>::adapt(first)...), rest...);
      }
    } catch (...) {
      return failWith<Result>(codeOfException(), rest...);
    }
  }
};

template <typename T>
void retainObject(T& object) {
  object.retain();
}

template <typename T>
void releaseObject(T& object) {
  object.release();
}

}  // namespace wavecc::opencl
