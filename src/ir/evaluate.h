// Computes pure operations on constants, as the hardware would.
#pragma once

#include <optional>

#include "ir/function.h"

namespace wavecc::ir {

// `sourceType` is the type of the first operand. Gives nothing for an operation that depends on more than its operands.
std::optional<uint64_t> evaluate(const Instruction& instruction, Type sourceType, std::array<uint64_t, 3> operands,
                                 FloatMode mode);

// The same, for an instruction whose operands are constants of `function`.
std::optional<uint64_t> fold(const Function& function, const Instruction& instruction);

// What leaves the other operand of a Reduction unchanged. An integer is B32.
uint64_t identityOf(Op op, Type type);

// Rounds to nearest even.
uint64_t floatBits(Type type, double number);
double floatValue(Type type, uint64_t bits);

}  // namespace wavecc::ir
