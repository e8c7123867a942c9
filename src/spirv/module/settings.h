// What a module's opening instructions say: its capabilities, its entry points and their execution modes.
#pragma once

#include "ir/shader.h"
#include "spirv/module/module.h"

namespace wavecc::spirv {

struct Settings {
  Instruction entryPoint;
  bool vulkanMemoryModel = false;
  ir::FloatMode floatMode;
  std::optional<Instruction> localSize;  // The execution mode.
};

// Chooses the entry point as ReadOptions describes, and refuses what the reader lacks.
Settings readSettings(const Module& module, std::string_view entryPointName);

std::optional<ir::Stage> stageOf(spv::ExecutionModel model);

}  // namespace wavecc::spirv
