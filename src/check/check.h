// Finds what would go wrong on the hardware in finished code, whoever made it. docs/hardware.md gives the rules.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "target/chip.h"

namespace wavecc::check {

struct Finding {
  enum class Kind : uint8_t { MissingWait, Hazard, IllegalInstruction, ControlFlow };

  Kind kind;
  uint32_t byteOffset;
  std::string instruction;
  std::string reason;
};

struct Options {
  // The byte offsets at which waves start. With none, they start at the first word.
  std::span<const uint32_t> entries;
  // Adds the rules on which ACO and LLVM differ. Some of the code of each fails them.
  bool strict = false;
  // The work after which a check gives up, with a finding that says so. A step is one instruction on one path.
  int64_t mostSteps = 1 << 28;
};

// In address order. Only code that a wave can reach is judged, so padding and constant data may follow it.
std::vector<Finding> checkCode(const target::Chip& chip, unsigned waveSize, std::span<const uint32_t> words,
                               const Options& options = {});

// One line, such as "0x1c: v_mov_b32_e32 v1, v0: reads v0 while ...".
std::string toString(const Finding& finding);

}  // namespace wavecc::check
