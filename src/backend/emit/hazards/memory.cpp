// On RDNA 1, a memory instruction reads its scalar operands late, and LDS and vector memory can overtake each other.
#include "backend/emit/hazards/hazards.h"
#include "isa/image.h"

namespace wavecc::backend {
namespace {

enum class Unit : uint8_t { Lds, VectorMemory };
using Units = EnumSet<Unit, uint8_t>;

struct State {
  bool join(const State& other) {
    bool grew = grow(readByVector, other.readByVector);
    grew |= grow(readByScalar, other.readByScalar);
    grew |= !(other.last - last).empty() || !(other.beforeBranch - beforeBranch).empty() ||
            (other.afterWriteLane && !afterWriteLane);
    last |= other.last;
    beforeBranch |= other.beforeBranch;
    afterWriteLane |= other.afterWriteLane;
    return grew;
  }

  Sgprs readByVector, readByScalar;  // By memory instructions.
  Units last, beforeBranch;          // Whose access was the last, and the same if a branch has followed it.
  bool afterWriteLane = false;
};

class MemoryHazards : public ForwardPass<State> {
 public:
  explicit MemoryHazards(const Code& code) : ForwardPass(code), waveSize_(code.waveSize) {}

  void visit(Item& item) {
    if (item.wait[isa::Counter::Lgkm] == 0) state.readByScalar.reset();
    if (item.hasInstruction()) {
      protectScalars(item);
      orderUnits(item);
      item.waitStates = state.afterWriteLane && isa::hasScatteredAddress(item.instruction);
      state.afterWriteLane = item.instruction.opcode == isa::Opcode::v_writelane_b32;
    } else if (item.wait[isa::Counter::Vs] == 0) {
      state.last = state.beforeBranch = {};
    }
  }

 private:
  void protectScalars(Item& item) {
    const isa::Instruction& instruction = item.instruction;
    const isa::Encoding encoding = instruction.encoding;
    const auto writes = [&](const Sgprs& set) {
      return set.any() && (leavesPart(item) ||
                           (sgprsIn(isa::registersWritten(instruction, waveSize_), isa::Operand::Zero) & set).any());
    };
    const auto read = [&] { return sgprsIn(isa::registersRead(instruction, waveSize_), isa::Operand::Zero); };

    const bool isValu = isa::isVectorAlu(encoding);
    item.needsScalarNop = (isValu || leavesPart(item)) && writes(state.readByScalar);
    if (item.needsScalarNop || (isa::isScalarAlu(encoding) && instruction.results[0] != isa::Operand::None))
      state.readByScalar.reset();

    item.dependencyWait = {};
    if (encoding <= isa::Encoding::Smem && writes(state.readByVector)) item.dependencyWait.memoryVgprReads = 0;
    if (isValu || item.dependencyWait.memoryVgprReads == 0) state.readByVector.reset();

    if (encoding == isa::Encoding::Smem) state.readByScalar |= read();
    if (encoding >= isa::Encoding::Ds) state.readByVector |= read();
  }

  void orderUnits(Item& item) {
    const isa::Encoding encoding = item.instruction.encoding;
    const bool accesses = encoding >= isa::Encoding::Ds;
    const Unit unit = encoding == isa::Encoding::Ds ? Unit::Lds : Unit::VectorMemory;
    if ((accesses && !(state.beforeBranch - unit).empty()) || (leavesPart(item) && !state.last.empty()))
      item.wait[isa::Counter::Vs] = 0;
    if (accesses || item.wait[isa::Counter::Vs] == 0) state.last = state.beforeBranch = {};
    if (accesses) state.last = unit;
    if (item.role == Role::Branch || item.instruction.opcode == isa::Opcode::s_getpc_b64)
      state.beforeBranch = state.last;
  }

  unsigned waveSize_;
};

}  // namespace

void avoidMemoryHazards(Code& code) {
  if (!code.chip.has(target::Erratum::VmemToScalarWrite)) return;
  MemoryHazards pass(code);
  walkToFixedPoint(code, pass);
}

}  // namespace wavecc::backend
