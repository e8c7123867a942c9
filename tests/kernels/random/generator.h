// Random OpenCL C kernels without undefined behaviour, which come after sources/random.cl.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wavecc::test {

constexpr uint32_t kRandomLanes = 70;     // As in sources/random.cl.
constexpr uint32_t kBytesPerLane = 2048;  // Of `memory`.
constexpr uint32_t kSharedPerLane = 64;   // Of `room`.
constexpr uint32_t kInputPerLane = 16;    // Each lane reads on past its own.
constexpr uint32_t kInputBytes = 2048;

struct RandomKernel {
  std::string name;
  std::string start;                    // Types, functions, and the kernel's declarations.
  std::vector<std::string> statements;  // Any of them may be left out.

  std::string text() const;
};

RandomKernel generateKernel(uint32_t seed);

}  // namespace wavecc::test
