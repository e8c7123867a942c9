// Checks the structs that a caller of the C API gives, and turns them into the compiler's own.
#pragma once

#include "compiler/job.h"
#include "wavecc/wavecc.h"

namespace wavecc::compiler {

Source adoptModule(const wavecc_module* theirs, Arena& arena);

// The caller's own pointers.
std::span<const wavecc_stage* const> stagesOf(const wavecc_pipeline& pipeline);

Request adoptRequest(const wavecc_pipeline& pipeline, Arena& arena);

uint32_t adoptOutputs(uint32_t outputs, const char* name);

}  // namespace wavecc::compiler
