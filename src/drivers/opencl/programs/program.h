// A program: what it was made from, and what its last build gave.
#pragma once

#include "drivers/opencl/device/context.h"
#include "drivers/opencl/programs/executable.h"
#include "drivers/opencl/programs/unit.h"

namespace wavecc::opencl {

// It has at most one of a unit and an executable.
struct Product {
  std::optional<Unit> unit;
  Ref<const Executable> executable;
  std::string log;
};

struct Program : Object<Program, cl_program, CL_INVALID_PROGRAM> {
  enum class Form : uint8_t { Source, Intermediate, Binary, Linked };

  Program(Context& owner, Form madeFrom, std::string given = {})
      : context(owner.share()), form(madeFrom), input(std::move(given)) {}

  // Fails unless a build has made one. The caller holds the mutex.
  const Ref<const Executable>& executable() const {
    require(status == CL_BUILD_SUCCESS && product.executable, CL_INVALID_PROGRAM_EXECUTABLE);
    return product.executable;
  }

  const Ref<Context> context;
  const Form form;
  const std::string input;  // The source or the SPIR-V, as it came.

  std::mutex mutex;  // For all that follows.
  Module specialised;
  cl_build_status status = CL_BUILD_NONE;
  std::string options;
  Product product;
  size_t kernelCount = 0;  // Of kernel objects, while which it cannot be built again.
};

}  // namespace wavecc::opencl
