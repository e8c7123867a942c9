// From RDNA 3 on, some results of ALU instructions reach other ALU instructions too late, or only in part.
#include <algorithm>
#include <bit>

#include "backend/emit/hazards/hazards.h"

namespace wavecc::backend {
namespace {

using target::Erratum;

// Distances in vector ALU instructions.
constexpr uint8_t kTranscendentalReach = 5;
constexpr uint8_t kForwardingReach = 4;  // From the second write to the read.
constexpr uint8_t kForwardingGap = 3;    // From the first write to the second.
constexpr uint8_t kLongestReach = kForwardingReach + kForwardingGap;

struct VgprWrite {
  isa::RegisterRange registers;
  uint8_t age = 0;
  uint8_t laterTranscendentals = 0;  // Counted up to 2, where the hazard ends.
  bool isTranscendental = false;
  bool beforeExecWrite = false;

  bool operator==(const VgprWrite&) const = default;
};

// Most writes start no hazard unless exec changes soon after. They wait here, where they age at no cost.
class PlainWrites {
 public:
  void advance() { ring_[++now_ % ring_.size()].count = 0; }
  void add(isa::RegisterRange registers) { ring_[now_ % ring_.size()] = registers; }
  void clear() { ring_ = {}; }

  void moveTo(Vector<VgprWrite>& writes) {
    for (uint8_t age = 0; age <= kLongestReach; ++age)
      if (const isa::RegisterRange each = ring_[(now_ - age) % ring_.size()]; each.count) writes.push({each, age});
    clear();
  }

 private:
  std::array<isa::RegisterRange, kLongestReach + 1> ring_{};
  uint32_t now_ = 0;
};
static_assert(std::has_single_bit(kLongestReach + 1U), "the ring's index must wrap with its counter");

struct State {
  explicit State(Arena& arena) : writes(arena) {}

  bool join(const State& other) {
    bool grew = other.afterCmpx && !afterCmpx;
    afterCmpx |= other.afterCmpx;
    for (const auto set : {&State::readAsMask, &State::maskWrittenBySalu, &State::maskWrittenByValu})
      grew |= grow(this->*set, other.*set);
    for (const VgprWrite& write : other.writes) {
      if (std::ranges::find(writes, write) != writes.end()) continue;
      writes.push(write);
      grew = true;
    }
    return grew;
  }

  Vector<VgprWrite> writes;  // By recent vector ALU instructions, on any path.
  Sgprs readAsMask, maskWrittenBySalu, maskWrittenByValu;
  bool afterCmpx = false;
};

class ForwardingHazards {
 public:
  explicit ForwardingHazards(const Code& code)
      : waveSize_(code.waveSize),
        hasTransUse_(code.chip.has(Erratum::ValuTransUse)),
        hasPartialForwarding_(code.chip.has(Erratum::ValuPartialForwarding) && code.waveSize == 64),
        hasMaskWrite_(code.chip.has(Erratum::ValuMaskWrite) && code.waveSize == 64),
        hasCmpxPermlane_(code.chip.has(Erratum::VcmpxPermlane) && !code.chip.has(Erratum::VcmpxExecWar)),
        state_(code.arena),
        labels_(code.arena, code.labelCount, State(code.arena)) {
    if (!code.followsPart) return;
    state_.readAsMask.set();
    state_.afterCmpx = true;
  }

  // No v_cmpx is selected where it has the other hazard.
  bool isNeeded() const { return hasTransUse_ || hasPartialForwarding_ || hasMaskWrite_ || hasCmpxPermlane_; }

  void enter(LabelId label) {
    plain_.clear();
    Vector<VgprWrite> writes = state_.writes;
    writes.clear();
    writes.append(labels_[label].writes);
    state_ = labels_[label];
    state_.writes = writes;
  }

  bool leave(LabelId label) {
    plain_.moveTo(state_.writes);
    return labels_[label].join(state_);
  }

  void visit(Item& item) {
    const isa::Instruction& instruction = item.instruction;
    const bool isValu = item.hasInstruction() && isa::isVectorAlu(instruction.encoding);
    if (leavesPart(item)) {
      item.dependencyWait = {.valuVgprWrites = 0, .valuSgprWrites = 0, .valuVccWrites = 0, .saluSgprWrites = 0};
      return;
    }
    if (!isValu && !(item.hasInstruction() && isa::isScalarAlu(instruction.encoding))) return;
    item.dependencyWait = {};
    if (isValu && state_.writes.empty() && !(hasMaskWrite_ && mayAccessScalars(instruction))) {
      trackCmpx(item);
      trackVgprWrites(instruction);
      return;
    }
    const isa::RegisterRanges read = isa::registersRead(instruction, waveSize_);
    const isa::RegisterRanges written = isa::registersWritten(instruction, waveSize_);
    if (isValu && readsTooSoon(read)) {
      item.dependencyWait.valuVgprWrites = 0;
      state_.writes.clear();
      plain_.clear();
    }
    if (hasMaskWrite_) trackMasks(item, sgprsIn(read), sgprsIn(written), isValu);
    if (isValu) {
      trackCmpx(item);
      trackVgprWrites(instruction);
    } else if (written.overlaps({isa::Operand::ExecLo, 2})) {
      plain_.moveTo(state_.writes);
      for (VgprWrite& write : state_.writes) write.beforeExecWrite = true;
    }
  }

 private:
  // Apart from exec, where no operand names it.
  static bool mayAccessScalars(const isa::Instruction& instruction) {
    const auto isScalar = [](isa::Operand each) { return each < isa::Operand::Ttmp0 || each == isa::Operand::Vccz; };
    bool found = isa::info(instruction.opcode).has(isa::Trait::ReadsVcc);
    for (const isa::Operand source : instruction.sources) found |= isScalar(source);
    for (const isa::Operand result : instruction.results) found |= isScalar(result);
    return found;
  }

  bool readsTooSoon(const isa::RegisterRanges& read) {
    if (std::ranges::any_of(state_.writes, &VgprWrite::beforeExecWrite)) plain_.moveTo(state_.writes);
    for (const VgprWrite& write : state_.writes) {
      const bool isFreshTranscendental =
          hasTransUse_ && write.isTranscendental && write.age <= kTranscendentalReach && write.laterTranscendentals < 2;
      const bool mayForward = hasPartialForwarding_ && write.beforeExecWrite;
      if (!(isFreshTranscendental || mayForward) || !read.overlaps(write.registers)) continue;
      if (isFreshTranscendental) return true;
      const auto isSecondWrite = [&](const VgprWrite& later) {
        return later.age < write.age && later.age <= kForwardingReach && write.age - later.age <= kForwardingGap &&
               later.registers != write.registers && read.overlaps(later.registers);
      };
      if (std::ranges::any_of(state_.writes, isSecondWrite)) return true;
    }
    return false;
  }

  void trackVgprWrites(const isa::Instruction& instruction) {
    if (instruction.dual == isa::DualSlot::X) return;  // A pair counts once, and starts no hazard.
    const isa::OpcodeInfo& facts = isa::info(instruction.opcode);
    const bool isTranscendental = facts.has(isa::Trait::Transcendental);
    uint32_t kept = 0;
    for (VgprWrite write : state_.writes) {
      if (++write.age > kLongestReach) continue;
      if (isTranscendental && write.isTranscendental && write.laterTranscendentals < 2) ++write.laterTranscendentals;
      state_.writes[kept++] = write;
    }
    state_.writes.truncate(kept);
    plain_.advance();
    if (!isa::isVgpr(instruction.results[0]) || !(isTranscendental || hasPartialForwarding_)) return;
    const isa::RegisterRange result{instruction.results[0], uint16_t(isa::resultDwords(instruction, 0, waveSize_))};
    if (isTranscendental) {
      state_.writes.push({.registers = result, .isTranscendental = true});
    } else {
      plain_.add(result);
    }
    if (facts.has(isa::Trait::WritesSource)) state_.writes.push({.registers = {instruction.sources[0], 1}});
  }

  void trackMasks(Item& item, const Sgprs& read, const Sgprs& written, bool isValu) {
    const Sgprs vcc = vccSgprs();
    if ((read & state_.maskWrittenBySalu).any()) {
      item.dependencyWait.saluSgprWrites = 0;
      state_.maskWrittenBySalu.reset();
    }
    if ((read & state_.maskWrittenByValu & vcc).any()) {
      item.dependencyWait.valuVccWrites = 0;
      state_.maskWrittenByValu &= ~vcc;
    }
    if ((read & state_.maskWrittenByValu).any()) {
      item.dependencyWait.valuSgprWrites = 0;
      state_.maskWrittenByValu &= vcc;
    }

    if (isValu && read.any()) state_.readAsMask.reset();
    (isValu ? state_.maskWrittenByValu : state_.maskWrittenBySalu) |= written & state_.readAsMask;
    const isa::OpcodeInfo& facts = isa::info(item.instruction.opcode);
    if (isValu && facts.has(isa::Trait::ReadsVcc)) state_.readAsMask |= vcc;
    const isa::Operand mask = item.instruction.sources[2];
    if (facts.sources[2] == isa::OperandType::Mask && mask <= isa::Operand::VccLo)
      state_.readAsMask |= Sgprs(0b11) << unsigned(mask);
  }

  void trackCmpx(Item& item) {
    using enum isa::Opcode;
    const isa::Opcode opcode = item.instruction.opcode;
    const bool isPermlane = opcode == v_permlane16_b32 || opcode == v_permlanex16_b32 || opcode == v_permlane64_b32;
    item.needsVectorNop = hasCmpxPermlane_ && state_.afterCmpx && isPermlane;
    state_.afterCmpx = isa::info(opcode).has(isa::Trait::WritesExec);
  }

  unsigned waveSize_;
  bool hasTransUse_, hasPartialForwarding_, hasMaskWrite_, hasCmpxPermlane_;
  State state_;
  PlainWrites plain_;  // They belong to the state too.
  IdVector<LabelId, State> labels_;
};

}  // namespace

void avoidForwardingHazards(Code& code) {
  ForwardingHazards avoider(code);
  if (avoider.isNeeded()) walkToFixedPoint(code, avoider);
}

}  // namespace wavecc::backend
