// Modules of Kernel SPIR-V, linked by their import and export names, and read one kernel at a time.
//
// Each module is indexed once. Reading a kernel then costs what that kernel and the functions that it calls cost,
// whatever else the modules hold. As in reader.h, any input is safe, and the words must outlive their readers.
#pragma once

#include "ir/kernel.h"
#include "spirv/reader.h"

namespace wavecc::spirv {

class KernelModule;
class Linker;

struct KernelOptions {
  std::span<const Specialization> specializations;
  ir::Effort effort = ir::Effort::Simplify;
  uint64_t addressWindow = 0;     // What a 32-bit pointer to global or constant memory is an offset from.
  uint32_t workgroupLimit = 256;  // In lanes, for a kernel that requires no size.
  bool flushDenormals = false;
  bool relaxedMaths = false;
  bool isLibrary = false;  // A kernel whose name starts with `_` is left out.
};

// The index of a module that supplies whatever a program's own modules do not. Threads may share one.
class KernelLibrary {
 public:
  explicit KernelLibrary(std::span<const uint32_t> words);
  const KernelModule& module() const { return *module_; }

 private:
  Arena arena_;
  const KernelModule* module_;
};

class LibrarySource {
 public:
  virtual ~LibrarySource() = default;
  // A program asks at most once, and only when it needs a function. If there is no library, throw an Error that says
  // so.
  virtual const KernelLibrary& load(uint32_t pointerBits) = 0;
};

struct KernelEntry {
  std::string_view name;
  uint32_t module;  // Its index. The origins of the kernel's IR and errors are offsets in this module.
};

class KernelProgram {
 public:
  // `arena` must not be reset while the program lives. Each kernel's shader may have another one, or the same.
  // If there are several modules, an error about one of them starts with "module N: ", counting from 1.
  KernelProgram(Arena& arena, std::span<const std::span<const uint32_t>> modules, const KernelOptions& options,
                LibrarySource* library = nullptr);

  uint32_t pointerBits() const;
  uint32_t sourceVersion(uint32_t module) const;  // As OpSource has it: 102000 for OpenCL C 1.2. Zero if unknown.
  std::span<const KernelEntry> kernels() const { return kernels_; }

  // The caller sets `shader.waveSize`, and this fills in the rest. opt::resolvePointers must run on the result.
  ir::Function read(uint32_t kernel, ir::Shader& shader);

  // These grow as kernels are read. The id of a format is its index plus one.
  std::span<const ir::ProgramVariable> variables() const;
  std::span<const std::string_view> printfFormats() const;

 private:
  Linker* linker_;
  Vector<KernelEntry> kernels_;
  Vector<uint32_t> entryPoints_;  // For each kernel, its index among those of its module.
  uint64_t work_ = 0;             // Of all that have been read.
};

}  // namespace wavecc::spirv
