// Constants, wait immediates, register accesses and refusals. Each instruction starts as text for llvm-mc.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <bit>

#include "harness/assembler.h"
#include "isa/accesses.h"
#include "isa/constants.h"
#include "isa/encoding/decode.h"
#include "isa/encoding/encode.h"
#include "isa/text/disassemble.h"
#include "isa/text/print.h"
#include "isa/waitcnt.h"
#include "support/diagnostic.h"

namespace wavecc::isa {
namespace {

const target::Chip& rdna2() { return *target::findChip("gfx1030"); }
const target::Chip& rdna3() { return *target::findChip("gfx1100"); }

std::vector<Instruction> parse(const target::Chip& chip, std::string_view text, unsigned waveSize = 64) {
  const std::vector<uint32_t> words = harness::assemble(chip, waveSize, text);
  std::vector<Instruction> instructions;
  for (size_t position = 0; position < words.size();) {
    const Decoded decoded = decode(chip, std::span(words).subspan(position)).value();
    instructions.insert(instructions.end(), decoded.instructions().begin(), decoded.instructions().end());
    position += decoded.words;
  }
  return instructions;
}

TEST(Constants, AreInlineExactlyWhereTheAssemblerMakesThemSo) {
  const struct {
    const char* format;
    OperandType type;
    std::vector<uint64_t> values;
  } rows[] = {
      {"v_mov_b32 v0, {:#x}\n", OperandType::B32, {0, 64, 65, 0xfffffff0, 0xffffffef, 0x3f800000, 0x3e22f983, 0x3c00}},
      {"v_sqrt_f32 v0, {:#x}\n", OperandType::F32, {0x80000000, 0xc0800000, 0x3f000000, 0x3f800001, 7}},
      {"v_sqrt_f16 v0, {:#x}\n", OperandType::F16, {0x3c00, 0xb800, 0x3118, 0xffff, 0xfff0, 0xffef, 0x8000}},
      {"v_add_nc_u16 v0, {:#x}, v0\n", OperandType::B16, {0x3c00, 64, 0x4000}},
      {"v_pk_add_f16 v0, {:#x}, v0\n", OperandType::PackedF16, {0x3c00, 0x3c003c00, 0xffffffff, 0xffff, 0x3f800000}},
      {"v_pk_add_u16 v0, {:#x}, v0\n", OperandType::PackedB16, {0x3c00, 0x10001, 0xfffffffe, 0x3f800000}},
      {"s_mov_b64 s[0:1], {:#x}\n", OperandType::B64, {~0ULL, 0xffffffff, 0x3ff0000000000000, 0x3f800000, 64}},
      {"v_sqrt_f64 v[0:1], {:#x}\n", OperandType::F64, {0x3fc45f306dc9c882, 0xc010000000000000, ~15ULL}},
  };
  for (const auto& row : rows) {
    std::string text;
    for (const uint64_t value : row.values) text += fmt::format(fmt::runtime(row.format), value);
    const std::vector<Instruction> instructions = parse(rdna2(), text);
    for (size_t i = 0; i < row.values.size(); ++i) {
      const Operand expected = instructions[i].sources[0];
      SCOPED_TRACE(toString(rdna2(), 64, instructions[i]));
      EXPECT_EQ(inlineConstant(row.values[i], row.type).value_or(Operand::Literal), expected);
      EXPECT_EQ(expected == Operand::Literal ? literalValue(instructions[i].literal, row.type)
                                             : inlineConstantValue(expected, row.type),
                row.values[i]);
    }
  }
}

TEST(Constants, OnlySome64BitValuesHaveALiteral) {
  const uint32_t tenAsDouble = parse(rdna2(), "v_sqrt_f64 v[0:1], 10.0")[0].literal;
  EXPECT_EQ(literalFor(std::bit_cast<uint64_t>(10.0), OperandType::F64), tenAsDouble);
  EXPECT_EQ(literalFor(std::bit_cast<uint64_t>(0.1), OperandType::F64), std::nullopt);
  EXPECT_EQ(literalFor(uint64_t(-100), OperandType::I64), uint32_t(-100));
  EXPECT_EQ(literalFor(uint64_t(-100), OperandType::B64), std::nullopt);
  EXPECT_EQ(literalFor(0x80000000, OperandType::I64), std::nullopt);
}

TEST(Waits, PackAsTheAssemblerDoes) {
  constexpr uint8_t kNo = Wait::kNoWait;
  for (const target::Chip* chip : {&rdna2(), &rdna3()}) {
    const std::vector<Instruction> waits = parse(*chip, R"(
        s_waitcnt vmcnt(37) lgkmcnt(21)
        s_waitcnt expcnt(3)
        s_waitcnt_vscnt null, 62
        s_waitcnt_depctr depctr_va_vdst(5) depctr_sa_sdst(0) depctr_vm_vsrc(2))");
    const Wait expected[] = {
        {{37, kNo, 21, kNo, kNo, kNo}}, {{kNo, 3, kNo, kNo, kNo, kNo}}, {{kNo, kNo, kNo, 62, kNo, kNo}}};
    for (size_t i = 0; i < std::size(expected); ++i) EXPECT_EQ(waitOf(*chip, waits[i]), expected[i]);
    for (size_t i = 0; i < 2; ++i) EXPECT_EQ(packWaitcnt(*chip, expected[i]), waits[i].modifiers.immediate);
    EXPECT_EQ(packDependencyWait({.valuVgprWrites = 5, .memoryVgprReads = 2, .saluSgprWrites = 0}),
              waits[3].modifiers.immediate);
  }
  EXPECT_EQ(packAluDelay({AluDependency::Transcendental2, 3, AluDependency::SaluCycle1}),
            parse(rdna3(), "s_delay_alu instid0(TRANS32_DEP_2) | instskip(SKIP_2) | instid1(SALU_CYCLE_1)")[0]
                .modifiers.immediate);
}

TEST(Accesses, IncludeTheRegistersThatNoOperandNames) {
  const std::pair<std::string, const char*> rows[] = {
      {"s_and_saveexec_b64 s[2:3], vcc", "vcc exec -> s[2:3] exec src_scc"},
      {"s_cselect_b32 s0, 1, s5", "s5 src_scc -> s0"},
      {"s_addk_i32 s4, 9", "s4 -> s4 src_scc"},
      {"s_cbranch_vccz 0", "vcc ->"},
      {"v_add_co_ci_u32 v0, vcc, s1, v2, vcc", "s1 v2 vcc exec -> v0 vcc"},
      {"v_cmpx_lt_f64 v[2:3], v[4:5]", "v[2:3] v[4:5] exec -> exec"},
      {"v_div_fmas_f32 v0, v1, v2, v3", "v1 v2 v3 exec vcc -> v0"},
      {"v_fmac_f32 v7, 0x1234, v2", "v2 v7 exec -> v7"},
      {"v_mad_u64_u32 v[0:1], null, v2, 3, v[4:5]", "v2 v[4:5] exec -> v[0:1]"},
      {"v_writelane_b32 v1, s2, m0", "s2 m0 v1 -> v1"},
      {"v_swap_b32 v1, v2", "v2 v1 exec -> v1 v2"},
      {"v_mov_b32 v1, v2 row_shr:1", "v2 v1 exec -> v1"},
      {"global_load_b96 v[4:6], v1, s[2:3]", "s[2:3] v1 exec -> v[4:6]"},
      {"global_atomic_add_u32 v[0:1], v2, off", "v[0:1] v2 exec ->"},
      {"buffer_load_d16_hi_b16 v3, v[0:1], s[4:7], 0 idxen offen", "s[4:7] v[0:1] v3 exec -> v3"},
      {"buffer_atomic_cmpswap_b32 v[2:3], off, s[4:7], s8 glc", "s[4:7] s8 v[2:3] exec -> v2"},
  };
  std::string text;
  for (const auto& [line, expected] : rows) text += line + "\n";
  const std::vector<Instruction> instructions = parse(rdna3(), text);
  for (size_t i = 0; i < std::size(rows); ++i) {
    std::string found;
    for (const RegisterRange range : registersRead(instructions[i], 64))
      found += registerName(range.first, range.count) + " ";
    found += "->";
    for (const RegisterRange range : registersWritten(instructions[i], 64))
      found += " " + registerName(range.first, range.count);
    EXPECT_EQ(found, rows[i].second) << rows[i].first;
  }
}

TEST(Encode, RefusesWhatWouldNotFit) {
  const struct {
    const char* text;
    void (*spoil)(Instruction&);
    const char* reason;
  } rows[] = {
      {"buffer_load_b32 v0, off, s[0:3], 0", [](auto& i) { i.modifiers.immediate = 4096; }, "offset"},
      {"global_load_b32 v0, v[0:1], off", [](auto& i) { i.modifiers.immediate = -4097; }, "offset"},
      {"s_buffer_load_b32 s0, s[0:3], 0", [](auto& i) { i.modifiers.immediate = -4; }, "offset"},
      {"s_branch 0", [](auto& i) { i.modifiers.immediate = 40000; }, "out of range"},
      {"s_movk_i32 s0, 0", [](auto& i) { i.modifiers.immediate = 70000; }, "out of range"},
      {"v_add_f32 v0, v1, v2", [](auto& i) { i.sources[1] = sgpr(2); }, "must be a VGPR"},
      {"v_add_f32 v0, v1, v2", [](auto& i) { i.modifiers.negate = 1; }, "longer encoding"},
      {"v_add_f16 v0.l, v1.l, v2.l", [](auto& i) { i.results[0] = vgpr(128); }, "below v128"},
      {"v_cmp_lt_f32 vcc, v1, v2", [](auto& i) { i.results[0] = sgpr(4); }, "must be VCC"},
      {"s_load_b128 s[4:7], s[0:1], 0", [](auto& i) { i.results[0] = sgpr(6); }, "aligned"},
      {"s_mov_b64 s[0:1], s[2:3]", [](auto& i) { i.sources[0] = sgpr(3); }, "aligned"},
      {"v_fma_f32 v0, s0, s1, v2", [](auto& i) { i.sources[2] = Operand::Literal; }, "too many"},
      {"v_lshlrev_b64 v[0:1], s0, v[2:3]", [](auto& i) { i.sources[1] = sgpr(2); }, "too many"},
      {"ds_load_b128 v[0:3], v0", [](auto& i) { i.results[0] = vgpr(253); }, "must be VGPRs"},
      {"v_mov_b32 v0, v1", [](auto& i) { i.modifiers.extension = Extension::Sdwa; }, "SDWA"},
      {"v_mov_b32 v0, v1", [](auto& i) { i.opcode = Opcode::v_clrexcp; }, "lacks this opcode"},
  };
  std::string text;
  for (const auto& row : rows) text += std::string(row.text) + "\n";
  std::vector<Instruction> instructions = parse(rdna3(), text);
  for (size_t i = 0; i < std::size(rows); ++i) {
    uint32_t words[kMaxInstructionWords];
    encode(rdna3(), 64, instructions[i], words);
    rows[i].spoil(instructions[i]);
    try {
      encode(rdna3(), 64, instructions[i], words);
      ADD_FAILURE() << toString(rdna3(), 64, instructions[i]);
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), Error::Kind::Internal);
      EXPECT_NE(std::string(error.what()).find(rows[i].reason), std::string::npos) << error.what();
    }
  }
}

TEST(Decode, GivesNothingForTruncatedOrUnknownWords) {
  const std::vector<uint32_t> words = harness::assemble(rdna2(), 32, "v_fma_f32 v0, v1, v2, 0x1234");
  for (size_t size = 0; size <= words.size(); ++size)
    EXPECT_EQ(decode(rdna2(), std::span(words).first(size)).has_value(), size == 3);
  EXPECT_FALSE(decode(rdna2(), harness::assemble(rdna2(), 32, "v_interp_p1ll_f16 v1, v2, attr3.y")));
  EXPECT_FALSE(decode(rdna2(), harness::assemble(rdna2(), 32, "buffer_load_dword v[0:1], off, s[0:3], 0 tfe")));
}

TEST(Disassemble, GivesLabelsCommentsPaddingAndData) {
  const std::string listing = R"(.L0:
  v_add_f32_e32 v0, lit(0x3f800000), v0
; line 7
  v_dual_mov_b32 v2, v16 :: v_dual_fmac_f32 v9, v17, v26
  s_cbranch_scc0 .L1
  s_waitcnt vmcnt(1) lgkmcnt(0)
  s_branch .L0
.L1:
  s_endpgm
  .rept 5
  s_code_end
  .endr
  .long 0xbfb00000, 0x00000002
)";
  struct SourceLines : Annotator {
    void annotate(uint32_t byteOffset, std::string& text) override { text += byteOffset == 8 ? "; line 7\n" : ""; }
  } sourceLines;
  const std::vector<uint32_t> words = harness::assemble(rdna3(), 32, listing);
  EXPECT_EQ(disassemble(rdna3(), 32, words, {.executableWords = words.size() - 2, .annotator = &sourceLines}), listing);
}

}  // namespace
}  // namespace wavecc::isa
