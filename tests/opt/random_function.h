// Seeded random functions that are rich in the shapes which the passes look for, and that have one defined behaviour.
#pragma once

#include "harness/ir/interpreter.h"
#include "ir/function.h"

namespace wavecc::opt {

ir::Function randomFunction(ir::Shader& shader, uint32_t seed);

// Random arguments and memory, enough for any such function.
harness::IrMachine randomMachine(const ir::Shader& shader, uint32_t seed);

}  // namespace wavecc::opt
