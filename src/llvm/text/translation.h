// Lowered IR to LLVM IR, in one walk. Every value is an integer or a vector of dwords, and an operation on floats casts
// its operands and its result.
#pragma once

#include "abi/arguments.h"
#include "ir/function.h"
#include "llvm/text/writer.h"
#include "target/chip.h"

namespace wavecc::llvm {

// What the translators of each topic share.
class Translation : public Writer {
 public:
  Translation(const ir::Function& source, const target::Chip& target);

  // With `outlivesLoop`, the value goes through a variable: its definition may no longer dominate its uses.
  void define(ir::Value value, const Term& term, bool outlivesLoop = false);
  Term use(ir::Value value);
  Term useFloat(ir::Value value) { return as(use(value), floatType(ir[value].type)); }
  Terms useDwords(ir::Value value) { return split(use(value), ir::dwordsOf(ir[value].type)); }

  const ir::Function& ir;
  const ir::Shader& shader;
  const target::Chip& chip;
  const bool worksAcrossLanes;
  Term scratch;         // The variable that is the lane's scratch memory.
  Term programCounter;  // From which the distances to data count.
  bool hasHelpers = false;
  ir::Value joinedAt;  // While a dual-source export is prepared: where lanes joined their quads for it.

 private:
  Terms terms_, variables_;
};

[[noreturn]] void failToTranslate(const ir::Instruction& instruction);

// Each gives the result in any type of the right width, or nothing.
Term translateArithmetic(Translation& to, const ir::Instruction& instruction);
Term translateAcrossLanes(Translation& to, const ir::Instruction& instruction);
Term translateAccess(Translation& to, const ir::Instruction& instruction);
Term translateRecordAccess(Translation& to, const ir::Instruction& instruction);
Term translateImageAccess(Translation& to, const ir::Instruction& instruction);
Term translateGraphics(Translation& to, const ir::Instruction& instruction);
void translateBarrier(Translation& to, ir::Barrier barrier);

// An operation that a subgroup can reduce with, or Pairwise can name, on operands of its own kind of type.
Term combine(Translation& to, ir::Op op, const Term& a, const Term& b, bool isExact);
Term laneId(Translation& to);
// Each lane reads the lane of its quad that `pattern` names in two bits.
Term swizzleQuad(Translation& to, const Term& dword, uint32_t pattern);
// The last operand of a buffer or image intrinsic.
Term cachePolicy(const Translation& to, const ir::Instruction& access, bool isLoad, bool isSwizzled = false);
// Goes before a load from a buffer or an image.
void pinLoad(Translation& to, const ir::Instruction& load);
// Of the atomic intrinsics for buffers and images.
const char* atomicName(ir::Op op);

}  // namespace wavecc::llvm
