// From files of OpenCL C or Kernel SPIR-V to their code object, through the C API.
#pragma once

#include "cli/options.h"
#include "frontend/opencl.h"
#include "object/code_object.h"
#include "runner/kernels.h"

namespace wavecc::cli {

bool holdsKernels(const frontend::Input& input);

// Modules that are ready to be linked and compiled, with what the options say about that.
class KernelSources {
 public:
  // `first` is the first of `paths`, which has been read already.
  KernelSources(const frontend::Input& first, std::span<const std::string> paths, const Options& options,
                const runner::Compiler& compiler);

  runner::KernelRequest& request() { return request_; }

  // Throws a Failure if the compilation gave no code object. Otherwise it gives the lines for any warnings.
  std::string requireSuccess(const runner::KernelCompilation& compilation) const;

 private:
  void add(const frontend::Input& input, const frontend::BuildOptions& build, const Options& options);

  std::vector<std::string> paths_;
  runner::KernelRequest request_;
  std::string warnings_;
};

// These two are for the commands that take one program. They print the warnings.
runner::KernelCompilation compileKernelInputs(const frontend::Input& first, const Options& options, uint32_t outputs);
// Reads a code object, or compiles one. None if the input is neither that nor kernels.
std::optional<object::CodeObject> loadCodeObject(const frontend::Input& first, const Options& options);

}  // namespace wavecc::cli
