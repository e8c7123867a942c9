// A kernel, and the arguments that the application has set.
#pragma once

#include "drivers/opencl/memory/memory.h"
#include "drivers/opencl/programs/program.h"

namespace wavecc::opencl {

struct Argument {
  const object::KernelArgument* declaration;
  bool isSet = false;
  std::vector<std::byte> bytes;  // A value or an address, or the descriptor whose address the launch must pass.
  size_t localBytes = 0;
  std::optional<std::weak_ptr<Memory>> memory;  // OpenCL forbids a kernel to keep one alive.

  bool isImage() const { return declaration->kind == "image"; }
  bool isSampler() const { return declaration->kind == "sampler"; }
};

struct Kernel : Object<Kernel, cl_kernel, CL_INVALID_KERNEL> {
  // Fails unless the program has an executable with a kernel of that name.
  Kernel(Program& owner, std::string_view name);
  ~Kernel();

  // The workgroup's LDS, with that of the local arguments.
  cl_ulong localBytes() const;

  const Ref<Program> program;
  const Ref<Context> context = program->context;
  Ref<const Executable> executable;
  const object::Kernel* code = nullptr;
  std::vector<Argument> arguments;
};

}  // namespace wavecc::opencl
