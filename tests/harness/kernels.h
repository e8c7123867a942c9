// OpenCL C through either toolchain and wavecc, to the emulator. Whatever goes wrong throws.
#pragma once

#include <cstring>

#include "emulator/kernel_launch.h"
#include "runner/kernels.h"

namespace wavecc::harness {

struct Toolchain {
  unsigned clang = 22;  // Or 15, with llvm-spirv.
  unsigned level = 2;
  unsigned pointerBits = 64;

  std::string name() const;
};

// Runs a program from PATH with `input` on its standard input, and gives its output.
std::string runTool(const std::string& name, std::vector<std::string> arguments, const std::string& input = {});

// The source is OpenCL C 2.0, and goes to the toolchain just as it is.
std::vector<uint32_t> toSpirv(const std::string& source, Toolchain toolchain = {});

// Compiles with validation. A 32-bit pointer reaches the emulator's window.
runner::KernelCompilation compileKernels(runner::KernelRequest request);

// A code object that has compiled and passed the checker, in the memory of an emulated GPU.
class LoadedKernels {
 public:
  explicit LoadedKernels(const runner::KernelRequest& request);

  const runner::Kernel& kernel(const std::string& name) const;

  template <typename T>
  uint64_t upload(const std::vector<T>& contents) {
    return memory_.upload("buffer", std::as_bytes(std::span(contents)), placement_);
  }
  template <typename T>
  std::vector<T> download(uint64_t address, size_t count) const {
    std::vector<T> contents(count);
    std::memcpy(contents.data(), memory_.view(address, count * sizeof(T)).data(), count * sizeof(T));
    return contents;
  }
  emulator::ArgumentValue pointer(uint64_t address) const;

  emulator::Result run(const std::string& name, const emulator::KernelLaunch& launch);

  runner::KernelCompilation compilation;

 private:
  object::CodeObject object_;
  emulator::Memory memory_;
  emulator::Placement placement_ = emulator::Placement::Anywhere;
  uint64_t loadAddress_ = 0;
};

}  // namespace wavecc::harness
