// The immediates of the instructions that wait: s_waitcnt, s_waitcnt_depctr and s_delay_alu.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "isa/instruction.h"

namespace wavecc::isa {

// The counters of unfinished memory operations. Vs counts stores, with Feature::StoreCounter. The last two need
// Feature::SplitCounters, where Vm is loadcnt, Lgkm is dscnt, Vs is storecnt, and Km counts scalar loads and messages.
enum class Counter : uint8_t { Vm, Exp, Lgkm, Vs, Sample, Km };

constexpr unsigned kCounterCount = 6;

// The largest value of a counter. Waiting for it is not waiting.
unsigned counterMaximum(const target::Chip& chip, Counter counter);

// For each counter, how many operations may stay unfinished.
struct Wait {
  static constexpr uint8_t kNoWait = 0xff;
  std::array<uint8_t, kCounterCount> counts = {kNoWait, kNoWait, kNoWait, kNoWait, kNoWait, kNoWait};

  constexpr uint8_t& operator[](Counter counter) { return counts[unsigned(counter)]; }
  constexpr uint8_t operator[](Counter counter) const { return counts[unsigned(counter)]; }
  constexpr bool operator==(const Wait&) const = default;
};

// The immediate of s_waitcnt, which has room only for the first three. A count at or above the maximum is kNoWait.
uint16_t packWaitcnt(const target::Chip& chip, Wait wait);
Wait unpackWaitcnt(const target::Chip& chip, uint16_t immediate);

// What s_waitcnt, s_waitcnt_vscnt and their kin, or s_wait_idle wait for. Nothing for other instructions.
std::optional<Wait> waitOf(const target::Chip& chip, const Instruction& instruction);

// s_waitcnt_depctr: how many register accesses of each kind may stay unfinished. The defaults wait for nothing.
struct DependencyWait {
  uint8_t valuVgprWrites = 15;  // va_vdst
  uint8_t valuSgprWrites = 7;   // va_sdst
  uint8_t valuSgprReads = 1;    // va_ssrc
  uint8_t hold = 1;             // hold_cnt
  uint8_t memoryVgprReads = 7;  // vm_vsrc
  uint8_t valuVccWrites = 1;    // va_vcc
  uint8_t saluSgprWrites = 1;   // sa_sdst

  constexpr bool operator==(const DependencyWait&) const = default;
};

uint16_t packDependencyWait(DependencyWait wait);
DependencyWait unpackDependencyWait(uint16_t immediate);

// What an instruction after s_delay_alu depends on: Valu2 is the last VALU instruction but one.
enum class AluDependency : uint8_t {
  None,
  Valu1,
  Valu2,
  Valu3,
  Valu4,
  Transcendental1,
  Transcendental2,
  Transcendental3,
  FmaAccumulator,
  SaluCycle1,
  SaluCycle2,
  SaluCycle3,
};

struct AluDelay {
  static constexpr uint8_t kLargestSkip = 5;

  AluDependency first = AluDependency::None;  // Of the next instruction.
  uint8_t skip = 0;                           // From that instruction to the one that `second` is for.
  AluDependency second = AluDependency::None;

  constexpr bool operator==(const AluDelay&) const = default;
};

uint16_t packAluDelay(AluDelay delay);
AluDelay unpackAluDelay(uint16_t immediate);

}  // namespace wavecc::isa
