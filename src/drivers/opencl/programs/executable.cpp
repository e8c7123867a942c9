#include "drivers/opencl/programs/executable.h"

#include "emulator/kernel_launch.h"
#include "support/diagnostic.h"

namespace wavecc::opencl {

Executable::Executable(Device& device, std::vector<std::byte> bytes)
    : file(std::move(bytes)), object(object::readCodeObject(file)), gpu_(device.gpu) {
  if (object.chip != &device.chip)
    failInvalid(Origin::Unknown, "the code is for {}, but the device is {}", object.chip->name, device.chip.name);
  for (const object::Kernel& kernel : object.kernels)
    for (const object::KernelArgument& argument : kernel.arguments)
      if (argument.isBuffer() && argument.size != sizeof(uint64_t))
        failInvalid(Origin::Unknown, "kernel '{}' has {}-bit pointers, but the device has 64", kernel.name,
                    8 * argument.size);
  address_ = gpu_.exclusively([&](emulator::Memory& memory) { return emulator::loadCodeObject(memory, object); });
}

// NOLINTNEXTLINE(bugprone-exception-escape): releasing fails only for an address that was never mapped.
Executable::~Executable() {
  gpu_.exclusively([&](emulator::Memory& memory) { memory.release(address_); });
}

}  // namespace wavecc::opencl
