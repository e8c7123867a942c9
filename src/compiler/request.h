// Checks the structs that a caller of the C API gives, and turns them into the compiler's own.
#pragma once

#include "compiler/job.h"
#include "wavecc/wavecc.h"

namespace wavecc::compiler {

Source adoptModule(const wavecc_module* theirs, Arena& arena);

// The caller's pointer to the pipeline's only stage.
const wavecc_stage* onlyStage(const wavecc_pipeline& pipeline);

Request adoptRequest(const wavecc_pipeline& pipeline, const wavecc_stage* theirStage, Arena& arena);

}  // namespace wavecc::compiler
