// What a module's opening instructions say: its capabilities, its entry points and their execution modes.
#pragma once

#include "spirv/module/module.h"
#include "spirv/reader.h"

namespace wavecc::spirv {

struct Settings {
  Instruction entryPoint;
  ir::Stage stage = ir::Stage::Compute;
  ir::Graphics* graphics = nullptr;  // With the modes of a graphics stage.
  bool captures = false;             // For transform feedback.
  bool vulkanMemoryModel = false;
  ir::FloatMode floatMode;
  std::optional<Instruction> localSize;  // The execution mode.
};

// Chooses the entry point as ReadOptions describes, and refuses what the reader lacks.
Settings readSettings(const Module& module, const ReadOptions& options, Arena& arena);

// `user` is blamed for a size that is empty or too large.
std::array<uint32_t, 3> checkedWorkgroupSize(const Instruction& user, std::array<uint64_t, 3> size);

std::optional<ir::Stage> stageOf(spv::ExecutionModel model);

}  // namespace wavecc::spirv
