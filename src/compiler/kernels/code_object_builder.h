// Gathers finished kernels into a code object, and describes them for the C API.
#pragma once

#include "compiler/kernels/kernel_job.h"
#include "object/writer/writer.h"

namespace wavecc::compiler {

class CodeObjectBuilder {
 public:
  CodeObjectBuilder(const KernelRequest& request, const spirv::KernelProgram& program, Arena& arena)
      : request_(request), program_(program), arena_(arena), entries_(arena), kernels_(arena) {}

  // `sourceVersion` is as OpSource gives it. This keeps nothing that lies in the kernel's own arena.
  void add(const CompiledKernel& compiled, uint32_t sourceVersion);
  const wavecc_code_object* finish();

 private:
  struct Kernel {
    wavecc_kernel description;
    Vector<object::ArgumentEntry> arguments;
    Vector<object::CodeReference> references;
    std::span<const uint8_t> constants;
    std::optional<uint32_t> hiddenOffset;
  };

  void describeParameters(const ir::Kernel& source, const abi::PointerUses& uses, Kernel& kernel);
  object::KernelEntry entryOf(const CompiledKernel& compiled, const wavecc_kernel& description);
  void addHiddenArguments(Kernel& kernel) const;

  const KernelRequest& request_;
  const spirv::KernelProgram& program_;
  Arena& arena_;
  Vector<object::KernelEntry> entries_;
  Vector<Kernel> kernels_;
};

}  // namespace wavecc::compiler
