#include "llvm/text/translation.h"

#include <algorithm>

namespace wavecc::llvm {
namespace {

// Whether a lane that joins can work it out for itself.
bool followsFromLaneId(const ir::Function& function, ir::Value value) {
  const ir::Instruction& instruction = function[value];
  if (instruction.op != ir::Op::Xor) return instruction.op == ir::Op::Const || instruction.op == ir::Op::LaneId;
  return function[instruction.operands[0]].op == ir::Op::LaneId && function.constantOf(instruction.operands[1]);
}

bool isAcrossLanes(const ir::Instruction& each) {
  return each.op >= ir::Op::Ballot && each.op <= ir::Op::MatrixProduct;
}

}  // namespace

Translation::Translation(const ir::Function& source, const target::Chip& target)
    : ir(source),
      shader(*source.shader),
      chip(target),
      worksAcrossLanes(std::ranges::any_of(source.instructions, isAcrossLanes)),
      terms_(source.size()),
      variables_(source.size()) {}

void Translation::define(ir::Value value, const Term& term, bool outlivesLoop) {
  if (ir[value].type == ir::Type::Void) return;
  const Term& plain = terms_[value.index()] = as(term, integerType(ir[value].type));
  if (outlivesLoop) write(variables_[value.index()] = declare(plain.type), plain);
}

Term Translation::use(ir::Value value) {
  const Term& variable = variables_[value.index()];
  Term term = variable ? read(variable) : terms_[value.index()];
  if (!joinedAt || value > joinedAt || ir[value].type != ir::Type::B32 || followsFromLaneId(ir, value)) return term;
  // LLVM runs all that leads to a dual-source export in whole quads, even within branches, where it overwrites what the
  // other lanes hold. It stops at this intrinsic.
  return call("i32", "amdgcn.set.inactive", {term, {"i32", "poison"}});
}

void failToTranslate(const ir::Instruction& instruction) {
  failUnsupported(instruction.origin, "the LLVM back end cannot take {} of {} bits", ir::nameOf(instruction.op),
                  ir::bitsOf(instruction.type));
}

}  // namespace wavecc::llvm
