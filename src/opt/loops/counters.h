// Recognises a loop's phi that steps by a constant.
#pragma once

#include <optional>

#include "ir/function.h"

namespace wavecc::opt {

// What `sum` adds to `phi`, if that is a constant.
inline std::optional<uint64_t> distanceFrom(const ir::Function& function, ir::Value phi, ir::Value sum) {
  if (sum == phi) return 0;
  if (function[sum].op != ir::Op::Add || function[sum].operands[0] != phi) return std::nullopt;
  return function.constantOf(function[sum].operands[1]);
}

inline std::optional<uint64_t> stepOf(const ir::Function& function, ir::Value phi) {
  return distanceFrom(function, phi, function[phi].operands[1]);
}

}  // namespace wavecc::opt
