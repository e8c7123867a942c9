// What only some chips can encode is used where it exists, and gives the same results everywhere.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "analysis/program.h"
#include "isa/accesses.h"
#include "isa/waitcnt.h"
#include "lane_program.h"

namespace wavecc::backend {
namespace {

using target::Feature;

struct Case {
  Feature needs;
  const char* present;
  const char* body;
  uint32_t (*host)(const LaneInputs&);
};

uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }
uint32_t half(uint32_t whole) { return whole ? (bits(float(whole)) >> 13) - (112 << 10) : 0; }  // Up to 2048.

#define HOST(expression) [](const LaneInputs& in) -> uint32_t { return expression; }
// Two small uniform floats, %x and %y, whose arithmetic is exact.
#define FLOATS "%i = And %u, 255\n%j = And %w, 15\n%x:b32 = UToF %i\n%y:b32 = UToF %j\n"
float x(const LaneInputs& in) { return float(in.u & 255); }
float y(const LaneInputs& in) { return float(in.w & 15); }

constexpr Case kFields[] = {
    {Feature::Sdwa, "src0_sel:BYTE_1 src1_sel:WORD_1",
     "%p = UBitField %a, 8, 8\n%q = UShr %b, 16\n%result = Xor %p, %q", HOST((in.a >> 8 & 255) ^ in.b >> 16)},
    {Feature::Sdwa, "sext(", "%p = SBitField %a, 16, 8\n%result:b32 = SToF %p", HOST(bits(int8_t(in.a >> 16)))},
    {Feature::Sdwa, "sext(", "%p = SShr %a, 24\n%q = And %b, 65535\n%result = SMax %p, %q",
     HOST(std::max<int>(int8_t(in.a >> 24), uint16_t(in.b)))},
    {Feature::ScalarSdwa, "BYTE_3", "%p = UShr %a, 24\n%result = Sub %u, %p", HOST(in.u - (in.a >> 24))},
    {Feature::ScalarSdwa, "v_cmp_lt_u32_sdwa",
     "%p = And %a, 255\n%q = UShr %b, 24\n%t = ULt %p, %q\n%result = Select %t, %c, %a",
     HOST((in.a & 255) < in.b >> 24 ? in.c : in.a)},
    {Feature::Sdwa, "dst_sel:BYTE_3 dst_unused:UNUSED_PAD", "%p = UMin %a, %b\n%result = Shl %p, 24",
     HOST(std::min(in.a, in.b) << 24)},
    {Feature::Sdwa, "dst_sel:WORD_0 dst_unused:UNUSED_SEXT", "%p = UMin %a, %b\n%result = SBitField %p, 0, 16",
     HOST(int16_t(std::min(in.a, in.b)))},
    {Feature::Sdwa, "dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE",
     "%p = And %a, 1023\n%q = And %b, 511\n%f:b32 = UToF %p\n%g:b32 = UToF %q\n%h:b16 = FConvert %f\n"
     "%k:b16 = FConvert %g\n%result:b32 = Collect %h, %k",
     HOST(half(in.a & 1023) | half(in.b & 511) << 16)},
    // One user has no such form, so the other leaves the field alone too.
    {Feature::Sdwa, "v_bfe_u32", "%p = UBitField %a, 8, 8\n%q = Mul %p, %b\n%result = UMin %p, %q",
     HOST(std::min(in.a >> 8 & 255, (in.a >> 8 & 255) * in.b))},
};

constexpr Case kScalars[] = {
    {Feature::ScalarFloats, "s_mul_f32", FLOATS "%result = FMul %x, %y", HOST(bits(x(in) * y(in)))},
    {Feature::ScalarFloats, "s_sub_f32", FLOATS "%n = FNeg %y\n%result = FAdd %n, %x", HOST(bits(x(in) - y(in)))},
    {Feature::ScalarFloats, "s_fmac_f32", FLOATS "%p = FMul %x, 3.0\n%s = FAdd %p, %y\n%result = FMax %s, %y",
     HOST(bits(x(in) * 3 + y(in)))},
    {Feature::ScalarFloats, "s_floor_f32", FLOATS "%p = FMul %x, 0.25\n%f = FFloor %p\n%result:b32 = FToS %f",
     HOST((in.u & 255) / 4)},
    {Feature::ScalarFloats, "s_cmp_lt_f32", FLOATS "%t = FLt %y, %x\n%result = Select %t, %u, %w",
     HOST(y(in) < x(in) ? in.u : in.w)},
    {Feature::ScalarFloats, "s_add_f16",
     FLOATS "%h:b16 = FConvert %x\n%k:b16 = FConvert %y\n%s = FAdd %h, %k\n%result:b32 = FConvert %s",
     HOST(bits(x(in) + y(in)))},
    {Feature::ScalarFloats, "s_cvt_hi_f32_f16",
     "%m = And %u, 0x38000000\n%p = Or %m, 0x4000000\n%h:b16 = Extract %p at 2\n%result:b32 = FConvert %h",
     HOST(((in.u & 0x38000000) >> 3) + (113 << 23))},
    {Feature::SplitCounters, "v_s_exp_f32", FLOATS "%result = FExp2 %y", HOST(bits(std::exp2(y(in))))},
    {Feature::SplitCounters, "s_add_nc_u64",
     "%p:b64 = Collect %u, %w\n%q = Shl %p, 7\n%s = Add %p, %q\n%result:b32 = Extract %s at 4",
     HOST((uint64_t{in.w} << 32 | in.u) * 129 >> 32)},
};
#undef FLOATS
#undef HOST

void expectUsed(std::span<const Case> cases) {
  for (const harness::Mode& mode : harness::modes()) {
    for (const Case& each : cases) {
      const runner::Executable executable = expectLikeHost(mode, each.body, each.host);
      if (!target::findChip(mode.chip)->has(each.needs)) continue;
      EXPECT_TRUE(contains(executable, each.present))
          << mode.chip << " lacks " << each.present << executable.disassembly;
    }
  }
}

TEST(Encodings, BytesAndHalvesJoinTheirUsersAndProducers) { expectUsed(kFields); }
TEST(Encodings, UniformFloatsAndWideSumsAreScalar) { expectUsed(kScalars); }

// Four chains of exact arithmetic that trade values, with a transcendental and some scalar work among them.
runner::Executable expectChains(const harness::Mode& mode) {
  constexpr unsigned kSteps = 6;
  std::string body =
      "%p0 = UShr %a, 28\n%q0 = UShr %b, 28\n%x0:b32 = UToF %p0\n%y0:b32 = UToF %q0\n%n0 = Not %c\n%k0 = Not %b\n";
  for (unsigned i = 1; i <= kSteps; ++i) {
    for (const char c : std::string_view("%x# = FAdd %x@, %y@\n%y# = FMul %y@, 3.0 Exact\n%m# = Shl %n@, 1\n%n# = Xor "
                                         "%m#, %k@\n%k# = Add %k@, %m#\n"))
      body += c == '#' ? char('0' + i) : c == '@' ? char('0' + i - 1) : c;
  }
  body += "%e = FExp2 %y0\n%f = FMax %e, %x6\n%g = Xor %f, %y6\n%s = Mul %u, %w\n%t = Not %s\n%h = Sub %t, %g\n";
  return expectLikeHost(mode, body + "%result = UMin %h, %n6", [](const LaneInputs& in) {
    const auto start = float(in.b >> 28);
    auto sum = float(in.a >> 28);
    float term = start;
    uint32_t mixed = ~in.c;
    uint32_t key = ~in.b;
    for (unsigned i = 0; i < kSteps; ++i) {
      sum += term;
      term *= 3;
      const uint32_t shifted = mixed << 1;
      mixed = shifted ^ key;
      key += shifted;
    }
    return std::min(~(in.u * in.w) - (bits(std::max(std::exp2(start), sum)) ^ bits(term)), mixed);
  });
}

TEST(Encodings, IndependentNeighboursIssueTogether) {
  for (const harness::Mode& mode : harness::modes()) {
    const runner::Executable executable = expectChains(mode);
    EXPECT_EQ(contains(executable, " :: v_dual_"),
              target::findChip(mode.chip)->has(Feature::DualIssue) && mode.waveSize == 32)
        << mode.chip << executable.disassembly;
  }
}

// One instruction, or a pair.
using Issue = std::span<const isa::Instruction>;

// Whether the instruction that a hint counts back to writes something that the last of `issues` reads.
bool namesProducer(std::span<const Issue> issues, isa::AluDependency hint, unsigned waveSize) {
  using enum isa::AluDependency;
  const auto feedsLast = [&](Issue issue) {
    for (const isa::Instruction& writer : issue)
      for (const isa::Instruction& reader : issues.back())
        for (const isa::RegisterRange range : isa::registersWritten(writer, waveSize))
          if (isa::registersRead(reader, waveSize).overlaps(range)) return true;
    return false;
  };
  int distance = hint >= SaluCycle1 ? 0 : int(hint) - int(hint >= Transcendental1 ? Transcendental1 : Valu1);
  for (size_t i = issues.size() - 1; i-- > 0;) {
    const isa::OpcodeInfo& facts = isa::info(issues[i][0].opcode);
    const bool counts = hint >= SaluCycle1        ? isa::isScalarAlu(facts.encoding)
                        : hint >= Transcendental1 ? facts.has(isa::Trait::Transcendental)
                                                  : isa::isVectorAlu(facts.encoding);
    if (counts && distance-- == 0) return feedsLast(issues[i]);
  }
  return false;
}

TEST(Encodings, DelayHintsNameTheProducers) {
  for (const harness::Mode& mode : harness::modes()) {
    const target::Chip& chip = *target::findChip(mode.chip);
    const runner::Executable executable = expectChains(mode);
    const analysis::Program program(chip, mode.waveSize,
                                    std::span(executable.code).first(executable.executableBytes / 4));
    std::vector<Issue> issues;
    for (const isa::Instruction& instruction : program.instructions())
      if (instruction.dual != isa::DualSlot::Y)
        issues.emplace_back(&instruction, 1 + (instruction.dual == isa::DualSlot::X));

    bool hasSkipped = false;
    for (size_t i = 0; i < issues.size(); ++i) {
      if (issues[i][0].opcode != isa::Opcode::s_delay_alu) continue;
      const isa::AluDelay delay = isa::unpackAluDelay(uint16_t(issues[i][0].modifiers.immediate));
      EXPECT_TRUE(namesProducer(std::span(issues).first(i + 2), delay.first, mode.waveSize))
          << i << executable.disassembly;
      if (delay.second == isa::AluDependency::None) continue;
      EXPECT_TRUE(namesProducer(std::span(issues).first(i + 2 + delay.skip), delay.second, mode.waveSize))
          << i << executable.disassembly;
      hasSkipped |= delay.skip != 0;
    }
    const bool hasHints = chip.has(Feature::AluDelayHints);
    EXPECT_EQ(hasSkipped, hasHints) << mode.chip << executable.disassembly;
    EXPECT_EQ(contains(executable, "SALU_CYCLE_1"), hasHints) << mode.chip << executable.disassembly;
    // The erratum's cure is a wait, which leaves nothing to hint at.
    const runner::Executable power =
        expectLikeHost(mode, "%p = UShr %a, 28\n%x:b32 = UToF %p\n%e = FExp2 %x\n%result = Not %e",
                       [](const LaneInputs& in) { return ~bits(float(1 << (in.a >> 28))); });
    EXPECT_EQ(contains(power, "TRANS32_DEP_1"), hasHints && !chip.has(target::Erratum::ValuTransUse)) << mode.chip;
  }
}

}  // namespace
}  // namespace wavecc::backend
