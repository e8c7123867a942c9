// Instruction selection: one walk over the IR.
//
// Every operation is selected where it stands. A user that can absorb it, as an add absorbs a shift, reads its operands
// instead, and removeDeadCode drops what is then unused. So no pattern needs to look ahead.
//
// Where values live:
//   - A uniform value is in SGPRs if the scalar unit can compute it, and otherwise stays in VGPRs.
//   - A Bool is a lane mask, in which the bits of inactive lanes mean nothing. SCC never outlives its next reader.
//   - A B8 or B16 is the low part of a register whose other bits mean nothing.
#pragma once

#include "abi/arguments.h"
#include "backend/select/emitter.h"
#include "ir/function.h"
#include "opt/divergence.h"

namespace wavecc::backend {

void selectInstructions(const ir::Function& source, const abi::Arguments& arguments, const abi::Arguments* handedOn,
                        Function& function);

inline isa::Operand firstRegisterOf(const abi::Argument& argument) {
  return argument.isVgpr() ? isa::vgpr(argument.firstRegister) : isa::sgpr(argument.firstRegister);
}

// That a user looks through. Without optimisation, a chain of them is as long as the input makes it.
constexpr unsigned kMostNegations = 16;

// What the selectors of each topic share.
class Selection : public Emitter {
 public:
  Selection(const ir::Function& source, const opt::Divergence& analysis, Function& target);

  const ir::Instruction& operator[](ir::Value value) const { return ir[value]; }
  unsigned sizeOf(ir::Type type) const { return type == ir::Type::Bool ? function.maskSize() : ir::dwordsOf(type); }

  void moveTo(ir::Value value);
  ir::Value position() const { return position_; }

  // Records where `value` lives. If it outlives a divergent scope, each lane also keeps a copy of its own.
  void define(ir::Value value, Source location);
  void prepareEscape(ir::Value mask);  // Before the outermost scope that a Bool outlives.

  // Where `value` lives, seen from the current position.
  Source use(ir::Value value) const;
  bool isSelected(ir::Value value) const { return bool(locations_[value]); }
  bool isUniform(ir::Value value) const {
    return !divergence.isDivergent(value) && !divergence.scopeLeft(value, position_);
  }
  // Whether the instruction at the current position is uniform, with no operand in a VGPR.
  bool hasScalarOperands(const ir::Instruction& instruction) const;

  // The definition of `value`, if it is an `op` whose operands are valid here too.
  const ir::Instruction* peek(ir::Value value, ir::Op op) const {
    return ir[value].op == op && !divergence.scopeLeft(value, position_) ? &ir[value] : nullptr;
  }
  // The same, if absorbing it saves a vector instruction: it has no other use, and no control flow lies between.
  const ir::Instruction* absorb(ir::Value value, ir::Op op) const {
    return ir[value].op == op && isOnlyUsedHere(value) && isVgpr(use(value)) ? &ir[value] : nullptr;
  }
  bool isOnlyUsedHere(ir::Value value) const { return ir.useCounts[value] == 1 && hasSameLanes(value); }
  bool isUsedLater(ir::Value value);
  bool hasSameLanes(ir::Value value) const { return value >= straightFrom_; }

  // The dword that holds a narrow value, and its place in it.
  struct Field {
    Source dword;
    unsigned byte;
  };
  Field fieldOf(ir::Value value) const;

  // Sets the bits of `lanes` in `target` to those of `value`.
  void mergeLanes(Operand target, Source value, Operand lanes);

  void beginStraightCode();

  // Where LDS accesses are checked against M0, it holds no limit except while other code borrows it.
  void restoreLdsBound();

  const ir::Function& ir;
  const opt::Divergence& divergence;
  Operand loopZero;  // A VGPR of 0 from just before the innermost loop, if there is one.
  // A constant or an SGPR that equals EXEC, if one is known. It saves saving EXEC.
  Source execCopy;
  bool lanesHaveJoined =
      false;             // Since the launch. Those have nothing in any VGPR from before, not even a uniform one.
  bool hasPart = false;  // A prolog or an epilog.
  // A mask that was made for the Selects of a condition, in its place.
  struct Inverse {
    ir::Value of;
    Operand mask;
  } lastInverse;

 private:
  IdVector<ir::Value, Source> locations_;
  IdVector<ir::Value, Operand> escapes_;
  IdVector<ir::Value, ir::Value> lastUses_;  // Found when first asked for.
  ir::Value position_{0};
  ir::Value straightFrom_{0};
};

[[noreturn]] void failToSelect(const ir::Instruction& instruction);

// Each takes the instruction at the current position, and gives the location of its result.
Source selectRegrouping(Selection& selection, const ir::Instruction& instruction);
Source selectScalarInteger(Selection& selection, const ir::Instruction& instruction);  // None if there is no such form.
Source selectVectorInteger(Selection& selection, const ir::Instruction& instruction);
Source selectFloat(Selection& selection, const ir::Instruction& instruction);
Source selectPairwise(Selection& selection, const ir::Instruction& instruction);
Source selectMatrixProduct(Selection& selection, const ir::Instruction& instruction);
Source selectDoubleDivision(Selection& selection, const ir::Instruction& instruction);
Source selectScalarFloat(Selection& selection, const ir::Instruction& instruction);  // None if it cannot be scalar.
Source selectCondition(Selection& selection, const ir::Instruction& instruction);
Source selectSelect(Selection& selection, const ir::Instruction& instruction);
Source selectAcrossLanes(Selection& selection, const ir::Instruction& instruction);
Source selectAccess(Selection& selection, const ir::Instruction& instruction);
Source selectClock(Selection& selection, ir::Op op);
Source selectImageAccess(Selection& selection, const ir::Instruction& instruction);
void selectBarrier(Selection& selection, ir::Barrier barrier);

// In SGPRs. It is an error if lanes may disagree on it.
Operand selectDescriptor(Selection& selection, ir::Value descriptor);
// Where each dword of a value was before any Collect.
std::array<Source, 16> dwordsOf(const Selection& selection, ir::Value value);
// The first dwords of a value, or all for 0, for an instruction that reads VGPRs. Parts make no detour through SGPRs.
Source vectorData(Selection& selection, ir::Value value, unsigned count = 0);
// A kernel's scalar loads may be of memory that it goes on to write, and nothing else orders those two.
bool readsBeforeWriting(const Selection& selection);
// Sets the cache bits of an access to `memory`, and what it may be reordered with.
void describeAccess(const target::Chip& chip, Instruction& access, ir::Flags flags, Memory memory);

// Looks through negation and absolute value.
Source floatSource(Selection& selection, ir::Value value);
// Joins two halves by computing the second in its place. Gives nothing unless both are conversions that allow it.
Source narrowIntoHighHalf(Selection& selection, ir::Value low, ir::Value high);
// Gives nothing unless one of the terms is a product that it can take in.
Source selectWideMultiplyAdd(Selection& selection, const ir::Instruction& sum);
Source add64(Selection& selection, Source a, Source b, bool subtracts = false);
// For an operation that a subgroup can reduce with.
isa::Opcode binaryVectorOpcode(ir::Op op, ir::Type type);
isa::Opcode floatOpcode(ir::Op op, ir::Type type);
// What keeps a float operation in SGPRs, if its operands are there, or Count.
isa::Opcode scalarFloatOpcode(const Selection& selection, const ir::Instruction& instruction);

// Sets SCC from a uniform condition, and gives whether set means true.
bool testUniform(Selection& selection, ir::Value condition);
// The active lanes in which `condition` holds.
Operand activeLanesWhere(Selection& selection, ir::Value condition);
// Keeps only the lanes in which `condition` equals `truth`. If asked, gives the lanes that were active before.
Operand narrowExec(Selection& selection, ir::Value condition, bool truth, bool savesExec);

}  // namespace wavecc::backend
