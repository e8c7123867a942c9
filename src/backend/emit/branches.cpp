// Removes the branches and exec-mask writes that turn out to do nothing once copies are known.
#include <algorithm>

#include "backend/emit/code.h"
#include "isa/accesses.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;

// Running this many instructions without lanes costs about as much as the branch that would skip them.
constexpr uint32_t kCheaperThanBranch = 10;
constexpr uint32_t kMostLabelsInARow = 64;
// These set SCC if their result is not zero.
constexpr isa::Opcode kTestingResult[] = {s_and_b32, s_or_b32, s_xor_b32, s_lshl_b32, s_lshr_b32, s_bfe_u32};
constexpr uint32_t kLongestLook = 12;
constexpr isa::RegisterRange kExec{isa::Operand::ExecLo, 2};

// With no lanes, a scalar load would still run, on an address that may be junk, and a vector load would be waited for.
// A matrix product would write every lane.
bool isHarmlessWithoutLanes(const Item& item) {
  if (item.role != Role::Plain) return item.role == Role::Label;
  if (isa::isMatrixProduct(item.instruction.opcode)) return false;
  const isa::OpcodeInfo& facts = isa::info(item.instruction.opcode);
  return isa::isScalarAlu(facts.encoding) || isa::isVectorAlu(facts.encoding) || facts.has(isa::Trait::Store);
}

bool setsExecAlone(const isa::Instruction& instruction, unsigned waveSize) {
  return instruction.results[0] == isa::Operand::ExecLo && isa::isScalarAlu(instruction.encoding) &&
         isa::dwords(isa::info(instruction.opcode).results[0], waveSize) == waveSize / 32;
}

bool isMove(isa::Opcode opcode) { return opcode == s_mov_b32 || opcode == s_mov_b64; }

bool readsExec(const isa::Instruction& instruction, unsigned waveSize) {
  return isa::registersRead(instruction, waveSize).overlaps(kExec);
}

bool ignoresExec(const isa::Instruction& instruction, unsigned waveSize) {
  const bool computes = instruction.encoding == isa::Encoding::Smem ||
                        (isa::isScalarAlu(instruction.encoding) && instruction.results[0] != isa::Operand::None);
  return computes && !readsExec(instruction, waveSize) && !isa::registersWritten(instruction, waveSize).overlaps(kExec);
}

// Works backwards, so that each decision sees the final code after it.
class BranchSimplifier {
 public:
  explicit BranchSimplifier(Code& code) : code_(code), items_(code.items), kept_(code.items.size()) {}

  void run() {
    for (uint32_t i = items_.size(); i-- > 0;) {
      const Item item = items_[i];
      if (item.role == Role::Branch ? !simplify(item) : !isDeadExecWrite(item) && !dropsTest(i)) items_[--kept_] = item;
    }
    std::copy(items_.begin() + kept_, items_.end(), items_.begin());
    items_.truncate(items_.size() - kept_);
  }

 private:
  // Whether `label` comes before any instruction, from `index` on.
  bool isNext(LabelId label, uint32_t index) const {
    for (uint32_t i = index; items_[i].role == Role::Label && i - index < kMostLabelsInARow; ++i)
      if (items_[i].label == label) return true;
    return false;
  }

  bool skipsLittle(LabelId label) const {
    for (uint32_t i = kept_, cost = 0; cost <= kCheaperThanBranch && isHarmlessWithoutLanes(items_[i]); ++i) {
      if (items_[i].role == Role::Label && items_[i].label == label) return true;
      if (i - kept_ > kMostLabelsInARow) break;
      cost += items_[i].role != Role::Label;
    }
    return false;
  }

  // Gives whether the branch can go.
  bool simplify(const Item& branch) {
    const isa::Opcode opcode = branch.instruction.opcode;
    if (isNext(branch.label, kept_) || (opcode == s_cbranch_execz && skipsLittle(branch.label))) return true;

    // A branch over a jump is the opposite branch.
    Item& next = items_[kept_];
    if (opcode == s_branch || next.instruction.opcode != s_branch || !isNext(branch.label, kept_ + 1)) return false;
    next.instruction.opcode = inverseBranch(opcode);
    return true;
  }

  // A branch needs no comparison with zero of what the instruction before has just tested by itself.
  bool dropsTest(uint32_t index) {
    const isa::Instruction& test = items_[index].instruction;
    if (test.opcode != s_cmp_eq_u32 && test.opcode != s_cmp_lg_u32) return false;
    isa::Opcode& branch = items_[kept_].instruction.opcode;
    const isa::Instruction& before = items_[index - (index > 0)].instruction;
    if ((branch != s_cbranch_scc0 && branch != s_cbranch_scc1) || test.sources[1] != isa::Operand::Zero ||
        std::ranges::count(kTestingResult, before.opcode) == 0 || before.results[0] != test.sources[0])
      return false;
    if (test.opcode == s_cmp_eq_u32) branch = inverseBranch(branch);
    return true;
  }

  bool isDeadExecWrite(const Item& item) const {
    if (item.role != Role::Plain || !setsExecAlone(item.instruction, code_.waveSize)) return false;
    uint32_t next = kept_;
    while (items_[next].role == Role::Label && next - kept_ < kMostLabelsInARow) ++next;
    // A move leaves SCC alone, so scalar arithmetic on other registers cannot see it either.
    const uint32_t last = next + (isMove(item.instruction.opcode) ? kLongestLook : 0);
    while (next < last && items_[next].role == Role::Plain && ignoresExec(items_[next].instruction, code_.waveSize))
      ++next;
    const isa::Instruction& after = items_[next].instruction;
    const bool replaces = isMove(after.opcode) || after.opcode == s_bfe_u32 || after.opcode == s_bfe_u64;
    return after.opcode == s_endpgm ||
           (replaces && setsExecAlone(after, code_.waveSize) && !readsExec(after, code_.waveSize));
  }

  Code& code_;
  Vector<Item>& items_;
  uint32_t kept_;  // The items from here on are final. The last is s_endpgm, which ends every search.
};

// A branch to a jump goes where that jump goes.
void threadJumps(Code& code) {
  IdVector<LabelId, LabelId> onward(code.arena, code.labelCount);
  LabelId next;
  for (uint32_t i = code.items.size(); i-- > 0;) {
    Item& item = code.items[i];
    if (item.role == Role::Label) {
      onward[item.label] = next;
      continue;
    }
    if (item.role == Role::Branch && onward[item.label]) item.label = onward[item.label];
    next = item.instruction.opcode == s_branch ? item.label : LabelId();
  }
}

// The last s_endpgm stays even after an endless loop.
void removeUnreached(Code& code) {
  IdVector<LabelId, bool> isTarget(code.arena, code.labelCount);
  for (const Item& item : code.items)
    if (item.role == Role::Branch) isTarget[item.label] = true;
  uint32_t kept = 0;
  bool isReached = true;
  for (const Item& item : code.items) {
    if (item.role == Role::Label && !isTarget[item.label]) continue;
    isReached |= item.role == Role::Label;
    // A branch may have passed only what has just gone.
    if (item.role == Role::Label && kept && code.items[kept - 1].role == Role::Branch &&
        code.items[kept - 1].label == item.label)
      --kept;
    if (isReached || &item == &code.items.back()) code.items[kept++] = item;
    isReached &= item.fallsThrough();
  }
  code.items.truncate(kept);
}

}  // namespace

isa::Opcode inverseBranch(isa::Opcode opcode) {
  switch (opcode) {
    case s_cbranch_scc0: return s_cbranch_scc1;
    case s_cbranch_scc1: return s_cbranch_scc0;
    case s_cbranch_execz: return s_cbranch_execnz;
    default: return s_cbranch_execz;
  }
}

void simplifyBranches(Code& code) {
  if (code.labelCount == 0) return;
  BranchSimplifier(code).run();
  threadJumps(code);
  removeUnreached(code);
}

}  // namespace wavecc::backend
