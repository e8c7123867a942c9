// Takes graphics stages through linking to hardware shaders.
#pragma once

#include "compiler/job.h"

namespace wavecc::compiler {

// `functions` are the request's stages, as they were read. The results are in the pipeline's order.
Vector<Compiled> compileGraphics(const Request& request, const Job& job, std::span<const ir::Function> functions);

// Takes a hardware shader, or a part of one, through the last passes and the back end.
Compiled finishHardwareShader(const abi::HardwareShader& lowered, const Job& job, backend::Options options);

}  // namespace wavecc::compiler
