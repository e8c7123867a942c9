#include "analysis/liveness/paths.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/liveness/mask_steps.h"

namespace wavecc::analysis {
namespace {

using isa::Operand;
using enum isa::Opcode;

constexpr uint32_t kNone = Block::kNone;
// What a visit remembers costs far more than an instruction does.
constexpr uint32_t kStepsPerArrival = 32;

// One set bit of its condition decides a branch for the whole wave.
struct Condition {
  isa::Opcode opcode;
  Operand tested;
  bool isTakenIfSet;
};

constexpr Condition kConditions[] = {
    {s_cbranch_execz, Operand::ExecLo, false}, {s_cbranch_execnz, Operand::ExecLo, true},
    {s_cbranch_vccz, Operand::VccLo, false},   {s_cbranch_vccnz, Operand::VccLo, true},
    {s_cbranch_scc0, Operand::Scc, false},     {s_cbranch_scc1, Operand::Scc, true},
};

// `endsAt` says whether an instruction ends its stretch. Of two successors, the first is the one that follows.
template <typename Predicate>
std::vector<Stretch> cut(const Program& program, Predicate endsAt) {
  std::vector<Stretch> stretches;
  std::vector<uint32_t> firstOfBlock;
  for (const Block& block : program.blocks()) {
    firstOfBlock.push_back(uint32_t(stretches.size()));
    for (uint32_t first = block.first, i = first; i < block.end && block.isReachable; ++i) {
      if (i + 1 < block.end && !endsAt(i)) continue;
      stretches.push_back({first, i + 1});
      first = i + 1;
    }
  }
  for (uint32_t index = 0; index < stretches.size(); ++index) {
    Stretch& stretch = stretches[index];
    const Block& block = program.blocks()[program.blockOf(stretch.first)];
    if (stretch.end < block.end) stretch.successors.push_back(index + 1);
    for (const uint32_t next : {block.fallThrough, block.target})
      if (stretch.end == block.end && next != kNone) stretch.successors.push_back(firstOfBlock[next]);
  }
  return stretches;
}

class LaneTracer {
 public:
  LaneTracer(const Program& program, Budget budget) : program_(program), budget_(budget) {
    steps_.reserve(program.instructions().size());
    for (const isa::Instruction& instruction : program.instructions())
      steps_.push_back(maskStepOf(instruction, program.waveSize()));
    for (const Block& block : program.blocks()) hideWholeWaveCode(block);
    wave_ = cut(program, [this](uint32_t instruction) { return writesExec(instruction); });
    lane_ = wave_;
    returns_.resize(wave_.size());
    for (Stretch& stretch : lane_) stretch.successors.clear();
  }

  std::vector<Stretch> run() {
    LaneBits launched;
    launched.set(Operand::ExecLo, LaneBit::Set);
    for (uint32_t index = 0; index < wave_.size(); ++index)
      if (program_.isEntry(wave_[index].first)) arrive({index, kNone}, launched);
    while (!pending_.empty()) visit(pending_.extract(pending_.begin()).value());
    addReturns();

    // What runs only while no lane is active lies between code that does matter.
    for (uint32_t index = 0; index < wave_.size(); ++index)
      if (!known_.contains({index, kNone})) lane_[index].successors = wave_[index].successors;
    return std::move(lane_);
  }

 private:
  struct Visit {
    uint32_t stretch;
    uint32_t leftAfter;  // The stretch in which the lane was last active, or kNone if it still is.

    auto operator<=>(const Visit&) const = default;
  };

  bool writesExec(uint32_t instruction) const {
    return steps_[instruction] && steps_[instruction]->writes(Operand::ExecLo);
  }

  // A reduction turns every lane on for a moment. That is no way back for a lane that waits.
  void hideWholeWaveCode(const Block& block) {
    uint32_t start = kNone;
    for (uint32_t i = block.first; i < block.end; ++i) {
      if (!writesExec(i)) continue;
      const MaskStep& step = *steps_[i];
      if (step.a == Operand::MinusOne && step.copyOfB != Operand::None) start = i;
      if (start == kNone || step.a != steps_[start]->copyOfB || step.b != Operand::None) continue;
      for (uint32_t inside = start; inside <= i; ++inside) {
        if (!writesExec(inside)) continue;
        steps_[inside]->overwritten.reset(unsigned(Operand::ExecLo));
        steps_[inside]->result = Operand::None;
        steps_[inside]->testsResult = false;
      }
      start = kNone;
    }
  }

  void arrive(Visit place, const LaneBits& bits) {
    budget_.spendOrFail(kStepsPerArrival);
    const auto [entry, isNew] = known_.try_emplace(place, bits);
    if (isNew || entry->second.meet(bits)) pending_.insert(place);
  }

  static void takeBothWays(std::vector<LaneBits>& cases, Operand mask) {
    for (size_t i = cases.size(); i-- > 0;) {
      if (!isScalarRegister(mask) || cases[i][mask] != LaneBit::Either) continue;
      cases[i].set(mask, LaneBit::Set);
      cases.push_back(cases[i]);
      cases.back().set(mask, LaneBit::Clear);
    }
  }

  // The mask that decides the new EXEC often changes saved masks too, so each of its values is followed apart.
  std::vector<LaneBits> casesAfter(const Stretch& stretch, const LaneBits& bits) const {
    const uint32_t last = stretch.end - 1;
    std::array deciders = {Operand::None, Operand::None};
    if (writesExec(last)) deciders = {steps_[last]->a, steps_[last]->b};
    std::array readyAt = {stretch.first, stretch.first};
    for (uint32_t i = stretch.first; i < last; ++i)
      for (unsigned k = 0; k < 2; ++k)
        if (steps_[i] && steps_[i]->writes(deciders[k])) readyAt[k] = i + 1;

    std::vector cases = {bits};
    for (uint32_t i = stretch.first; i <= last; ++i) {
      for (unsigned k = 0; k < 2; ++k)
        if (readyAt[k] == i) takeBothWays(cases, deciders[k]);
      if (!steps_[i]) continue;
      for (LaneBits& each : cases) each.run(*steps_[i]);
    }
    takeBothWays(cases, Operand::ExecLo);
    return cases;
  }

  std::span<const uint32_t> waysOn(const Stretch& stretch, const LaneBits& bits) const {
    const std::span ways = stretch.successors;
    const Condition* condition =
        std::ranges::find(kConditions, program_.instructions()[stretch.end - 1].opcode, &Condition::opcode);
    if (ways.size() < 2 || condition == std::end(kConditions) || bits[condition->tested] != LaneBit::Set) return ways;
    return ways.subspan(condition->isTakenIfSet, 1);
  }

  // Lanes that wait alike come back alike. Following only the first keeps a run of early exits linear.
  bool joinsEarlierLane(Visit place) {
    const auto own = known_.find(place);
    for (auto other = known_.lower_bound({place.stretch, 0}); other != own; ++other) {
      budget_.spendOrFail(1);
      if (other->second != own->second) continue;
      followed_.emplace(place.leftAfter, other->first.leftAfter);
      return true;
    }
    return false;
  }

  void visit(Visit place) {
    const bool wasActive = place.leftAfter == kNone;
    if (!wasActive && joinsEarlierLane(place)) return;
    const Stretch& stretch = wave_[place.stretch];
    const uint32_t lastActive = wasActive ? place.stretch : place.leftAfter;
    const std::vector<LaneBits> cases = casesAfter(stretch, known_.at(place));
    budget_.spendOrFail(cases.size() * (stretch.end - stretch.first));
    size_t activeCases = 0;
    for (const LaneBits& bits : cases) {
      const bool isActive = bits[Operand::ExecLo] == LaneBit::Set;
      activeCases += isActive;
      for (const uint32_t next : waysOn(stretch, bits)) {
        if (isActive) (wasActive ? lane_[lastActive].successors : returns_[lastActive]).push_back(next);
        arrive({next, isActive ? kNone : lastActive}, bits);
      }
    }
    if (wasActive) lane_[place.stretch].partsLanes |= activeCases != 0 && activeCases != cases.size();
  }

  void unite(std::vector<uint32_t>& into, std::span<const uint32_t> more) {
    budget_.spendOrFail(into.size() + more.size());
    into.insert(into.end(), more.begin(), more.end());
    std::ranges::sort(into);
    into.erase(std::ranges::unique(into).begin(), into.end());
  }

  void addReturns() {
    for (const auto& [follower, leader] : followed_) unite(returns_[follower], returns_[leader]);
    for (uint32_t index = 0; index < lane_.size(); ++index) unite(lane_[index].successors, returns_[index]);
  }

  const Program& program_;
  Budget budget_;
  std::vector<std::optional<MaskStep>> steps_;  // For each instruction.
  std::vector<Stretch> wave_;
  std::vector<Stretch> lane_;
  std::map<Visit, LaneBits> known_;
  std::set<Visit> pending_;
  // These two name a waiting lane by the stretch that it left after.
  std::vector<std::vector<uint32_t>> returns_;        // Where it may be active again.
  std::set<std::pair<uint32_t, uint32_t>> followed_;  // A lane, and an earlier one that stands for it.
};

}  // namespace

std::vector<Stretch> wavePaths(const Program& program) {
  return cut(program, [](uint32_t) { return false; });
}

std::vector<Stretch> lanePaths(const Program& program, Budget budget) { return LaneTracer(program, budget).run(); }

bool branchesOnLanes(const Program& program, const Block& block) {
  const Condition* condition =
      std::ranges::find(kConditions, program.instructions()[block.end - 1].opcode, &Condition::opcode);
  if (condition == std::end(kConditions)) return false;
  if (condition->tested != Operand::Scc) return condition->tested == Operand::ExecLo;
  for (uint32_t i = block.end - 1; i-- > block.first;) {
    const std::optional<MaskStep> step = maskStepOf(program.instructions()[i], program.waveSize());
    if (!step || !step->writesScc()) continue;
    // A mask that is only ANDed with EXEC is a uniform condition.
    return step->testsResult && (step->result == Operand::ExecLo || step->dropsLanesOfB());
  }
  return false;
}

}  // namespace wavecc::analysis
