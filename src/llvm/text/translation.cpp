#include "llvm/text/translation.h"

namespace wavecc::llvm {

void Translation::define(ir::Value value, const Term& term, bool outlivesLoop) {
  if (ir[value].type == ir::Type::Void) return;
  const Term& plain = terms_[value.index()] = as(term, integerType(ir[value].type));
  if (outlivesLoop) write(variables_[value.index()] = declare(plain.type), plain);
}

Term Translation::use(ir::Value value) {
  const Term& variable = variables_[value.index()];
  return variable ? read(variable) : terms_[value.index()];
}

void failToTranslate(const ir::Instruction& instruction) {
  failUnsupported(instruction.origin, "the LLVM back end cannot take {} of {} bits", ir::nameOf(instruction.op),
                  ir::bitsOf(instruction.type));
}

}  // namespace wavecc::llvm
