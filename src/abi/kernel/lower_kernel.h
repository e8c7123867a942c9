// The AMDHSA calling convention: one pointer leads to a kernel's own arguments, and then to the hidden ones.
#pragma once

#include "abi/arguments.h"
#include "abi/kernel/pointer_uses.h"
#include "ir/builder.h"
#include "target/chip.h"

namespace wavecc::abi {

// In an Op::DataAddress: not a variable of the program, but this kernel's Shader::constantData.
constexpr uint32_t kOwnConstants = INT32_MAX - 1;

struct KernelInterface {
  Arguments arguments;
  PointerUses pointerUses;
  bool hasHiddenArguments = false;
  uint32_t hiddenOffset = 0;
  uint32_t argumentBytes = 0;  // The hidden ones too.
  uint32_t argumentAlignment = 0;
};

// Fills in the interface. It leaves no SystemValue, and no access to push constants or constant data.
ir::Function lowerKernel(const ir::Function& function, const target::Chip& chip, KernelInterface& interface,
                         ir::Effort effort);

}  // namespace wavecc::abi
