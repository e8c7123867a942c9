#include "isa/waitcnt.h"

#include <algorithm>

#include "support/bits.h"

namespace wavecc::isa {
namespace {

// A count's low bits, and the high bits that a later generation added elsewhere.
struct CounterField {
  BitField low;
  BitField high{0, 0};

  constexpr uint32_t largest() const { return uint32_t(lowBits(low.width + high.width)); }
};

constexpr Counter kPackedCounters[] = {Counter::Vm, Counter::Exp, Counter::Lgkm};
constexpr CounterField kCounterFields[kFamilyCount][kCounterCount] = {
    {{{0, 4}}, {{4, 3}}, {{8, 4}}},
    {{{0, 4}}, {{4, 3}}, {{8, 4}}},
    {{{0, 4}, {14, 2}}, {{4, 3}}, {{8, 4}}},
    {{{0, 4}, {14, 2}}, {{4, 3}}, {{8, 6}}, {{0, 6}}},
    {{{10, 6}}, {{0, 3}}, {{4, 6}}, {{0, 6}}},
    {{{10, 6}}, {{0, 3}}, {{4, 6}}, {{0, 6}}, {{0, 6}}, {{0, 5}}},
};

constexpr struct {
  uint8_t DependencyWait::* count;
  BitField bits;
} kDependencyFields[] = {
    {&DependencyWait::valuVgprWrites, {12, 4}}, {&DependencyWait::valuSgprWrites, {9, 3}},
    {&DependencyWait::valuSgprReads, {8, 1}},   {&DependencyWait::hold, {7, 1}},
    {&DependencyWait::memoryVgprReads, {2, 3}}, {&DependencyWait::valuVccWrites, {1, 1}},
    {&DependencyWait::saluSgprWrites, {0, 1}},
};

constexpr BitField kDelayFirst{0, 4};
constexpr BitField kDelaySkip{4, 3};
constexpr BitField kDelaySecond{7, 4};

const CounterField& fieldOf(const target::Chip& chip, Counter counter) {
  return kCounterFields[unsigned(familyOf(chip))][unsigned(counter)];
}

Wait waitForOne(const target::Chip& chip, Counter counter, const Instruction& instruction) {
  Wait wait;
  // With a register, the count is known only when the program runs.
  const auto count = uint16_t(instruction.modifiers.immediate);
  const bool isKnown = instruction.sources[0] == Operand::Null || instruction.sources[0] == Operand::None;
  if (isKnown && count < counterMaximum(chip, counter)) wait[counter] = count;
  return wait;
}

// The low byte is for LDS.
Wait waitForTwo(const target::Chip& chip, Counter other, const Instruction& instruction) {
  Wait wait;
  for (const auto& [counter, shift] : {std::pair(Counter::Lgkm, 0), std::pair(other, 8)})
    if (const unsigned most = counterMaximum(chip, counter), count = instruction.modifiers.immediate >> shift & most;
        count < most)
      wait[counter] = count;
  return wait;
}

}  // namespace

unsigned counterMaximum(const target::Chip& chip, Counter counter) { return fieldOf(chip, counter).largest(); }

uint16_t packWaitcnt(const target::Chip& chip, Wait wait) {
  uint32_t immediate = 0;
  for (const Counter counter : kPackedCounters) {
    const CounterField& field = fieldOf(chip, counter);
    const uint32_t count = std::min<uint32_t>(wait[counter], field.largest());
    immediate |= field.low.put(count) | field.high.put(count >> field.low.width);
  }
  return immediate;
}

Wait unpackWaitcnt(const target::Chip& chip, uint16_t immediate) {
  Wait wait;
  for (const Counter counter : kPackedCounters) {
    const CounterField& field = fieldOf(chip, counter);
    const uint32_t count = field.low.get(immediate) | field.high.get(immediate) << field.low.width;
    if (count < field.largest()) wait[counter] = count;
  }
  return wait;
}

std::optional<Wait> waitOf(const target::Chip& chip, const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::s_waitcnt: return unpackWaitcnt(chip, instruction.modifiers.immediate);
    case Opcode::s_waitcnt_vmcnt:
    case Opcode::s_wait_loadcnt: return waitForOne(chip, Counter::Vm, instruction);
    case Opcode::s_waitcnt_expcnt:
    case Opcode::s_wait_expcnt: return waitForOne(chip, Counter::Exp, instruction);
    case Opcode::s_waitcnt_lgkmcnt:
    case Opcode::s_wait_dscnt: return waitForOne(chip, Counter::Lgkm, instruction);
    case Opcode::s_waitcnt_vscnt:
    case Opcode::s_wait_storecnt: return waitForOne(chip, Counter::Vs, instruction);
    case Opcode::s_wait_samplecnt: return waitForOne(chip, Counter::Sample, instruction);
    case Opcode::s_wait_kmcnt: return waitForOne(chip, Counter::Km, instruction);
    case Opcode::s_wait_loadcnt_dscnt: return waitForTwo(chip, Counter::Vm, instruction);
    case Opcode::s_wait_storecnt_dscnt: return waitForTwo(chip, Counter::Vs, instruction);
    case Opcode::s_wait_idle: return Wait{{0, 0, 0, 0, 0, 0}};
    default: return std::nullopt;
  }
}

uint16_t packDependencyWait(DependencyWait wait) {
  uint32_t immediate = 0;
  for (const auto& [count, bits] : kDependencyFields)
    immediate |= bits.put(std::min<uint32_t>(wait.*count, bits.largest()));
  return immediate;
}

DependencyWait unpackDependencyWait(uint16_t immediate) {
  DependencyWait wait;
  for (const auto& [count, bits] : kDependencyFields) wait.*count = bits.get(immediate);
  return wait;
}

uint16_t packAluDelay(AluDelay delay) {
  return kDelayFirst.put(uint32_t(delay.first)) | kDelaySkip.put(delay.skip) | kDelaySecond.put(uint32_t(delay.second));
}

AluDelay unpackAluDelay(uint16_t immediate) {
  return {AluDependency(kDelayFirst.get(immediate)), uint8_t(kDelaySkip.get(immediate)),
          AluDependency(kDelaySecond.get(immediate))};
}

}  // namespace wavecc::isa
