// The code around a test's shader, which gives it its inputs and put(), as shader.h describes them.
#pragma once

#include "shaders/support/shader.h"

namespace wavecc::shaders {

constexpr Slot kInputSlot{0, 0};
constexpr Slot kResultSlot{0, 1};  // 64 bits for each result.

struct Frame {
  std::array<uint32_t, 3> workgroup;
  uint32_t resultsPerInvocation;
  std::string workgroupQualifiers;  // Empty for the plain ones.

  std::vector<uint32_t> compile(const std::string& glsl, uint32_t minorVersion) const;

  // Throws unless spirv-val accepts the module.
  std::vector<uint32_t> assemble(const Assembly& assembly) const;
};

}  // namespace wavecc::shaders
