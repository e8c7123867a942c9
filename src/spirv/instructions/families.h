// Instructions are read by families, a file for each. A new family is a function here and rows in dispatch.cpp.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

// Takes anything that may lie in a block, except calls and terminators.
void readInstruction(Context& context, const Instruction& in);

// Whether constant operands give a constant result.
bool isFoldable(spv::Op opcode);

void readAmdBallot(Context& context, const Instruction& in);
void readAmdGcn(Context& context, const Instruction& in);
void readAmdMinMax(Context& context, const Instruction& in);
void readArithmetic(Context& context, const Instruction& in);
void readAtomic(Context& context, const Instruction& in);
void readBarrier(Context& context, const Instruction& in);
void readBitField(Context& context, const Instruction& in);
void readClock(Context& context, const Instruction& in);
void readComposite(Context& context, const Instruction& in);
void readConversion(Context& context, const Instruction& in);
void readCooperativeMatrix(Context& context, const Instruction& in);  // OpMatrixTimesScalar of one too.
void readCooperativeMatrixType(Context& context, Types& types, const Instruction& in);
void readGlsl(Context& context, const Instruction& in);
void readImageQuery(Context& context, const Instruction& in);
void readImageSample(Context& context, const Instruction& in);
void readIntegerDot(Context& context, const Instruction& in);
void readLinearAlgebra(Context& context, const Instruction& in);
void readMemory(Context& context, const Instruction& in);
void readMixedDot(Context& context, const Instruction& in);
void readOpenCl(Context& context, const Instruction& in);
void readPointerComparison(Context& context, const Instruction& in);
void readSampledImage(Context& context, const Instruction& in);
void readSubgroup(Context& context, const Instruction& in);
void readTexelAccess(Context& context, const Instruction& in);

// The core instructions on numbers, images and events that only a kernel has, or that mean more in one. Gives false
// for any other.
bool readOpenClCore(Context& context, const Instruction& in);

}  // namespace wavecc::spirv
