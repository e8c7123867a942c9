// What a function takes from its stage and its driver. Only that is given a register.
#pragma once

#include <optional>

#include "abi/layout.h"
#include "ir/function.h"

namespace wavecc::abi {

constexpr uint32_t kMostSets = 32;

struct Usage {
  EnumSet<ir::SystemValue, uint64_t> systemValues;
  Vector<const BindingLayout*> places;    // By index into Shader::bindings; null for one that is not used.
  uint32_t sets = 0;                      // One bit each.
  uint64_t pushConstantDwords = 0;        // One bit each.
  bool needsPushConstantPointer = false;  // Some load cannot come from those dwords.
  bool needsDynamicDescriptors = false;
};

// Also marks the bindings in use.
Usage findUsage(const ir::Function& function, Layout& layout);

// The byte that a load of push constants starts at, if whole dwords or a part of one can stand for the load.
std::optional<uint32_t> fixedPushConstantOffset(const ir::Function& function, const ir::Instruction& load);

}  // namespace wavecc::abi
