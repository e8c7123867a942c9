// Bounds on what a module may ask for. They are far above real shaders, and keep time, memory and stack in check.
// ir/limits.h has those that hold for IR text too.
#pragma once

#include <cstdint>

namespace wavecc::spirv {

constexpr uint32_t kMaxModuleWords = 1U << 26;
constexpr uint32_t kMaxIdBound = (1U << 22) - 1;  // This and the next two are SPIR-V's universal limits.
constexpr uint32_t kMaxTypeDepth = 255;
constexpr uint32_t kMaxNesting = 1023;  // Of constructs and calls together.

constexpr uint32_t kMaxDecorations = 1U << 20;  // Groups can multiply them.
constexpr uint32_t kMaxDecorationsOfId = 64;    // Apart from those of its members.
constexpr uint32_t kMaxSourceBytes = 1U << 26;  // Of embedded text that comes in pieces.

constexpr uint32_t kMaxValueParts = 1U << 16;  // Scalars and composites.
constexpr uint32_t kMaxVariableParts = 1U << 20;
constexpr uint32_t kMaxTypeBytes = 1U << 30;
constexpr uint32_t kMaxSpaceBytes = 1U << 26;            // Of all the variables in one kind of memory.
constexpr uint32_t kMaxProgramVariableBytes = 1U << 28;  // In all. Those that start as zeros take no room in a file.

constexpr uint32_t kMaxWork = 1U << 22;         // For one shader or kernel. budget.h says what counts.
constexpr uint32_t kMaxProgramWork = 1U << 26;  // For all the kernels of a program.

}  // namespace wavecc::spirv
