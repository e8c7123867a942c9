// The instructions that only graphics stages have.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

void requireStage(const Context& context, const Instruction& in, ir::Stage stage);

void readDerivative(Context& context, const Instruction& in);
void readEmission(Context& context, const Instruction& in);
void readHelperLanes(Context& context, const Instruction& in);
void readInterpolateAt(Context& context, const Instruction& in);
void readAmdVertexParameter(Context& context, const Instruction& in);

}  // namespace wavecc::spirv
