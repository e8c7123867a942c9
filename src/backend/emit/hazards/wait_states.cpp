// On GCN, some results may be used only a few instructions after they are made. s_nop fills the gap.
#include <algorithm>
#include <utility>

#include "backend/emit/hazards/hazards.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;
using isa::Encoding;
using isa::RegisterRange;

enum class Event : uint8_t { ValuWritesSgpr, ValuWritesVgpr, InterpolationWrites, SaluWrites, WideStoreReads };

// Wait states, by what uses the register.
constexpr unsigned kBeforeVectorMemory = 5;
constexpr unsigned kBeforeLaneSelect = 4;
constexpr unsigned kBeforeDivision = 4;
constexpr unsigned kBeforeScalarLoad = 4;
constexpr unsigned kBeforeDpp = 2;

// For how many wait states each Event matters.
constexpr uint8_t kLifetimes[] = {kBeforeVectorMemory, kBeforeDpp, 1, kBeforeScalarLoad, 1};

struct Recent {
  RegisterRange registers;
  Event event;
  uint8_t age;
};

// Few events are recent on one path. If too many paths meet, every register counts as just written.
class State {
 public:
  bool join(const State& other) {
    bool grew = false;
    for (const Recent& recent : other.events()) grew |= add(recent);
    if (other.unknownFor_ > unknownFor_) {
      unknownFor_ = other.unknownFor_;
      grew = true;
    }
    return grew;
  }

  bool add(Recent recent) {
    for (Recent& own : std::span(events_).first(count_))
      if (own.registers == recent.registers && own.event == recent.event)
        return std::exchange(own.age, std::min(own.age, recent.age)) > recent.age;
    if (count_ == events_.size()) return std::exchange(unknownFor_, kBeforeVectorMemory) < kBeforeVectorMemory;
    events_[count_++] = recent;
    return true;
  }

  void pass(unsigned waitStates) {
    unsigned kept = 0;
    for (const Recent recent : events())
      if (recent.age + waitStates < kLifetimes[unsigned(recent.event)])
        events_[kept++] = {recent.registers, recent.event, uint8_t(recent.age + waitStates)};
    count_ = kept;
    unknownFor_ -= std::min(unknownFor_, waitStates);
  }

  // How many more wait states it takes until `needed` have passed since the event touched the registers.
  unsigned missing(Event event, RegisterRange registers, unsigned needed) const {
    unsigned most = std::min(unknownFor_, needed);
    for (const Recent& recent : events())
      if (recent.event == event && recent.age < needed && recent.registers.overlaps(registers))
        most = std::max(most, needed - recent.age);
    return most;
  }

  unsigned missingForAll() const {
    unsigned most = unknownFor_;
    for (const Recent& recent : events())
      most = std::max<unsigned>(most, kLifetimes[unsigned(recent.event)] - recent.age);
    return most;
  }

  bool empty() const { return count_ == 0 && unknownFor_ == 0; }

 private:
  std::span<const Recent> events() const { return std::span(events_).first(count_); }

  std::array<Recent, 24> events_;
  unsigned count_ = 0;
  unsigned unknownFor_ = 0;
};

class WaitStates : public ForwardPass<State> {
 public:
  explicit WaitStates(const Code& code)
      : ForwardPass(code),
        hasSlowScalarLoads_(code.chip.has(target::Erratum::SmrdAfterSaluWrite)),
        usesDpp_(std::ranges::any_of(code.items, [](const Item& item) { return isDpp(item.instruction); })) {}

  void visit(Item& item) {
    if (item.wait != isa::Wait()) state.pass(1);
    if (!item.hasInstruction()) return;
    item.waitStates = state.empty() ? 0 : uint8_t(leavesPart(item) ? state.missingForAll() : missing(item.instruction));
    state.pass(item.waitStates + 1);
    record(item.instruction);
  }

 private:
  static constexpr unsigned kWaveSize = 64;

  static bool isDpp(const isa::Instruction& instruction) {
    return instruction.modifiers.extension == isa::Extension::Dpp16;
  }

  unsigned missing(const isa::Instruction& instruction) const {
    unsigned most = 0;
    const auto need = [&](Event event, RegisterRange registers, unsigned waitStates) {
      most = std::max(most, state.missing(event, registers, waitStates));
    };
    const auto needForSources = [&](Event event, unsigned waitStates) {
      for (const RegisterRange range : isa::registersRead(instruction, kWaveSize)) need(event, range, waitStates);
    };
    const isa::Opcode opcode = instruction.opcode;
    if (isa::info(opcode).has(isa::Trait::ReadsM0) || instruction.modifiers.gds)
      need(Event::SaluWrites, {isa::Operand::M0, 1}, 1);
    if (isa::isVectorMemory(instruction.encoding)) needForSources(Event::ValuWritesSgpr, kBeforeVectorMemory);
    if (instruction.encoding == Encoding::Smem && hasSlowScalarLoads_) {
      needForSources(Event::ValuWritesSgpr, kBeforeScalarLoad);
      if (isa::info(opcode).sources[0] == isa::OperandType::B128) needForSources(Event::SaluWrites, kBeforeScalarLoad);
    }
    if (!isa::isVectorAlu(instruction.encoding)) return most;

    if (isDpp(instruction)) {
      needForSources(Event::ValuWritesVgpr, kBeforeDpp);
      need(Event::ValuWritesSgpr, {isa::Operand::ExecLo, 2}, kBeforeVectorMemory);
    }
    if (opcode == v_readlane_b32 || opcode == v_writelane_b32)
      need(Event::ValuWritesSgpr, {instruction.sources[1], 1}, kBeforeLaneSelect);
    if (opcode == v_readlane_b32 || opcode == v_readfirstlane_b32) needForSources(Event::InterpolationWrites, 1);
    if (isa::info(opcode).has(isa::Trait::ReadsVcc))
      need(Event::ValuWritesSgpr, {isa::Operand::VccLo, 2}, kBeforeDivision);
    if (isa::isVgpr(instruction.results[0])) need(Event::WideStoreReads, resultOf(instruction, 0), 1);
    return most;
  }

  static RegisterRange resultOf(const isa::Instruction& instruction, unsigned index) {
    return {instruction.results[index], uint16_t(isa::resultDwords(instruction, index, kWaveSize))};
  }

  void record(const isa::Instruction& instruction) {
    const isa::Operand result = instruction.results[0];
    if (isa::isVectorAlu(instruction.encoding)) {
      for (unsigned i = 0; i < instruction.results.size(); ++i)
        if (isa::isScalarRegister(instruction.results[i])) state.add({resultOf(instruction, i), Event::ValuWritesSgpr});
      if (usesDpp_ && isa::isVgpr(result)) state.add({resultOf(instruction, 0), Event::ValuWritesVgpr});
      if (usesDpp_ && instruction.opcode == v_swap_b32) state.add({{instruction.sources[0], 1}, Event::ValuWritesVgpr});
      if (hasSlowScalarLoads_ && instruction.encoding == Encoding::Vintrp)
        state.add({{result, 1}, Event::InterpolationWrites});
    } else if (isa::isScalarAlu(instruction.encoding)) {
      if (result == isa::Operand::M0 || (hasSlowScalarLoads_ && result != isa::Operand::None))
        state.add({resultOf(instruction, 0), Event::SaluWrites});
    } else if (isa::isVectorMemory(instruction.encoding) && instruction.sources[3] != isa::Operand::None) {
      const auto dwords = uint16_t(isa::sourceDwords(instruction, 3, kWaveSize));
      if (dwords > 2) state.add({{instruction.sources[3], dwords}, Event::WideStoreReads});
    }
  }

  bool hasSlowScalarLoads_, usesDpp_;
};

}  // namespace

void insertWaitStates(Code& code) {
  if (!code.chip.has(target::Erratum::ManualWaitStates)) return;
  WaitStates pass(code);
  walkToFixedPoint(code, pass);
}

}  // namespace wavecc::backend
