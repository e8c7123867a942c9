// Bounds on the size of a function. They are far above real shaders, and keep time and memory in check.
#pragma once

#include <cstdint>

namespace wavecc::ir::limits {

// That the builder makes for one function, in any pass. Dead ones count.
constexpr uint32_t kInstructions = 1U << 20;
// The same for an input, which leaves room for unrolling and lowering.
constexpr uint32_t kInputInstructions = kInstructions / 2;
// Of an input's scopes. SPIR-V's limit is a quarter of this, and one of its constructs makes up to three scopes.
constexpr uint32_t kNesting = 4096;
constexpr uint32_t kWorkgroupLanes = 1024;
constexpr uint32_t kFeedbackBytes = 2048;  // For one vertex, in one buffer.
constexpr uint32_t kAlignment = 1U << 15;  // The most that an access can state.

}  // namespace wavecc::ir::limits
