// Runs the same OpenCL C on the host and through wavecc, and compares what each lane writes.
#pragma once

#include "harness/kernels.h"

namespace wavecc::test {

struct Route {
  harness::Toolchain toolchain;
  uint32_t waveSize;
  uint32_t flags = 0;
  std::string chip = {};

  std::string name() const { return toolchain.name() + ", " + chip + ", wave" + std::to_string(waveSize); }
  runner::KernelRequest request(const std::vector<std::string>& sources) const;
};

// Five ways from source to code, or the first `ways` of them. Each way and each chip comes at least once.
std::vector<Route> routes(size_t ways = 5);

// A file of sources/.
std::string readSource(const std::string& name);

// The sources are linked, and each comes after sources/lanes.cl. Every kernel runs. Those whose names start with
// `registers_` must need no scratch memory when they are optimised.
void expectSameAsHost(const std::vector<std::string>& sources, size_t ways = 5);

}  // namespace wavecc::test
