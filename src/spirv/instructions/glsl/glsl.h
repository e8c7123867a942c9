// The parts of the GLSL.std.450 instruction set.
#pragma once

#include "spirv/instructions/scalar_math.h"

namespace wavecc::spirv {

constexpr uint32_t kFirstArgument = 5;
inline GLSLstd450 glslFunction(const Instruction& in) { return GLSLstd450(in[4]); }

// From Radians to Log2, for a float of 16 or 32 bits. `y` is none for a function of one argument.
Value elementaryFunction(const FloatMath& math, GLSLstd450 function, Value x, Value y);

void readGlslGeometry(Context& context, const Instruction& in);  // Length to Refract.
void readGlslMatrix(Context& context, const Instruction& in);    // Determinant and MatrixInverse.
void readGlslPacking(Context& context, const Instruction& in);   // PackSnorm4x8 to UnpackDouble2x32.

}  // namespace wavecc::spirv
