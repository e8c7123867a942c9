#include "drivers/opencl/api/info.h"

namespace wavecc::opencl {

Info::Info(const void* data, size_t size) : bytes_(std::string_view(static_cast<const char*>(data), size)) {}

void Info::copyTo(size_t room, void* value, size_t* size) const {
  require(!value || room >= bytes_.size());
  if (value) bytes_.copy(static_cast<char*>(value), bytes_.size());
  if (size) *size = bytes_.size();
}

}  // namespace wavecc::opencl
