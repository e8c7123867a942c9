// On RDNA 4, once a vector instruction has read a pair of SGPRs, new values of that pair reach their readers late.
#include "backend/emit/hazards/hazards.h"

namespace wavecc::backend {
namespace {

// A scalar write has arrived after this many more scalar instructions.
constexpr unsigned kScalarReach = 11;

struct State {
  bool join(const State& other) {
    bool grew = grow(readByValu, other.readByValu);
    grew |= grow(writtenByValu, other.writtenByValu);
    for (unsigned age = 0; age < kScalarReach; ++age) grew |= grow(writtenBySalu[age], other.writtenBySalu[age]);
    return grew;
  }

  Sgprs readByValu;  // Whole pairs. The other sets hold only SGPRs that were in this one.
  Sgprs writtenByValu;
  std::array<Sgprs, kScalarReach> writtenBySalu;  // Entry i has all that have at most i scalar instructions after them.
};

class SgprReadHazards : public ForwardPass<State> {
 public:
  explicit SgprReadHazards(const Code& code) : ForwardPass(code), waveSize_(code.waveSize) {
    if (!code.followsPart) return;
    state.readByValu.set();
    state.writtenBySalu.fill(state.readByValu);
  }

  void visit(Item& item) {
    if (!item.hasInstruction()) return;
    const isa::Instruction& instruction = item.instruction;
    const bool isValu = isa::isVectorAlu(instruction.encoding);
    if (instruction.encoding == isa::Encoding::Smem || isa::isVectorMemory(instruction.encoding)) {
      state.writtenByValu.reset();
      state.writtenBySalu = {};
    }
    if (!isValu && !isa::isScalarAlu(instruction.encoding)) return;

    const Sgprs read = leavesPart(item) ? Sgprs().set() : sgprsIn(isa::registersRead(instruction, waveSize_));
    const Sgprs written = sgprsIn(isa::registersWritten(instruction, waveSize_));
    waitForWrites(item.dependencyWait, read, isValu || leavesPart(item));
    if (isValu) {
      if (written.any()) state.writtenBySalu = {};
      if (read.any()) state.readByValu |= wholePairs(read);
      state.writtenByValu |= written & state.readByValu;
    } else {
      if (((read | written) & vccSgprs()).any()) state.writtenByValu &= ~vccSgprs();
      if (((read | written) & ~vccSgprs()).any()) state.writtenByValu &= vccSgprs();
      ageScalarWrites(written & state.readByValu);
    }
  }

 private:
  static Sgprs wholePairs(const Sgprs& set) {
    const Sgprs half(0x5555'5555'5555'5555);
    const Sgprs even = half << 64 | half;
    return set | (set & even) << 1 | (set & ~even) >> 1;
  }

  void waitForWrites(isa::DependencyWait& wait, const Sgprs& read, bool isValu) {
    const isa::DependencyWait none;
    const Sgprs fromValu = isValu ? read & state.writtenByValu : Sgprs();
    wait.saluSgprWrites = (read & state.writtenBySalu.back()).any() ? 0 : none.saluSgprWrites;
    wait.valuVccWrites = (fromValu & vccSgprs()).any() ? 0 : none.valuVccWrites;
    wait.valuSgprWrites = (fromValu & ~vccSgprs()).any() ? 0 : none.valuSgprWrites;
    if (wait.saluSgprWrites == 0) state.writtenBySalu = {};
    if (wait.valuVccWrites == 0) state.writtenByValu &= ~vccSgprs();
    if (wait.valuSgprWrites == 0) state.writtenByValu &= vccSgprs();
  }

  void ageScalarWrites(const Sgprs& written) {
    if (written.none() && state.writtenBySalu.back().none()) return;
    for (unsigned age = kScalarReach; age-- > 1;) state.writtenBySalu[age] = state.writtenBySalu[age - 1] | written;
    state.writtenBySalu[0] = written;
  }

  unsigned waveSize_;
};

}  // namespace

void avoidSgprReadHazards(Code& code) {
  if (!code.chip.has(target::Erratum::ValuReadSgpr)) return;
  SgprReadHazards pass(code);
  walkToFixedPoint(code, pass);
}

}  // namespace wavecc::backend
