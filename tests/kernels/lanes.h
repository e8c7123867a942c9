// Runs the same OpenCL C on the host and through wavecc, and compares what each lane writes.
#pragma once

#include "harness/kernels.h"

namespace wavecc::test {

struct Route {
  harness::Toolchain toolchain;
  const char* chip;
  uint32_t waveSize;
  uint32_t flags = 0;

  std::string name() const { return toolchain.name() + ", " + chip + ", wave" + std::to_string(waveSize); }
  runner::KernelRequest request(const std::vector<std::string>& sources) const;
};

constexpr Route kRoutes[] = {
    {{22, 0, 64}, "gfx1030", 32},
    {{22, 2, 64}, "gfx1100", 64},
    {{15, 0, 32}, "gfx1100", 32, WAVECC_PROGRAM_NO_OPTIMISATION},
    {{15, 2, 64}, "gfx1030", 64},
    {{22, 2, 32}, "gfx1030", 32},
};

// A file of sources/.
std::string readSource(const std::string& name);

// The sources are linked, and each comes after sources/lanes.cl. Every kernel runs. Those whose names start with
// `registers_` must need no scratch memory when they are optimised.
void expectSameAsHost(const std::vector<std::string>& sources, std::span<const Route> routes = kRoutes);

}  // namespace wavecc::test
