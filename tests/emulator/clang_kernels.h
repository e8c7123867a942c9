// Runs the kernels in kernels/ as clang compiled them: for the GPU on the emulator, and for the host.
#pragma once

#include "configurations.h"
#include "emulator/kernel_launch.h"

namespace wavecc::emulator {

using Words = std::vector<uint32_t>;

constexpr Extent kKernelGroupSize = {16, 4, 2};
constexpr Extent kKernelGlobalSize = {32, 8, 2};

object::CodeObject readKernels(const Configuration& configuration);

struct KernelRun {
  Result result;
  Words output;
};

KernelRun runOnEmulator(const object::CodeObject& object, const std::string& kernel, const Settings& settings = {});
Words runOnHost(const std::string& kernel, const Configuration& configuration);

}  // namespace wavecc::emulator
