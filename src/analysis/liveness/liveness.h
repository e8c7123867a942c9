// Which registers of finished code hold a value that is still needed, and which instruction made it.
//
// SGPRs are followed along the wave's paths and VGPRs along a lane's, as a register allocator does. An access through
// M0 counts for the register that it names, and a call for none.
#pragma once

#include <bitset>

#include "analysis/liveness/paths.h"

namespace wavecc::analysis {

// Scalar is without VCC and the other special registers.
enum class Bank : uint8_t { Vector, Scalar };

using RegisterSet = std::bitset<256>;

// A dual-issue pair has all of this at its first half.
struct RegisterUse {
  RegisterSet read;
  RegisterSet written;
  RegisterSet live;  // Before the instruction, or written by it.
};

// One value in one register, over neighbouring instructions.
struct LiveRange {
  static constexpr uint32_t kLaunch = Block::kNone;

  uint32_t number;
  uint32_t first;
  uint32_t end;
  uint32_t writer;  // A copy does not count. Where paths join, it is the last in the code.
};

struct Liveness {
  std::vector<RegisterUse> byInstruction;
  std::vector<LiveRange> ranges;
  uint32_t peak = 0;
  uint32_t peakInstruction = 0;  // The first with that many live.
};

// `paths` are the lanes' for Bank::Vector, and the wave's for Bank::Scalar. The launch fills at most the first
// `launched` registers. The others hold nothing until they are written, even if some path reads them before that.
// Throws an Error if the budget runs out.
Liveness livenessOf(const Program& program, Bank bank, std::span<const Stretch> paths, uint32_t launched = UINT32_MAX,
                    Budget budget = Budget(1 << 27));

}  // namespace wavecc::analysis
