// A few lines of assembly, with memory and launch registers that a test may change before it runs them.
//
// The program starts with s[0:1] at the scratch, s[2:3] at `data`, s[4:7] describing the first kBufferBytes of that as
// a buffer, s[8:9] at the output, and the lane's id in v0. Byte i of `data` is i. There are 16 VGPRs, 512 bytes of
// LDS, and on GCN 64 SGPRs.
#pragma once

#include <string_view>

#include "configurations.h"
#include "emulator/dispatch.h"

namespace wavecc::emulator {

class TestProgram {
 public:
  static constexpr uint32_t kDataBytes = 256, kBufferBytes = 24, kScratchBytesPerLane = 32, kUserSgprs = 10;

  TestProgram(const Configuration& configuration, std::string_view assembly);

  Result run();
  uint32_t output(uint32_t index) const;

  Memory memory;
  Dispatch dispatch;
  Settings settings = {.instructionBudget = 100'000, .threads = 1};

 private:
  uint64_t output_;
};

// Makes s[28:31] describe the output as a buffer.
constexpr const char* kDescribeOutput =
    "s_mov_b32 s28, s8\n s_and_b32 s29, s9, 0xffff\n s_mov_b32 s30, 0x10000\n s_mov_b32 s31, s7\n";

// On gfx9 and gfx10, points FLAT_SCRATCH at the wave's scratch.
std::string scratchPrologue(const Configuration& configuration);

}  // namespace wavecc::emulator
