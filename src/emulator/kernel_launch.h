// Does for an AMDHSA kernel what ROCm's runtime and the command processor do: turns a launch into a dispatch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "emulator/dispatch.h"
#include "object/code_object.h"

namespace wavecc::emulator {

struct ArgumentValue {
  std::vector<std::byte> bytes;  // A value, or the 64-bit address of a buffer.
  uint32_t localBytes = 0;       // In their place, the room that a __local pointer gets.

  template <typename T>
  static ArgumentValue of(const T& value) {
    const std::span<const std::byte> view = std::as_bytes(std::span(&value, 1));
    return {.bytes = {view.begin(), view.end()}};
  }
};

struct KernelLaunch {
  uint32_t dimensions = 1;
  Extent globalSize = {1, 1, 1};  // In lanes.
  Extent localSize = {1, 1, 1};
  std::array<uint64_t, 3> globalOffset{};
  std::vector<ArgumentValue> arguments;  // One for each argument that is not hidden.
  uint32_t dynamicStackBytes = 4096;     // Per lane, for a kernel whose compiler could not bound its stack.
  uint64_t printfBuffer = 0;             // The address of a wavecc_printf_header. Without one, a printf faults.
};

// Copies the object's image into a new region, relocates it, and gives its address. With 32-bit pointers, it must lie
// in the window.
uint64_t loadCodeObject(Memory& memory, const object::CodeObject& object, Placement placement = Placement::Anywhere);

// Throws an Error if the launch does not suit the kernel.
Result runKernel(Memory& memory, const object::CodeObject& object, uint64_t loadAddress, const object::Kernel& kernel,
                 const KernelLaunch& launch, const Settings& settings = {});

}  // namespace wavecc::emulator
