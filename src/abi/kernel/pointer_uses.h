// Whether a kernel reads or writes through each of its restrict pointers, which a runtime can use to skip flushes.
#pragma once

#include "ir/function.h"

namespace wavecc::abi {

// One bit for each of the first 64 parameters. A pointer that is not restrict, or that is lost track of, has neither.
struct PointerUses {
  uint64_t neverRead = 0;
  uint64_t neverWritten = 0;
};

// The function must still load its parameters from Space::PushConstant.
PointerUses findPointerUses(const ir::Function& function);

}  // namespace wavecc::abi
