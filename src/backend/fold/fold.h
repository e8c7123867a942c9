// Folds a move into the instruction beside it, where that can carry the move in an extra word.
//
// These run on selected code, so they see the moves whatever operation they came from. Each keeps `useCounts` true for
// the values that it moves. A constant that is left unused costs nothing, since only its copy remains.
#pragma once

#include "backend/mir.h"

namespace wavecc::backend {

// DPP: a move between lanes joins its user.
void foldLaneMoves(Function& function, IdVector<Register, uint32_t>& useCounts);

// SDWA: taking a byte or a half joins the users, and placing one joins the producer.
void foldFields(Function& function, IdVector<Register, uint32_t>& useCounts);

inline bool isVirtualVgpr(const Function& function, Operand operand) {
  return operand.isVirtual() && function.bankOf(operand) == Bank::Vector;
}

// Whether other lanes may be active after it than before.
inline bool endsStraightCode(const Function& function, const Instruction& instruction) {
  return instruction.kind >= Kind::Handover || instruction.has(isa::Trait::WritesExec) ||
         (instruction.resultCount && function.results(instruction)[0].kind == Operand::Kind::Fixed);
}

// Whether it has a form with `extension` that any registers will suit. The extra word takes the place of a literal.
bool canTakeExtension(const Function& function, const Instruction& instruction, isa::Extension extension);

// A fold marks what it has made needless, and then all such instructions go at once.
inline void markFolded(Instruction& instruction) { instruction.opcode = isa::Opcode::Count; }
void removeFolded(Function& function);

}  // namespace wavecc::backend
