// Bounds on what a module may ask for. They are far above real shaders, and keep time, memory and stack in check.
#pragma once

#include <cstdint>

namespace wavecc::spirv {

constexpr uint32_t kMaxModuleWords = 1U << 26;
constexpr uint32_t kMaxIdBound = (1U << 22) - 1;  // This and the next two are SPIR-V's universal limits.
constexpr uint32_t kMaxTypeDepth = 255;
constexpr uint32_t kMaxNesting = 1023;         // Of constructs and calls together.
constexpr uint32_t kMaxValueParts = 1U << 20;  // The scalars and composites in one value or variable.
constexpr uint32_t kMaxWork = 1U << 22;        // Instructions and scalars read after inlining, plus the IR made.
constexpr uint32_t kMaxSpaceBytes = 1U << 26;  // Of all local arrays, of all constant tables, and of shared memory.
constexpr uint32_t kMaxWorkgroupLanes = 1024;

}  // namespace wavecc::spirv
