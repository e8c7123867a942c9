// Lays the code out, lengthens the branches that cannot reach, and encodes.
#include <algorithm>
#include <optional>
#include <utility>

#include "backend/emit/alu_delays.h"
#include "backend/emit/code.h"
#include "isa/encoding/encode.h"
#include "support/bits.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;

constexpr uint32_t kUsualPaddingWords = 128;
constexpr int32_t kFaultyBranchDistance = 0x3f;

// In the order of isa::Counter.
constexpr isa::Opcode kSplitWaits[] = {s_wait_loadcnt,  s_wait_expcnt,    s_wait_dscnt,
                                       s_wait_storecnt, s_wait_samplecnt, s_wait_kmcnt};

isa::Instruction withImmediate(isa::Opcode opcode, int32_t immediate, isa::Operand source = isa::Operand::None) {
  isa::Instruction instruction = makeInstruction(opcode, isa::Operand::None, source);
  instruction.modifiers.immediate = immediate;
  return instruction;
}

class Assembler {
 public:
  Assembler(Code& code, Program& program)
      : code_(code), program_(program), labelWords_(code.arena, code.labelCount), branches_(code.arena) {}

  void run(std::span<const uint8_t> constantData) {
    program_.instructions.reserve(code_.items.size() + code_.items.size() / 4);
    program_.origins.reserve(code_.items.size() + code_.items.size() / 4);
    program_.words.reserve(2 * code_.items.size() + kUsualPaddingWords);
    // Nearly always, every branch reaches and one round is all.
    do {
      emitAll();
    } while (!patchBranches());

    appendConstantData(program_, code_.chip, constantData);
    for (const Patch& patch : constantOffsets_) setLiteral(patch, 4 * (program_.constantDataWord - patch.from));
  }

 private:
  // An instruction whose last field depends on where other code lies.
  struct Patch {
    uint32_t item;
    uint32_t instruction;
    uint32_t word;
    uint32_t from;  // The word that its distance counts from.
  };

  void add(const isa::Instruction& instruction, Origin origin) {
    Vector<uint32_t>& words = program_.words;
    const uint32_t start = words.size();
    words.resize(start + isa::kMaxInstructionWords);
    words.truncate(start + isa::encode(code_.chip, code_.waveSize, instruction, &words[start]));
    program_.instructions.push(instruction);
    program_.origins.push(origin);
  }

  Patch here(uint32_t item, uint32_t from) const {
    return {item, program_.instructions.size(), program_.words.size(), from};
  }

  void addWait(isa::Wait wait, Origin origin) {
    const uint8_t stores = std::exchange(wait[isa::Counter::Vs], isa::Wait::kNoWait);
    if (wait != isa::Wait()) add(withImmediate(s_waitcnt, isa::packWaitcnt(code_.chip, wait)), origin);
    if (stores != isa::Wait::kNoWait) add(withImmediate(s_waitcnt_vscnt, stores, isa::Operand::Null), origin);
  }

  // A wait for LDS can share an instruction with one for loads or for stores.
  void addSplitWait(isa::Wait wait, Origin origin) {
    using enum isa::Counter;
    constexpr uint8_t kNone = isa::Wait::kNoWait;
    if (const isa::Counter other = wait[Vm] != kNone ? Vm : Vs; wait[Lgkm] != kNone && wait[other] != kNone) {
      const int32_t counts = std::exchange(wait[other], kNone) << 8 | std::exchange(wait[Lgkm], kNone);
      add(withImmediate(other == Vm ? s_wait_loadcnt_dscnt : s_wait_storecnt_dscnt, counts), origin);
    }
    for (unsigned counter = 0; counter < isa::kCounterCount; ++counter)
      if (wait.counts[counter] != kNone) add(withImmediate(kSplitWaits[counter], wait.counts[counter]), origin);
  }

  void addDependencyWait(isa::DependencyWait wait, Origin origin) {
    add(withImmediate(s_waitcnt_depctr, isa::packDependencyWait(wait)), origin);
    if (delays_) delays_->wait(wait);
  }

  void addPrefixes(const Item& item) {
    if (item.wait != isa::Wait()) {
      if (code_.chip.has(target::Feature::SplitCounters)) {
        addSplitWait(item.wait, item.origin);
      } else {
        addWait(item.wait, item.origin);
      }
    }
    if (item.waitStates) add(withImmediate(s_nop, item.waitStates - 1), item.origin);
    if (item.needsScalarNop) add(makeInstruction(s_mov_b32, isa::Operand::Null, isa::Operand::Zero), item.origin);
    if (item.needsVectorNop) add(makeInstruction(v_nop), item.origin);
    if (item.dependencyWait != isa::DependencyWait()) addDependencyWait(item.dependencyWait, item.origin);
    if (item.clauseLength) add(withImmediate(s_clause, item.clauseLength - 1), item.origin);
  }

  // A hint joins the one before it, if that has room and is in reach in straight code.
  void addDelay(const Item& item, std::span<const isa::Instruction> halves) {
    if (item.role == Role::Label || item.role == Role::Branch) openDelay_.reset();
    if (!item.hasInstruction()) return;
    const isa::AluDelay delay = delays_->issue(halves);
    if (delay.first == isa::AluDependency::None || item.role != Role::Plain) return;
    const uint32_t position = program_.instructions.size() - pairs_;
    const bool isSingle = delay.second == isa::AluDependency::None;
    if (isSingle && openDelay_ && position - openDelay_->from <= isa::AluDelay::kLargestSkip) {
      addToImmediate(*openDelay_,
                     isa::packAluDelay({.skip = uint8_t(position - openDelay_->from), .second = delay.first}));
      openDelay_.reset();
      return;
    }
    openDelay_ = isSingle ? std::optional(here(0, position + 1)) : std::nullopt;
    add(withImmediate(s_delay_alu, isa::packAluDelay(delay)), item.origin);
  }

  void addPair(const Item& x, const Item& y) {
    const std::array halves = {x.instruction, y.instruction};
    addPrefixes(x);
    addPrefixes(y);
    if (delays_) addDelay(x, halves);
    std::array<uint32_t, isa::kMaxInstructionWords> words;
    program_.words.append(std::span(words).first(isa::encodeDual(code_.chip, halves[0], halves[1], words.data())));
    program_.instructions.append(halves);
    program_.origins.append(std::array{x.origin, y.origin});
    ++pairs_;
  }

  // To bits of it that are still clear.
  void addToImmediate(const Patch& patch, int32_t bits) {
    program_.instructions[patch.instruction].modifiers.immediate |= bits;
    program_.words[patch.word] |= uint16_t(bits);
  }

  // SCC is dead at every branch. Only moves read the spare SGPRs, so ValuReadSgpr is the one hazard that this can add.
  void addLongBranch(uint32_t index) {
    const Item& item = code_.items[index];
    const auto addStep = [&](const isa::Instruction& instruction) {
      add(instruction, item.origin);
      if (code_.chip.has(target::Erratum::ValuReadSgpr)) addDependencyWait({.saluSgprWrites = 0}, item.origin);
    };
    const bool isConditional = item.instruction.opcode != s_branch;
    const Patch skip = here(index, program_.words.size() + 1);
    if (isConditional) add(makeInstruction(inverseBranch(item.instruction.opcode)), item.origin);

    const isa::Operand address = code_.spareSgpr(0);
    const bool isBackward = labelWords_[item.label] != UINT32_MAX;
    const uint32_t from = program_.words.size() + 1;
    addStep(makeInstruction(s_getpc_b64, address));
    if (code_.chip.has(target::Erratum::ShortProgramCounter))
      addStep(makeInstruction(s_sext_i32_i16, address + 1, address + 1));
    branches_.push(here(index, from));
    add(makeInstruction(s_add_u32, address, address, isa::Operand::Literal), item.origin);
    addStep(makeInstruction(s_addc_u32, address + 1, address + 1,
                            isBackward ? isa::Operand::MinusOne : isa::Operand::Zero));
    add(makeInstruction(s_setpc_b64, isa::Operand::None, address), item.origin);
    if (isConditional) addToImmediate(skip, int32_t(program_.words.size() - skip.from));
  }

  void noteDataReference(const isa::Instruction& half, uint32_t start) {
    const uint32_t literalWord = program_.words.size() + 1;
    if (half.opcode == s_add_u32) program_.dataReferences.push({half.literal, start, literalWord});
    program_.dataReferences.back().highWord = literalWord;
  }

  void emitAll() {
    program_.instructions.clear();
    program_.origins.clear();
    program_.words.clear();
    branches_.clear();
    constantOffsets_.clear();
    program_.dataReferences.clear();
    std::ranges::fill(labelWords_, UINT32_MAX);
    if (code_.hintsDelays) delays_.emplace(code_.arena, code_.chip, code_.waveSize);
    openDelay_.reset();
    pairs_ = 0;
    for (uint32_t i = 0; i < code_.items.size(); ++i) {
      const Item& item = code_.items[i];
      if (item.instruction.dual == isa::DualSlot::X) {
        addPair(item, code_.items[++i]);
        continue;
      }
      const uint32_t start = program_.words.size();
      addPrefixes(item);
      if (delays_) addDelay(item, std::span(&item.instruction, 1));
      if (item.role == Role::Label) labelWords_[item.label] = start;
      if (item.role == Role::ConstantOffset) constantOffsets_.push(here(i, start));
      if (item.role == Role::DataOffset) noteDataReference(item.instruction, start);
      if (item.isLong) {
        addLongBranch(i);
      } else if (item.hasInstruction()) {
        if (item.role == Role::Branch) branches_.push(here(i, program_.words.size() + 1));
        add(item.instruction, item.origin);
        if (item.hasNopAfter) add(makeInstruction(s_nop), item.origin);
      }
    }
  }

  void setLiteral(const Patch& patch, uint32_t literal) {
    program_.words[patch.word + 1] = program_.instructions[patch.instruction].literal = literal;
  }

  // Gives false if some branch had to change.
  bool patchBranches() {
    bool allReach = true;
    for (const Patch& patch : branches_) {
      Item& item = code_.items[patch.item];
      const auto distance = int32_t(labelWords_[item.label] - patch.from);
      if (item.isLong) {
        setLiteral(patch, uint32_t(4 * distance));
      } else if (distance == kFaultyBranchDistance && code_.chip.has(target::Erratum::BranchOffset3f)) {
        item.hasNopAfter = true;
        allReach = false;
      } else if (distance == int16_t(distance)) {
        addToImmediate(patch, distance);
      } else {
        item.isLong = true;
        allReach = false;
      }
    }
    return allReach;
  }

  Code& code_;
  Program& program_;
  IdVector<LabelId, uint32_t> labelWords_;
  Vector<Patch> branches_;
  Vector<Patch> constantOffsets_{code_.arena};
  std::optional<AluDelays> delays_;
  std::optional<Patch> openDelay_;  // It counts instructions, and a pair is one.
  uint32_t pairs_ = 0;
};

}  // namespace

void assemble(Code& code, std::span<const uint8_t> constantData, Program& program) {
  Assembler(code, program).run(constantData);
  program.sgprs = code.sgprs;
}

}  // namespace wavecc::backend
