// OpenCL C, compiled for one chip and wave size, and loaded on the emulator.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/chips.h"
#include "harness/kernels.h"

namespace wavecc::test {

struct Build {
  harness::Mode mode = harness::modeInTurn(0, 32);
  const char* options = "";
  std::optional<harness::Toolchain> toolchain;  // In place of our front end.

  const target::Chip& chip() const { return *target::findChip(mode.chip); }
};

class Program : public harness::LoadedKernels {
 public:
  explicit Program(const std::string& source, const Build& build = {});

  uint64_t allocate(size_t bytes) { return upload(std::vector<std::byte>(bytes)); }

  // Every argument is an address. Gives what the kernel printed.
  std::string run(const std::string& name, const std::vector<uint64_t>& arguments, uint32_t lanes = 1,
                  uint32_t lanesPerGroup = 1);

  size_t printfBytes = 1024;

 private:
  std::vector<std::string> formats_;
};

}  // namespace wavecc::test
