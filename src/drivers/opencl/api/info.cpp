#include "drivers/opencl/api/info.h"

namespace wavecc::opencl {

Info::Info(std::span<const std::byte> bytes) : bytes_(bytes.begin(), bytes.end()) {}

void Info::copyTo(size_t room, void* value, size_t* size) const {
  require(!value || room >= bytes_.size());
  if (value) std::ranges::copy(bytes_, static_cast<std::byte*>(value));
  if (size) *size = bytes_.size();
}

}  // namespace wavecc::opencl
