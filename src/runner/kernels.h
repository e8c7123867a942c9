// wavecc/kernels.h for C++ callers that want to keep what it gives.
#pragma once

#include "runner/compiler.h"
#include "wavecc/kernels.h"

namespace wavecc::runner {

struct KernelRequest {
  std::vector<std::vector<uint32_t>> modules;
  std::vector<Specialisation> specialisations;
  std::string chip = "gfx1030";
  std::string kernelName;   // Empty for all of them.
  std::string mathsFolder;  // Empty for the default.
  bool trace = false;
  bool timesPasses = false;
  wavecc_program settings{};  // Its numbers and flags. The fields above stand for its pointers and counts.
};

struct KernelParameter {
  wavecc_parameter_kind kind;
  std::string name;
  std::string typeName;
  uint32_t offset;
  uint32_t bytes;
};

struct Kernel {
  std::string name;
  std::vector<KernelParameter> parameters;
  uint32_t argumentBytes;
  std::array<uint32_t, 3> requiredWorkgroupSize;
  uint32_t workgroupLimit;
  uint32_t waveSize;
  uint32_t ldsBytes;
  uint32_t scratchBytesPerLane;
  std::vector<uint32_t> code;
  std::vector<Statistic> statistics;
  std::string ir;
  std::string llvmIr;
  std::string disassembly;
  wavecc_registers registers;
  std::vector<CodeRange> sourceMap;
};

// It has no executables.
struct KernelCompilation : Compilation {
  std::string chip;
  uint32_t pointerBits = 64;
  std::vector<std::byte> codeObject;
  std::vector<Kernel> kernels;
};

KernelCompilation compileKernels(const Compiler& compiler, const KernelRequest& request);

}  // namespace wavecc::runner
