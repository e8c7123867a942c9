// The scalar ALU.
//
// A function's parameters are the sources, then whichever of these the opcode reads: its immediate, the old result,
// EXEC and SCC. Sources are zero-extended and results cut to their width, so one 64-bit function often serves both
// widths. Unless a function gives a flag, SCC says whether the result is not zero.
#include <algorithm>
#include <utility>

#include "emulator/wave/action.h"
#include "emulator/wave/bit_functions.h"

namespace wavecc::emulator {
namespace {

using enum isa::Opcode;
using isa::Trait;
using u32 = uint32_t;
using i32 = int32_t;
using u64 = uint64_t;
using i64 = int64_t;

using Inputs = std::array<u64, 3>;

struct ScalarFunction {
  Flagged<u64> (*compute)(const Inputs&);
  bool givesFlag;
};

template <typename Lambda, typename Result, typename... Parameters>
constexpr ScalarFunction wrap(Result (Lambda::*)(Parameters...) const) {
  constexpr auto kCompute = [](const Inputs& inputs) -> Flagged<u64> {
    const Result result = [&]<size_t... I>(std::index_sequence<I...>) {
      return Lambda{}(Parameters(inputs[I])...);
    }(std::index_sequence_for<Parameters...>());
    if constexpr (std::is_integral_v<Result>) {
      return {u64(result), result != 0};
    } else {
      return {u64(result.value), result.flag};
    }
  };
  return {kCompute, std::is_same_v<Result, bool> || !std::is_integral_v<Result>};
}

template <typename Lambda>
constexpr ScalarFunction scalar(Lambda) {
  return wrap(&Lambda::operator());
}

constexpr Flagged<u64> withCarry(u64 exact) { return {exact, exact >> 32 != 0}; }
constexpr Flagged<i64> withOverflow(i64 exact) { return {exact, exact != i32(exact)}; }
constexpr u32 magnitude(u32 value) { return i32(value) < 0 ? -value : value; }

template <typename T>
constexpr T packedField(T value, u32 control) {
  return extractField(value, control, control >> 16 & 0x7f);
}

// Each group of `from` bits becomes `to` bits, all set if any was.
constexpr u64 regroup(u64 value, unsigned from, unsigned to) {
  u64 result = 0;
  for (unsigned i = 0; i < 64 / std::max(from, to); ++i)
    if (value >> i * from & lowBits(from)) result |= lowBits(to) << i * to;
  return result;
}

// clang-format off
constexpr Rule<ScalarFunction> kRules[] = {
    // Arithmetic
    {{s_add_u32}, scalar([](u64 a, u64 b) { return withCarry(a + b); })},
    {{s_sub_u32}, scalar([](u64 a, u64 b) { return withCarry(a - b); })},
    {{s_addc_u32}, scalar([](u64 a, u64 b, u64 carry) { return withCarry(a + b + carry); })},
    {{s_subb_u32}, scalar([](u64 a, u64 b, u64 borrow) { return withCarry(a - b - borrow); })},
    {{s_add_i32, s_addk_i32}, scalar([](i32 a, i32 b) { return withOverflow(i64{a} + b); })},
    {{s_sub_i32}, scalar([](i32 a, i32 b) { return withOverflow(i64{a} - b); })},
    {{s_lshl1_add_u32}, scalar([](u64 a, u64 b) { return withCarry((a << 1) + b); })},
    {{s_lshl2_add_u32}, scalar([](u64 a, u64 b) { return withCarry((a << 2) + b); })},
    {{s_lshl3_add_u32}, scalar([](u64 a, u64 b) { return withCarry((a << 3) + b); })},
    {{s_lshl4_add_u32}, scalar([](u64 a, u64 b) { return withCarry((a << 4) + b); })},
    {{s_mul_i32, s_mulk_i32, s_mul_u64}, scalar([](u64 a, u64 b) { return a * b; })},
    {{s_add_nc_u64}, scalar([](u64 a, u64 b) { return a + b; })},
    {{s_sub_nc_u64}, scalar([](u64 a, u64 b) { return a - b; })},
    {{s_mul_hi_u32}, scalar([](u64 a, u64 b) { return a * b >> 32; })},
    {{s_mul_hi_i32}, scalar([](i32 a, i32 b) { return i64{a} * b >> 32; })},
    {{s_abs_i32}, scalar([](u32 a) { return magnitude(a); })},
    {{s_absdiff_i32}, scalar([](u32 a, u32 b) { return magnitude(a - b); })},
    {{s_min_i32}, scalar([](i32 a, i32 b) { return Flagged<i32>{std::min(a, b), a < b}; })},
    {{s_min_u32}, scalar([](u32 a, u32 b) { return Flagged<u32>{std::min(a, b), a < b}; })},
    {{s_max_i32}, scalar([](i32 a, i32 b) { return Flagged<i32>{std::max(a, b), a > b}; })},
    {{s_max_u32}, scalar([](u32 a, u32 b) { return Flagged<u32>{std::max(a, b), a > b}; })},

    // Moves
    {{s_mov_b32, s_mov_b64, s_movk_i32}, scalar([](u64 a) { return a; })},
    {{s_cselect_b32, s_cselect_b64, s_cmov_b32, s_cmov_b64, s_cmovk_i32},
     scalar([](u64 a, u64 b, bool scc) { return scc ? a : b; })},
    {{s_sext_i32_i8}, scalar([](u64 a) { return signExtend(a, 8); })},
    {{s_sext_i32_i16}, scalar([](u64 a) { return signExtend(a, 16); })},
    {{s_pack_ll_b32_b16}, scalar([](u32 a, u32 b) { return (a & 0xffff) | b << 16; })},
    {{s_pack_lh_b32_b16}, scalar([](u32 a, u32 b) { return (a & 0xffff) | (b & 0xffff0000); })},
    {{s_pack_hl_b32_b16}, scalar([](u32 a, u32 b) { return a >> 16 | b << 16; })},
    {{s_pack_hh_b32_b16}, scalar([](u32 a, u32 b) { return a >> 16 | (b & 0xffff0000); })},

    // Logic
    {{s_not_b32, s_not_b64}, scalar([](u64 a) { return ~a; })},
    {{s_and_b32, s_and_b64, s_and_saveexec_b32, s_and_saveexec_b64}, scalar([](u64 a, u64 b) { return a & b; })},
    {{s_or_b32, s_or_b64, s_or_saveexec_b32, s_or_saveexec_b64}, scalar([](u64 a, u64 b) { return a | b; })},
    {{s_xor_b32, s_xor_b64, s_xor_saveexec_b32, s_xor_saveexec_b64}, scalar([](u64 a, u64 b) { return a ^ b; })},
    {{s_nand_b32, s_nand_b64, s_nand_saveexec_b32, s_nand_saveexec_b64}, scalar([](u64 a, u64 b) { return ~(a & b); })},
    {{s_nor_b32, s_nor_b64, s_nor_saveexec_b32, s_nor_saveexec_b64}, scalar([](u64 a, u64 b) { return ~(a | b); })},
    {{s_xnor_b32, s_xnor_b64, s_xnor_saveexec_b32, s_xnor_saveexec_b64}, scalar([](u64 a, u64 b) { return ~(a ^ b); })},
    {{s_and_not0_saveexec_b32, s_and_not0_saveexec_b64, s_and_not0_wrexec_b32, s_and_not0_wrexec_b64},
     scalar([](u64 a, u64 b) { return ~a & b; })},
    {{s_and_not1_b32, s_and_not1_b64, s_and_not1_saveexec_b32, s_and_not1_saveexec_b64, s_and_not1_wrexec_b32,
      s_and_not1_wrexec_b64},
     scalar([](u64 a, u64 b) { return a & ~b; })},
    {{s_or_not0_saveexec_b32, s_or_not0_saveexec_b64}, scalar([](u64 a, u64 b) { return ~a | b; })},
    {{s_or_not1_b32, s_or_not1_b64, s_or_not1_saveexec_b32, s_or_not1_saveexec_b64},
     scalar([](u64 a, u64 b) { return a | ~b; })},

    // Shifts and fields
    {{s_lshl_b32}, scalar([](u32 a, u32 b) { return a << b % 32; })},
    {{s_lshl_b64}, scalar([](u64 a, u32 b) { return a << b % 64; })},
    {{s_lshr_b32}, scalar([](u32 a, u32 b) { return a >> b % 32; })},
    {{s_lshr_b64}, scalar([](u64 a, u32 b) { return a >> b % 64; })},
    {{s_ashr_i32}, scalar([](i32 a, u32 b) { return a >> b % 32; })},
    {{s_ashr_i64}, scalar([](i64 a, u32 b) { return a >> b % 64; })},
    {{s_bfe_u32}, scalar([](u32 a, u32 b) { return packedField(a, b); })},
    {{s_bfe_i32}, scalar([](i32 a, u32 b) { return packedField(a, b); })},
    {{s_bfe_u64}, scalar([](u64 a, u32 b) { return packedField(a, b); })},
    {{s_bfe_i64}, scalar([](i64 a, u32 b) { return packedField(a, b); })},
    {{s_bfm_b32}, scalar([](u32 a, u32 b) { return lowBits(a % 32) << b % 32; })},
    {{s_bfm_b64}, scalar([](u32 a, u32 b) { return lowBits(a % 64) << b % 64; })},

    // Single bits
    {{s_brev_b32}, scalar([](u32 a) { return reverseBits(a); })},
    {{s_brev_b64}, scalar([](u64 a) { return u64{reverseBits(a)} << 32 | reverseBits(a >> 32); })},
    {{s_ctz_i32_b32, s_ctz_i32_b64}, scalar([](u64 a) { return trailingZeros(a); })},
    {{s_ff0_i32_b32}, scalar([](u32 a) { return trailingZeros(~a); })},
    {{s_ff0_i32_b64}, scalar([](u64 a) { return trailingZeros(~a); })},
    {{s_clz_i32_u32}, scalar([](u32 a) { return leadingZeros(a); })},
    {{s_clz_i32_u64}, scalar([](u64 a) { return leadingZeros(a); })},
    {{s_cls_i32}, scalar([](i32 a) { return leadingSigns(a); })},
    {{s_cls_i32_i64}, scalar([](i64 a) { return leadingSigns(a); })},
    {{s_bcnt0_i32_b32}, scalar([](u32 a) { return std::popcount(~a); })},
    {{s_bcnt0_i32_b64}, scalar([](u64 a) { return std::popcount(~a); })},
    {{s_bcnt1_i32_b32, s_bcnt1_i32_b64}, scalar([](u64 a) { return std::popcount(a); })},
    {{s_bitset0_b32}, scalar([](u32 a, u32 old) { return old & ~(1U << a % 32); })},
    {{s_bitset0_b64}, scalar([](u32 a, u64 old) { return old & ~(u64{1} << a % 64); })},
    {{s_bitset1_b32}, scalar([](u32 a, u32 old) { return old | 1U << a % 32; })},
    {{s_bitset1_b64}, scalar([](u32 a, u64 old) { return old | u64{1} << a % 64; })},
    {{s_bitreplicate_b64_b32}, scalar([](u64 a) { return regroup(a, 1, 2); })},
    {{s_quadmask_b32, s_quadmask_b64}, scalar([](u64 a) { return regroup(a, 4, 1); })},
    {{s_wqm_b32, s_wqm_b64}, scalar([](u64 a) { return regroup(a, 4, 4); })},

    // Comparisons
    {{s_cmp_eq_i32, s_cmp_eq_u32, s_cmp_eq_u64, s_cmpk_eq_i32, s_cmpk_eq_u32},
     scalar([](u64 a, u64 b) { return a == b; })},
    {{s_cmp_lg_i32, s_cmp_lg_u32, s_cmp_lg_u64, s_cmpk_lg_i32, s_cmpk_lg_u32},
     scalar([](u64 a, u64 b) { return a != b; })},
    {{s_cmp_gt_i32, s_cmpk_gt_i32}, scalar([](i32 a, i32 b) { return a > b; })},
    {{s_cmp_ge_i32, s_cmpk_ge_i32}, scalar([](i32 a, i32 b) { return a >= b; })},
    {{s_cmp_lt_i32, s_cmpk_lt_i32}, scalar([](i32 a, i32 b) { return a < b; })},
    {{s_cmp_le_i32, s_cmpk_le_i32}, scalar([](i32 a, i32 b) { return a <= b; })},
    {{s_cmp_gt_u32, s_cmpk_gt_u32}, scalar([](u32 a, u32 b) { return a > b; })},
    {{s_cmp_ge_u32, s_cmpk_ge_u32}, scalar([](u32 a, u32 b) { return a >= b; })},
    {{s_cmp_lt_u32, s_cmpk_lt_u32}, scalar([](u32 a, u32 b) { return a < b; })},
    {{s_cmp_le_u32, s_cmpk_le_u32}, scalar([](u32 a, u32 b) { return a <= b; })},
    {{s_bitcmp0_b32}, scalar([](u32 a, u32 b) { return (a >> b % 32 & 1) == 0; })},
    {{s_bitcmp1_b32}, scalar([](u32 a, u32 b) { return (a >> b % 32 & 1) != 0; })},
    {{s_bitcmp0_b64}, scalar([](u64 a, u32 b) { return (a >> b % 64 & 1) == 0; })},
    {{s_bitcmp1_b64}, scalar([](u64 a, u32 b) { return (a >> b % 64 & 1) != 0; })},
};
// clang-format on

std::array<ScalarSource, 3> inputsOf(const Site& site) {
  const isa::Instruction& instruction = site.instruction;
  std::array<ScalarSource, 3> inputs;
  unsigned count = 0;
  for (; count < site.info().sourceCount; ++count) inputs[count] = ScalarSource(site, count);
  if (site.has(Trait::Immediate)) {
    const uint16_t bits = instruction.modifiers.immediate;
    inputs[count++] = ScalarSource(isa::name(instruction.opcode).ends_with("u32") ? bits : u32(int16_t(bits)));
  }
  const isa::OperandType type = site.info().results[0];
  if (site.has(Trait::ReadsResult)) inputs[count++] = ScalarSource(site, instruction.results[0], type);
  if (site.has(Trait::ReadsExec)) inputs[count++] = ScalarSource(site, isa::Operand::ExecLo, type);
  if (site.has(Trait::ReadsScc)) inputs[count] = ScalarSource(site, isa::Operand::Scc, isa::OperandType::B32);
  return inputs;
}

}  // namespace

Action prepareScalarAlu(const Site& site) {
  if (!isa::isScalarAlu(site.instruction.encoding)) return {};
  const ScalarFunction* found = findRule(kRules, site.instruction.opcode);
  if (!found) return {};

  const bool savesExec = isa::name(site.instruction.opcode).find("saveexec") != std::string_view::npos;
  return [function = *found, sources = inputsOf(site), destination = site.instruction.results[0],
          dwords = site.resultDwords(), traits = site.info().traits, savesExec](Wave& wave) {
    const Inputs inputs = {sources[0].read(wave), sources[1].read(wave), sources[2].read(wave)};
    const Flagged<u64> result = function.compute(inputs);
    if (traits.has(Trait::WritesScc))
      wave.scc = function.givesFlag ? result.flag : (result.value & lowBits(32 * dwords)) != 0;
    if (dwords) wave.writeScalar(destination, dwords, savesExec ? inputs[1] : result.value);
    if (traits.has(Trait::WritesExec)) wave.writeScalar(isa::Operand::ExecLo, dwords, result.value);
  };
}

}  // namespace wavecc::emulator
