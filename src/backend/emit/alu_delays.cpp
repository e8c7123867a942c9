#include "backend/emit/alu_delays.h"

#include <algorithm>

namespace wavecc::backend {
namespace {

using isa::AluDependency;
using isa::OperandType;

// What a hint can say of each unit. The scalar unit's count cycles, and the others instructions.
struct Reach {
  AluDependency nearest;
  uint32_t farthest;
};
constexpr Reach kReaches[] = {
    {AluDependency::SaluCycle1, 3}, {AluDependency::Valu1, 4}, {AluDependency::Transcendental1, 3}};

}  // namespace

void AluDelays::findNeeds(const isa::Instruction& instruction, Needs& needs) const {
  const auto need = [&](const Write& write) {
    if (write.ready > now_ && write.ready > needs[unsigned(write.unit)].ready) needs[unsigned(write.unit)] = write;
  };
  const isa::OpcodeInfo& facts = isa::info(instruction.opcode);
  if (facts.has(isa::Trait::ReadsScc)) need(writes_[unsigned(isa::Operand::Scc)]);
  for (unsigned i = 0; i < facts.sourceCount; ++i) {
    const auto first = unsigned(instruction.sources[i]);
    if (first >= writes_.size()) continue;
    // A vector instruction's mask reaches the next one at once.
    if (facts.sources[i] == OperandType::Mask && writes_[first].isMask) continue;
    need(writes_[first]);
    if (facts.sources[i] >= OperandType::B64 && isa::dwords(facts.sources[i], waveSize_) > 1) need(writes_[first + 1]);
  }
}

// A scalar instruction waits for the vector unit by itself.
isa::AluDelay AluDelays::hintFor(const Needs& needs, bool isScalar) const {
  isa::AluDelay delay;
  for (unsigned unit = isScalar ? 1 : kUnitCount; unit-- > 0 && delay.second == AluDependency::None;) {
    if (!needs[unit].ready) continue;
    const uint32_t distance =
        Unit(unit) == Unit::Scalar ? needs[unit].ready - now_ : uint16_t(issued_[unit] - needs[unit].ordinal) + 1U;
    if (distance > kReaches[unit].farthest) continue;
    (delay.first == AluDependency::None ? delay.first : delay.second) =
        AluDependency(unsigned(kReaches[unit].nearest) + distance - 1);
  }
  return delay;
}

void AluDelays::noteResults(const isa::Instruction& instruction, Unit unit) {
  const isa::OpcodeInfo& facts = isa::info(instruction.opcode);
  Write write = {now_ + timings_[instruction.opcode].latency, issued_[unsigned(unit)], unit};
  lastReady_ = std::max(lastReady_, write.ready);
  if (facts.has(isa::Trait::WritesScc)) writes_[unsigned(isa::Operand::Scc)] = write;
  for (unsigned i = 0; i < instruction.results.size() && instruction.results[i] != isa::Operand::None; ++i) {
    if (instruction.results[i] == isa::Operand::Null) continue;
    write.isMask = facts.results[i] == OperandType::Mask;
    std::fill_n(&writes_[unsigned(instruction.results[i])], isa::dwords(facts.results[i], waveSize_), write);
  }
}

void AluDelays::wait(isa::DependencyWait wait) {
  if (wait.saluSgprWrites == 0) now_ += timings_[isa::Opcode::s_mov_b32].latency;
  if (wait.valuVgprWrites == 0) now_ = std::max(now_, lastReady_);
}

isa::AluDelay AluDelays::issue(std::span<const isa::Instruction> halves) {
  const isa::Encoding encoding = halves[0].encoding;
  const bool isScalar = isa::isScalarAlu(encoding);
  if (!isScalar && !isa::isVectorAlu(encoding)) {
    // Vector memory instructions and exports wait for the ALU, and a jump takes longer than it does.
    if (encoding > isa::Encoding::Vinterp || halves[0].opcode == isa::Opcode::s_branch)
      now_ = std::max(now_, lastReady_);
    ++now_;
    return {};
  }

  Needs needs{};
  for (const isa::Instruction& half : halves) findNeeds(half, needs);
  isa::AluDelay delay;
  if (const uint32_t ready = std::max({needs[0].ready, needs[1].ready, needs[2].ready})) {
    delay = hintFor(needs, isScalar);
    now_ = ready;
  }

  const bool isTranscendental = isa::info(halves[0].opcode).has(isa::Trait::Transcendental);
  issued_[unsigned(Unit::Vector)] += !isScalar;
  issued_[unsigned(Unit::Transcendental)] += isTranscendental;
  for (const isa::Instruction& half : halves)
    noteResults(half, isScalar ? Unit::Scalar : isTranscendental ? Unit::Transcendental : Unit::Vector);
  now_ += timings_[halves[0].opcode].issue;
  return delay;
}

}  // namespace wavecc::backend
