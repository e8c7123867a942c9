// Finds the hints for s_delay_alu.
//
// From gfx11, an instruction that needs an unfinished result stalls its whole SIMD, unless a hint has told the
// sequencer to run another wave first. A wrong or missing hint costs only time, so this follows the code as it is laid
// out, and ignores branches into it.
#pragma once

#include <array>
#include <span>

#include "backend/timings.h"
#include "isa/waitcnt.h"

namespace wavecc::backend {

class AluDelays {
 public:
  AluDelays(Arena& arena, const target::Chip& chip, unsigned waveSize)
      : waveSize_(waveSize), timings_(arena, chip, waveSize) {}

  // Takes each instruction, or both halves of a pair, in order. Gives what it should wait for, with no skip.
  isa::AluDelay issue(std::span<const isa::Instruction> halves);

  // Takes each s_waitcnt_depctr.
  void wait(isa::DependencyWait wait);

 private:
  enum class Unit : uint8_t { Scalar, Vector, Transcendental };
  static constexpr unsigned kUnitCount = 3;

  struct Write {
    uint32_t ready = 0;    // The cycle.
    uint16_t ordinal = 0;  // Among the instructions that its unit counts. It may wrap.
    Unit unit = Unit::Scalar;
    bool isMask = false;
  };

  // For each unit, the write that an instruction would wait longest for.
  using Needs = std::array<Write, kUnitCount>;

  void findNeeds(const isa::Instruction& instruction, Needs& needs) const;
  isa::AluDelay hintFor(const Needs& needs, bool isScalar) const;
  void noteResults(const isa::Instruction& instruction, Unit unit);

  unsigned waveSize_;
  Timings timings_;
  uint32_t now_ = 0;
  uint32_t lastReady_ = 0;
  std::array<uint16_t, kUnitCount> issued_{};
  std::array<Write, 512> writes_{};  // By isa::Operand.
};

}  // namespace wavecc::backend
