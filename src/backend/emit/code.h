// The program after register allocation, and the passes that finish it, in the order that they run.
#pragma once

#include <utility>

#include "backend/backend.h"
#include "backend/registers/allocate.h"
#include "isa/waitcnt.h"

namespace wavecc::backend {

enum class Role : uint8_t {
  Plain,
  Label,           // No instruction.
  Branch,          // To the item's label.
  Fence,           // No instruction, but a wait for the item's queues.
  ConstantOffset,  // Its literal becomes the distance from the end of the item before it to the constant data.
  DataOffset,      // Each two make a DataReference. The literal of the first names the variable.
};

// What later passes put before an instruction is recorded in the item, so that they need not move the others.
struct Item {
  isa::Instruction instruction;
  Origin origin = Origin::Unknown;
  LabelId label;
  Role role = Role::Plain;
  Queues waitsFor;

  bool isLong = false;  // A branch that cannot reach its label.
  bool hasNopAfter = false;
  bool needsVectorNop = false;
  bool needsScalarNop = false;
  uint8_t waitStates = 0;
  uint8_t clauseLength = 0;
  isa::Wait wait;
  isa::DependencyWait dependencyWait;

  bool hasInstruction() const { return role != Role::Label && role != Role::Fence; }
  bool fallsThrough() const {
    return !hasInstruction() || !isa::info(instruction.opcode).has(isa::Trait::NoFallThrough);
  }
};

struct Code {
  Arena& arena;
  const target::Chip& chip;
  unsigned waveSize;
  uint32_t labelCount;
  Vector<Item> items;
  // Four SGPRs above all others, for copies, literals and long branches. They count as used once something asks for
  // them.
  isa::Operand spareSgprs;
  uint32_t sgprs = 0;
  bool followsPart = false;                        // Other code ran before it, and may have begun a hazard.
  isa::Operand scratchSgprs = isa::Operand::None;  // See scratchSgprCount.
  std::optional<uint32_t> spareLiteral;            // What the last spare SGPR is known to hold.
  bool hintsDelays = false;

  // Appends an instruction in the shortest encoding that its operands allow.
  Item& add(isa::Instruction instruction, Origin origin = Origin::Unknown);

  isa::Operand spareSgpr(unsigned index) {
    if (const uint32_t end = uint32_t(spareSgprs) + (index | 1) + 1; end > sgprs) sgprs = end;
    return spareSgprs + index;
  }
};

inline isa::Instruction makeInstruction(isa::Opcode opcode, isa::Operand result = isa::Operand::None,
                                        isa::Operand a = isa::Operand::None, isa::Operand b = isa::Operand::None) {
  isa::Instruction instruction{.opcode = opcode, .encoding = isa::info(opcode).encoding};
  instruction.results[0] = result;
  instruction.sources[0] = a;
  instruction.sources[1] = b;
  return instruction;
}

constexpr uint32_t kSpareSgprs = 4;
constexpr uint32_t kSpareVgprs = 2;  // Only where VGPRs are spilled.

// Replaces virtual registers, copies and edges. It fills in the registers and scratch of `program`.
Code lowerToMachine(const Function& function, const Allocation& allocation, const abi::Arguments& arguments,
                    const Options& options, Program& program);

void setUpScratch(Code& code, const abi::Arguments& arguments);
void adaptScratchAccess(const Code& code, isa::Instruction& access);

// Of a conditional branch.
isa::Opcode inverseBranch(isa::Opcode opcode);

void simplifyBranches(Code& code);
void pairInstructions(Code& code);  // Each pair is two items. What is put before either goes before both.
void insertWaits(Code& code);
void mergeWaits(Code& code);  // The LDS answers soon and at a steady pace, so one wait can stand for a few.
void yieldAfterExports(Code& code);
void avoidHazards(Code& code);
void formClauses(Code& code);
void assemble(Code& code, std::span<const uint8_t> constantData, Program& program);

// Runs a forward analysis along the wave's edges until no label's state grows. The pass has:
//   void enter(LabelId)   takes the label's state
//   void visit(Item&)     may be called again for the same item, and then decides anew
//   bool leave(LabelId)   joins the current state into the label's, and gives whether that grew
template <typename Pass>
void walkToFixedPoint(Code& code, Pass& pass) {
  // The items from one label to the next. They are walked again only if the label's state has grown.
  struct Run {
    uint32_t start = UINT32_MAX, end = UINT32_MAX;
    bool isStale = true;
  };
  IdVector<LabelId, Run> runs(code.arena, code.labelCount);
  Run unlabelled;
  Run* current = &unlabelled;
  bool fallsIn = true;
  for (uint32_t next = 0; next < code.items.size();) {
    const uint32_t i = next++;
    Item& item = code.items[i];
    if (item.role == Role::Label) {
      current->end = i;
      current = &runs[item.label];
      current->start = i;
      current->isStale |= fallsIn && pass.leave(item.label);
      fallsIn = std::exchange(current->isStale, false);
      if (fallsIn) {
        pass.enter(item.label);
      } else {
        next = current->end;
      }
      continue;
    }
    pass.visit(item);
    fallsIn = item.fallsThrough();
    if (item.role != Role::Branch || !pass.leave(item.label)) continue;
    Run& target = runs[item.label];
    target.isStale = true;
    if (target.start > i) continue;
    std::exchange(current, &unlabelled)->isStale = true;  // The rest of it is still to come.
    next = target.start;
    fallsIn = false;
  }
}

}  // namespace wavecc::backend
