// The scheduler overlaps latencies, and changes no result.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "analysis/program.h"
#include "isa/accesses.h"
#include "lane_program.h"

namespace wavecc::backend {
namespace {

constexpr unsigned kSteps = 10;

// Each step needs the one before.
std::string chain(char start) {
  std::string text = fmt::format("%{0}0 = Xor %{0}, %u\n", start);
  for (unsigned i = 0; i < kSteps; ++i)
    text += fmt::format("%{0}r{1} = BitReverse %{0}{1}\n%{0}{2} = Sub %w, %{0}r{1}\n", start, i, i + 1);
  return text;
}

uint32_t endOfChain(uint32_t value, const LaneInputs& in) {
  value ^= in.u;
  for (unsigned i = 0; i < kSteps; ++i) {
    uint32_t reversed = 0;
    for (unsigned bit = 0; bit < 32; ++bit) reversed |= (value >> bit & 1) << (31 - bit);
    value = in.w - reversed;
  }
  return value;
}

unsigned countBackToBackUses(const harness::Mode& mode, const runner::Executable& executable) {
  const analysis::Program program(*target::findChip(mode.chip), mode.waveSize,
                                  std::span(executable.code).first(executable.executableBytes / 4));
  unsigned count = 0;
  const isa::Instruction* last = nullptr;
  for (const isa::Instruction& instruction : program.instructions()) {
    if (!isa::isVectorAlu(instruction.encoding)) continue;
    count += last && isa::registersRead(instruction, mode.waveSize).overlaps({last->results[0], 1});
    last = &instruction;
  }
  return count;
}

TEST(Schedule, IndependentChainsTakeTurns) {
  const std::string body = chain('a') + chain('b') + chain('c') + "%low = UMin %a10, %b10\n%result = Xor %low, %c10";
  for (const harness::Mode& mode : harness::modes()) {
    const runner::Executable executable = expectLikeHost(mode, body, [](const LaneInputs& in) {
      return std::min(endOfChain(in.a, in), endOfChain(in.b, in)) ^ endOfChain(in.c, in);
    });
    // As written, every step but the first of a chain is one. GCN loses nothing by them.
    if (target::findChip(mode.chip)->has(target::Feature::Wave32)) {
      EXPECT_LT(countBackToBackUses(mode, executable), kSteps) << executable.disassembly;
    }
  }
}

TEST(Schedule, AccessesThatMayAliasKeepTheirOrder) {
  // The compiler cannot tell that %same is %at. Each access that is slow to get ready is followed by a quick one.
  const std::string body = chain('a') + R"(
    %none = ULt %id, %u
    %same = Select %none, %at, 768
    Store Buffer %buffer[%at + 256], %a10
    %first:b32 = Load Buffer %buffer[%same + 256]
    %late = Xor %first, %a10
    %again = Add %same, %late
    %second:b32 = Load Buffer %buffer[%again + 512]
    Store Buffer %buffer[%at + 512], %w
    %result = Sub %first, %second)";
  for (const harness::Mode& mode : harness::modes())
    expectLikeHost(mode, body, [](const LaneInputs& in) { return endOfChain(in.a, in) - in.c; });
}

TEST(Schedule, OneWaitServesForNeighbouringLdsReads) {
  const std::string body = R"(
    Store Shared[%at], %a
    %p = Xor %at, 4
    %q = Xor %at, 8
    %r = Xor %at, 12
    %x:b32 = Load Shared[%p]
    %y:b32 = Load Shared[%q]
    %z:b32 = Load Shared[%r]
    %first = Sub %x, %b
    %second = Sub %y, %first
    %result = Sub %z, %second)";
  const runner::Executable executable = expectLikeHost({"gfx900", 64}, body, [](const LaneInputs& in) {
    return in.wave[in.lane ^ 3] - (in.wave[in.lane ^ 2] - (in.wave[in.lane ^ 1] - in.b));
  });
  const std::string reads = executable.disassembly.substr(executable.disassembly.find("ds_read"));
  EXPECT_EQ(reads.find("lgkmcnt"), reads.rfind("lgkmcnt")) << reads;
}

TEST(Schedule, ARunOfLdsStoresLongerThanAnyCounterNeedsNoWait) {
  std::string body = "%v0 = Xor %a, %u\n";
  for (unsigned i = 0; i < 300; ++i)
    body +=
        fmt::format("%r{0} = BitReverse %v{0}\n%v{1} = Add %r{0}, {1}\nStore Shared[%at], %v{1} Volatile\n", i, i + 1);
  const runner::Executable executable =
      expectLikeHost({"gfx1201", 64}, body + "%result = Not %b", [](const LaneInputs& in) { return ~in.b; });
  EXPECT_FALSE(contains(executable, "dscnt")) << executable.disassembly;
}

}  // namespace
}  // namespace wavecc::backend
