// A matrix product may not take a factor from the last vector instruction, if that is a matrix product too.
#include <algorithm>

#include "backend/emit/hazards/hazards.h"

namespace wavecc::backend {
namespace {

Vgprs vgprsFrom(isa::Operand first, unsigned count) { return Vgprs((1U << count) - 1) << isa::vgprIndex(first); }

struct LastProduct {
  Vgprs result;

  bool join(const LastProduct& other) { return grow(result, other.result); }
};

class MatrixHazards : public ForwardPass<LastProduct> {
 public:
  explicit MatrixHazards(const Code& code) : ForwardPass(code), waveSize_(code.waveSize) {}

  void visit(Item& item) {
    const isa::Instruction& instruction = item.instruction;
    if (!item.hasInstruction() || !isa::isVectorAlu(instruction.encoding)) return;
    if (!isa::isMatrixProduct(instruction.opcode)) {
      state = {};
      return;
    }
    for (const unsigned factor : {0, 1}) {
      const Vgprs read = vgprsFrom(instruction.sources[factor], isa::sourceDwords(instruction, factor, waveSize_));
      item.needsVectorNop |= (read & state.result).any();
    }
    state.result = vgprsFrom(instruction.results[0], isa::resultDwords(instruction, 0, waveSize_));
  }

 private:
  unsigned waveSize_;
};

}  // namespace

void avoidMatrixHazards(Code& code) {
  const auto isProduct = [](const Item& item) { return isa::isMatrixProduct(item.instruction.opcode); };
  if (!code.chip.has(target::Erratum::MatrixResultUse) || std::ranges::none_of(code.items, isProduct)) return;
  MatrixHazards hazards(code);
  walkToFixedPoint(code, hazards);
}

}  // namespace wavecc::backend
