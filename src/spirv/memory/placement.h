// What shaders and kernels do alike when they give a variable its place.
#pragma once

#include "spirv/limits.h"
#include "spirv/module/instruction.h"
#include "support/bits.h"

namespace wavecc::spirv {

// Aggregates are aligned to this, so that neighbouring accesses can merge.
constexpr uint32_t kWidestAccess = 16;

inline spv::StorageClass storageOf(const Instruction& variable) { return spv::StorageClass(variable[3]); }
inline bool hasInitializer(const Instruction& variable) { return variable.size() > 4; }

// Takes room in a space of which `used` bytes are taken, and gives its offset. `what` names the space's variables.
inline uint32_t reserve(const Instruction& user, std::string_view what, uint32_t& used, uint64_t bytes,
                        uint32_t alignment, uint32_t most = kMaxSpaceBytes) {
  const uint32_t offset = roundUp(used, alignment);
  if (offset + bytes > most) user.unsupported("{} take more than {} bytes", what, most);
  used = offset + uint32_t(bytes);
  return offset;
}

}  // namespace wavecc::spirv
