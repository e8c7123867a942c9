// What one instruction costs: the unit that it keeps busy, for how long, and when its result is ready.
//
// The rates are those of AMD's manuals for consumer chips. A memory latency is one typical figure, since the true one
// depends on caches and on other waves.
#pragma once

#include "isa/instruction.h"

namespace wavecc::analysis {

enum class Unit : uint8_t { Vector, Transcendental, Scalar, Branch, Lds, Memory, Export };

constexpr unsigned kUnitCount = 7;

// A few words, such as "vector ALU".
const char* nameOf(Unit unit);

// In cycles, for the whole wave.
struct Cost {
  Unit unit;
  uint32_t issue;    // Until the wave can start its next instruction.
  uint32_t busy;     // Of the unit.
  uint32_t latency;  // From when the unit starts on it.
};

// Of a dual-issue pair, the first half pays for the issue and the unit.
Cost costOf(const target::Chip& chip, unsigned waveSize, const isa::Instruction& instruction);

}  // namespace wavecc::analysis
