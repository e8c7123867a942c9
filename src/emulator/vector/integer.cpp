// Integer arithmetic, logic and shifts of the vector ALU.
#include "emulator/vector/lane_function.h"
#include "emulator/wave/bit_functions.h"

namespace wavecc::emulator {
namespace {

using enum isa::Opcode;
using std::max;
using std::min;

constexpr i64 signed24(i32 value) { return extractField(value, 0, 24); }
constexpr i64 unsigned24(u32 value) { return value & 0xffffff; }
constexpr u32 ones(u32 count) { return (1U << count % 32) - 1; }

template <typename T>
constexpr T median(T a, T b, T c) {
  return max(min(a, b), min(max(a, b), c));
}

constexpr Flagged<u32> addCarrying(u32 a, u32 b, u32 carry, u32 clamps) {
  const bool overflows = (a + b < a) | (a + b + carry < carry);
  return {overflows && clamps ? ~0U : a + b + carry, overflows};
}

// a - b is the complement of ~a + b, and borrows when that carries.
constexpr Flagged<u32> subtractBorrowing(u32 a, u32 b, u32 borrow, u32 clamps) {
  const Flagged<u32> sum = addCarrying(~a, b, borrow, clamps);
  return {~sum.value, sum.flag};
}

// The flag is bit 64 of the exact sum.
constexpr Flagged<u64> addWide(u64 a, u64 b, u32 clamps) { return {a + b < a && clamps ? ~u64{0} : a + b, a + b < a}; }

constexpr Flagged<i64> addWide(i64 a, i64 b, u32 clamps) {
  i64 sum = 0;
  if (!__builtin_add_overflow(a, b, &sum)) return {sum, sum < 0};
  return {clamps ? (a < 0 ? INT64_MIN : INT64_MAX) : sum, a < 0};
}

constexpr u32 lanesBelow(u32 mask, i32 lane) { return std::popcount(lane <= 0 ? 0 : mask & u32(lowBits(lane))); }

// clang-format off
constexpr Rule<LaneFunction> kRules[] = {
    // Moves and logic
    {{v_mov_b32, v_mov_b16, v_cvt_u32_u16}, lanes([](u32 a) { return a; })},
    {{v_cvt_i32_i16}, lanes([](i32 a) { return a; })},
    {{v_cndmask_b32, v_cndmask_b16}, lanes([](u32 a, u32 b, bool second) { return second ? b : a; })},
    {{v_not_b32, v_not_b16}, lanes([](u32 a) { return ~a; })},
    {{v_and_b32, v_and_b16}, lanes([](u32 a, u32 b) { return a & b; })},
    {{v_or_b32, v_or_b16}, lanes([](u32 a, u32 b) { return a | b; })},
    {{v_xor_b32, v_xor_b16}, lanes([](u32 a, u32 b) { return a ^ b; })},
    {{v_xnor_b32}, lanes([](u32 a, u32 b) { return ~(a ^ b); })},
    {{v_or3_b32}, lanes([](u32 a, u32 b, u32 c) { return a | b | c; })},
    {{v_xor3_b32}, lanes([](u32 a, u32 b, u32 c) { return a ^ b ^ c; })},
    {{v_and_or_b32}, lanes([](u32 a, u32 b, u32 c) { return (a & b) | c; })},
    {{v_bfi_b32}, lanes([](u32 mask, u32 a, u32 b) { return (mask & a) | (~mask & b); })},

    // Sums
    {{v_add_nc_u32, v_add_nc_u16, v_pk_add_u16}, lanes([](u32 a, u32 b) { return Exact(i64{a} + b); })},
    {{v_add_nc_i32, v_add_nc_i16, v_pk_add_i16}, lanes([](i32 a, i32 b) { return Exact(i64{a} + b); })},
    {{v_sub_nc_u32, v_sub_nc_u16, v_pk_sub_u16}, lanes([](u32 a, u32 b) { return Exact(i64{a} - b); })},
    {{v_sub_nc_i32, v_sub_nc_i16, v_pk_sub_i16}, lanes([](i32 a, i32 b) { return Exact(i64{a} - b); })},
    {{v_subrev_nc_u32, v_subrev_u16}, lanes([](u32 a, u32 b) { return Exact(i64{b} - a); })},
    {{v_add_co_u32}, lanes([](u32 a, u32 b, Context x) { return addCarrying(a, b, 0, x.clamps); })},
    {{v_sub_co_u32}, lanes([](u32 a, u32 b, Context x) { return subtractBorrowing(a, b, 0, x.clamps); })},
    {{v_subrev_co_u32}, lanes([](u32 a, u32 b, Context x) { return subtractBorrowing(b, a, 0, x.clamps); })},
    {{v_add_co_ci_u32}, lanes([](u32 a, u32 b, bool c, Context x) { return addCarrying(a, b, c, x.clamps); })},
    {{v_sub_co_ci_u32}, lanes([](u32 a, u32 b, bool c, Context x) { return subtractBorrowing(a, b, c, x.clamps); })},
    {{v_subrev_co_ci_u32}, lanes([](u32 a, u32 b, bool c, Context x) { return subtractBorrowing(b, a, c, x.clamps); })},
    {{v_add3_u32}, lanes([](u32 a, u32 b, u32 c) { return a + b + c; })},
    {{v_xad_u32}, lanes([](u32 a, u32 b, u32 c) { return (a ^ b) + c; })},

    // Products
    {{v_mul_lo_u32, v_mul_lo_i32, v_mul_lo_u16, v_pk_mul_lo_u16}, lanes([](u32 a, u32 b) { return a * b; })},
    {{v_mul_hi_u32}, lanes([](u32 a, u32 b) { return u32(u64{a} * b >> 32); })},
    {{v_mul_hi_i32}, lanes([](i32 a, i32 b) { return u32(i64{a} * b >> 32); })},
    {{v_mul_u32_u24}, lanes([](u32 a, u32 b) { return Exact(unsigned24(a) * unsigned24(b)); })},
    {{v_mul_i32_i24}, lanes([](i32 a, i32 b) { return Exact(signed24(a) * signed24(b)); })},
    {{v_mul_hi_u32_u24}, lanes([](u32 a, u32 b) { return u32(unsigned24(a) * unsigned24(b) >> 32); })},
    {{v_mul_hi_i32_i24}, lanes([](i32 a, i32 b) { return u32(signed24(a) * signed24(b) >> 32); })},
    {{v_mad_u32_u24, v_mad_u32_u16, v_mad_u16, v_pk_mad_u16, v_mad_legacy_u16},
     lanes([](u32 a, u32 b, u32 c) { return Exact(unsigned24(a) * unsigned24(b) + c); })},
    {{v_mad_i32_i24, v_mad_i32_i16, v_mad_i16, v_pk_mad_i16, v_mad_legacy_i16},
     lanes([](i32 a, i32 b, i32 c) { return Exact(signed24(a) * signed24(b) + c); })},
    {{v_mad_u64_u32}, lanes([](u32 a, u32 b, u64 c, Context x) { return addWide(u64{a} * b, c, x.clamps); })},
    {{v_mad_i64_i32}, lanes([](i32 a, i32 b, i64 c, Context x) { return addWide(i64{a} * b, c, x.clamps); })},

    // Order
    {{v_min_u32, v_min_u16, v_pk_min_u16}, lanes([](u32 a, u32 b) { return min(a, b); })},
    {{v_min_i32, v_min_i16, v_pk_min_i16}, lanes([](i32 a, i32 b) { return min(a, b); })},
    {{v_max_u32, v_max_u16, v_pk_max_u16}, lanes([](u32 a, u32 b) { return max(a, b); })},
    {{v_max_i32, v_max_i16, v_pk_max_i16}, lanes([](i32 a, i32 b) { return max(a, b); })},
    {{v_min3_u32, v_min3_u16}, lanes([](u32 a, u32 b, u32 c) { return min(min(a, b), c); })},
    {{v_min3_i32, v_min3_i16}, lanes([](i32 a, i32 b, i32 c) { return min(min(a, b), c); })},
    {{v_max3_u32, v_max3_u16}, lanes([](u32 a, u32 b, u32 c) { return max(max(a, b), c); })},
    {{v_max3_i32, v_max3_i16}, lanes([](i32 a, i32 b, i32 c) { return max(max(a, b), c); })},
    {{v_med3_u32, v_med3_u16}, lanes([](u32 a, u32 b, u32 c) { return median(a, b, c); })},
    {{v_med3_i32, v_med3_i16}, lanes([](i32 a, i32 b, i32 c) { return median(a, b, c); })},
    {{v_minmax_u32}, lanes([](u32 a, u32 b, u32 c) { return max(min(a, b), c); })},
    {{v_minmax_i32}, lanes([](i32 a, i32 b, i32 c) { return max(min(a, b), c); })},
    {{v_maxmin_u32}, lanes([](u32 a, u32 b, u32 c) { return min(max(a, b), c); })},
    {{v_maxmin_i32}, lanes([](i32 a, i32 b, i32 c) { return min(max(a, b), c); })},

    // Shifts and fields
    {{v_lshlrev_b16, v_pk_lshlrev_b16}, lanes([](u32 count, u32 a) { return a << count % 16; })},
    {{v_lshrrev_b16, v_pk_lshrrev_b16}, lanes([](u32 count, u32 a) { return a >> count % 16; })},
    {{v_ashrrev_i16, v_pk_ashrrev_i16}, lanes([](u32 count, i32 a) { return a >> count % 16; })},
    {{v_lshlrev_b32}, lanes([](u32 count, u32 a) { return a << count % 32; })},
    {{v_lshrrev_b32}, lanes([](u32 count, u32 a) { return a >> count % 32; })},
    {{v_ashrrev_i32}, lanes([](u32 count, i32 a) { return a >> count % 32; })},
    {{v_lshlrev_b64}, lanes([](u32 count, u64 a) { return a << count % 64; })},
    {{v_lshrrev_b64}, lanes([](u32 count, u64 a) { return a >> count % 64; })},
    {{v_ashrrev_i64}, lanes([](u32 count, i64 a) { return a >> count % 64; })},
    {{v_lshl_b32}, lanes([](u32 a, u32 count) { return a << count % 32; })},
    {{v_lshr_b32}, lanes([](u32 a, u32 count) { return a >> count % 32; })},
    {{v_ashr_i32}, lanes([](i32 a, u32 count) { return a >> count % 32; })},
    {{v_lshl_b64}, lanes([](u64 a, u32 count) { return a << count % 64; })},
    {{v_lshr_b64}, lanes([](u64 a, u32 count) { return a >> count % 64; })},
    {{v_ashr_i64}, lanes([](i64 a, u32 count) { return a >> count % 64; })},
    {{v_lshl_add_u32}, lanes([](u32 a, u32 count, u32 c) { return (a << count % 32) + c; })},
    {{v_lshl_or_b32}, lanes([](u32 a, u32 count, u32 c) { return a << count % 32 | c; })},
    {{v_add_lshl_u32}, lanes([](u32 a, u32 b, u32 count) { return (a + b) << count % 32; })},
    {{v_alignbit_b32}, lanes([](u32 high, u32 low, u32 count) { return u32((u64{high} << 32 | low) >> count % 32); })},
    {{v_alignbyte_b32},
     lanes([](u32 high, u32 low, u32 count) { return u32((u64{high} << 32 | low) >> count % 4 * 8); })},
    {{v_bfe_u32}, lanes([](u32 a, u32 offset, u32 width) { return a >> offset % 32 & ones(width); })},
    {{v_bfe_i32}, lanes([](i32 a, u32 offset, u32 width) { return extractField(a, offset, width % 32); })},
    {{v_bfm_b32}, lanes([](u32 width, u32 offset) { return ones(width) << offset % 32; })},

    // Single bits
    {{v_bfrev_b32}, lanes([](u32 a) { return reverseBits(a); })},
    {{v_clz_i32_u32}, lanes([](u32 a) { return leadingZeros(a); })},
    {{v_ctz_i32_b32}, lanes([](u32 a) { return trailingZeros(a); })},
    {{v_cls_i32}, lanes([](i32 a) { return leadingSigns(a); })},
    {{v_bcnt_u32_b32}, lanes([](u32 a, u32 b) { return std::popcount(a) + b; })},
    {{v_mbcnt_lo_u32_b32}, lanes([](u32 mask, u32 b, Context x) { return lanesBelow(mask, i32(x.lane)) + b; })},
    {{v_mbcnt_hi_u32_b32}, lanes([](u32 mask, u32 b, Context x) { return lanesBelow(mask, i32(x.lane) - 32) + b; })},
};
// clang-format on

}  // namespace

const LaneFunction* findIntegerFunction(isa::Opcode opcode) { return findRule(kRules, opcode); }

}  // namespace wavecc::emulator
