#include "drivers/opencl/api/object.h"

#include "drivers/opencl/api/tables.h"

namespace wavecc::opencl {

AnyObject::AnyObject(cl_int kind) : dispatchTable_(&dispatchTable()), kind_(kind) {}

AnyObject& AnyObject::checked(void* handle, cl_int kind, cl_int otherwise) {
  auto* object = static_cast<AnyObject*>(handle);
  require(object && object->dispatchTable_ == &dispatchTable() && object->kind_ == kind, otherwise);
  return *object;
}

void AnyObject::retain() {
  const std::scoped_lock lock(mutex_);
  if (references_++ == 0) held_ = self_.lock();
}

void AnyObject::release() {
  Ref<void> last;  // It outlasts the lock, whose mutex may go with it.
  const std::scoped_lock lock(mutex_);
  require(references_ > 0, kind_);
  if (--references_ == 0) last = std::move(held_);
}

cl_uint AnyObject::referenceCount() {
  const std::scoped_lock lock(mutex_);
  return references_;
}

}  // namespace wavecc::opencl
