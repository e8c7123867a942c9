// A code object that is loaded into the GPU's memory. All that the driver knows of a kernel comes from it, so one from
// any compiler will do.
#pragma once

#include "drivers/opencl/device/platform.h"
#include "object/code_object.h"

namespace wavecc::opencl {

class Executable {
 public:
  // Throws an Error if the file is damaged, or does not suit the device.
  Executable(Device& device, std::vector<std::byte> bytes);
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  ~Executable();

  const std::vector<std::byte> file;
  const object::CodeObject object;
  uint64_t address() const { return address_; }

 private:
  drivers::Gpu& gpu_;
  uint64_t address_;
};

}  // namespace wavecc::opencl
