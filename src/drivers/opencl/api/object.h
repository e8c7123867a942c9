// What stands behind every OpenCL handle.
//
// Objects refer to each other through shared pointers. The application's own count of references is apart from those:
// while it is above zero, the object also holds itself.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace wavecc::opencl {

struct Failure {
  cl_int code;
};

inline void require(bool condition, cl_int otherwise = CL_INVALID_VALUE) {
  if (!condition) throw Failure{otherwise};
}

template <typename T>
using Ref = std::shared_ptr<T>;

// A handle is the address of one of these.
class AnyObject {
 public:
  // `kind` is the error for a bad handle of this type, which also tells the types apart.
  explicit AnyObject(cl_int kind);
  AnyObject(const AnyObject&) = delete;
  AnyObject& operator=(const AnyObject&) = delete;

  void retain();
  void release();
  cl_uint referenceCount();

 protected:
  static AnyObject& checked(void* handle, cl_int kind, cl_int otherwise);

  const void* dispatchTable_;  // The loader needs it first.
  const cl_int kind_;
  std::weak_ptr<void> self_;

 private:
  std::mutex mutex_;
  cl_uint references_ = 0;
  Ref<void> held_;
};

template <typename T, typename HandleType, cl_int kInvalid>
class Object : public AnyObject {
 public:
  using Handle = HandleType;

  template <typename... Arguments>
  static Ref<T> create(Arguments&&... arguments) {
    Ref<T> object = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    object->self_ = object;
    return object;
  }

  static T& from(Handle handle, cl_int otherwise = kInvalid) {
    return static_cast<T&>(checked(handle, kInvalid, otherwise));
  }

  Handle handle() { return reinterpret_cast<Handle>(static_cast<AnyObject*>(this)); }
  Ref<T> share() { return Ref<T>(self_.lock(), static_cast<T*>(this)); }

  // With a reference for the application.
  Handle give() {
    retain();
    return handle();
  }

 private:
  friend T;
  Object() : AnyObject(kInvalid) {}
};

template <typename T>
typename T::Handle handleOrNull(const Ref<T>& object) {
  return object ? object->handle() : nullptr;
}

// The functions that the application wants called when an object ends.
template <typename Handle>
class Farewells {
 public:
  using Function = void (*)(Handle, void*);

  void add(Function function, void* user) {
    require(function != nullptr);
    const std::scoped_lock lock(mutex_);
    calls_.emplace_back(function, user);
  }

  void run(Handle handle) {
    for (auto call = calls_.rbegin(); call != calls_.rend(); ++call) call->first(handle, call->second);
  }

 private:
  std::mutex mutex_;
  std::vector<std::pair<Function, void*>> calls_;
};

}  // namespace wavecc::opencl
