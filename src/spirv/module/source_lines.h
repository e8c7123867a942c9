// The table from word offsets to source lines. IR carries only offsets, so lines cost nothing until they are wanted.
#pragma once

#include "ir/shader.h"
#include "spirv/module/module.h"

namespace wavecc::spirv {

// Fills in the shader's files and lines, from OpLine and from NonSemantic.Shader.DebugInfo.100.
void readSourceLines(const Module& module, ir::Shader& shader);

}  // namespace wavecc::spirv
