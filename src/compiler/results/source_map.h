// Ties machine code back to its source.
#pragma once

#include "backend/backend.h"
#include "compiler/locator.h"

namespace wavecc::compiler {

// Instructions with one origin, from `byteOffset` up to the next range.
struct CodeRange {
  uint32_t byteOffset;
  Origin origin;
};

Vector<CodeRange> findCodeRanges(const backend::Program& program, const target::Chip& chip, Arena& arena);

// It points into nothing but `arena`.
Vector<const wavecc_code_range*> describeSourceMap(const backend::Program& program, const target::Chip& chip,
                                                   Locator& locator, Arena& arena);

// Assembly for llvm-mc, with a comment wherever the source line changes.
std::string disassembleWithSource(const backend::Program& program, const ir::Shader& shader, const target::Chip& chip,
                                  Locator& locator);

}  // namespace wavecc::compiler
