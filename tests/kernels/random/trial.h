// Runs random kernels on the host and through wavecc, and compares the memory that they leave.
#pragma once

#include "kernels/lanes.h"
#include "kernels/random/generator.h"

namespace wavecc::test {

struct Target {
  Route route;
  bool fewestRegisters = false;

  std::string name() const;
};

struct Failure {
  size_t kernel;
  std::string text;
};

// The kernels share one run of each compiler.
class Trial {
 public:
  explicit Trial(std::vector<RandomKernel> kernels);

  // Empty if llvm-spirv refuses what clang 15's optimiser made.
  std::vector<uint32_t> translate(harness::Toolchain toolchain) const;
  std::vector<Failure> run(const std::vector<uint32_t>& module, const Target& target) const;

 private:
  std::string compare(const runner::KernelRequest& request, size_t kernel) const;

  std::vector<RandomKernel> kernels_;
  std::string source_;
  std::vector<uint8_t> input_;
  std::vector<std::vector<uint8_t>> expected_;
};

// Leaves out statements for as long as the kernel still fails.
RandomKernel shrink(RandomKernel kernel, const Target& target);

}  // namespace wavecc::test
