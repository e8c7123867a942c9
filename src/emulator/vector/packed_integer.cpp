// Operations across the small integers inside a dword: dot products, sums of differences and byte shuffles.
#include "emulator/vector/lane_function.h"
#include "emulator/wave/bit_functions.h"

namespace wavecc::emulator {
namespace {

using enum isa::Opcode;

constexpr u32 kUnsigned = 0, kSigned = 3;

template <u32 Width>
constexpr i32 element(u32 word, u32 index, bool isSigned = false) {
  const u32 bits = word >> index * Width & lowBits(Width), sign = u32{isSigned} << (Width - 1);
  return i32((bits ^ sign) - sign);
}

// Bit i of `signs` says that source i is signed.
template <u32 Width>
constexpr Exact dot(u32 a, u32 b, i64 sum, u32 signs) {
  using Product = std::conditional_t<Width == 16, i64, i32>;
  Product products = 0;
#pragma GCC unroll 8
  for (u32 i = 0; i < 32 / Width; ++i)
    products += Product{element<Width>(a, i, signs & 1)} * element<Width>(b, i, signs & 2);
  return Exact(sum + products);
}

// The masked form skips the elements that are zero in `b`.
template <u32 Width>
constexpr i64 differences(u32 a, u32 b, bool masked = false) {
  i64 sum = 0;
  for (u32 i = 0; i < 32 / Width; ++i)
    if (!masked || element<Width>(b, i)) sum += __builtin_abs(element<Width>(a, i) - element<Width>(b, i));
  return sum;
}

// Compares `b` with the dwords at four successive bytes of `a`.
constexpr u64 slidingDifferences(u64 a, u32 b, u64 sums, bool masked, u32 clamps) {
  u64 result = 0;
  for (u32 i = 0; i < 4; ++i) {
    const u64 sum = differences<8>(u32(a >> 8 * i), b, masked) + (sums >> 16 * i & 0xffff);
    result |= (clamps ? std::min<u64>(sum, 0xffff) : sum & 0xffff) << 16 * i;
  }
  return result;
}

constexpr u32 averageBytes(u32 a, u32 b, u32 roundUp) {
  u32 result = 0;
  for (u32 i = 0; i < 4; ++i)
    result |= u32(element<8>(a, i) + element<8>(b, i) + (element<8>(roundUp, i) & 1)) / 2 << 8 * i;
  return result;
}

// Selectors 0 to 7 pick a byte, 8 to 11 spread the sign of a 16-bit half, 12 is zero and the rest are all ones.
constexpr u32 pickByte(u64 bytes, u32 selector) {
  if (selector >= 12) return selector == 12 ? 0 : 0xff;
  return selector < 8 ? bytes >> 8 * selector & 0xff : (bytes >> (16 * (selector - 8) + 15) & 1) * 0xff;
}

constexpr u32 permuteBytes(u64 bytes, u32 selectors) {
  u32 result = 0;
  for (u32 i = 0; i < 4; ++i) result |= pickByte(bytes, element<8>(selectors, i)) << 8 * i;
  return result;
}

constexpr u32 saturatedByte(u32 pair, u32 index) { return std::clamp(element<16>(pair, index, true), 0, 0xff); }

// clang-format off
constexpr Rule<LaneFunction> kRules[] = {
    {{v_dot2_u32_u16}, lanes([](u32 a, u32 b, u32 c) { return dot<16>(a, b, c, kUnsigned); })},
    {{v_dot2_i32_i16}, lanes([](i32 a, i32 b, i32 c) { return dot<16>(a, b, c, kSigned); })},
    {{v_dot4_u32_u8}, lanes([](u32 a, u32 b, u32 c) { return dot<8>(a, b, c, kUnsigned); })},
    {{v_dot4_i32_i8, v_dot4c_i32_i8}, lanes([](i32 a, i32 b, i32 c) { return dot<8>(a, b, c, kSigned); })},
    {{v_dot4_i32_iu8}, lanes([](i32 a, i32 b, i32 c, Context x) { return dot<8>(a, b, c, x.variant); })},
    {{v_dot8_u32_u4}, lanes([](u32 a, u32 b, u32 c) { return dot<4>(a, b, c, kUnsigned); })},
    {{v_dot8_i32_i4}, lanes([](i32 a, i32 b, i32 c) { return dot<4>(a, b, c, kSigned); })},
    {{v_dot8_i32_iu4}, lanes([](i32 a, i32 b, i32 c, Context x) { return dot<4>(a, b, c, x.variant); })},

    {{v_sad_u8}, lanes([](u32 a, u32 b, u32 c) { return Exact(differences<8>(a, b) + c); })},
    {{v_sad_hi_u8}, lanes([](u32 a, u32 b, u32 c) { return Exact((differences<8>(a, b) << 16) + c); })},
    {{v_sad_u16}, lanes([](u32 a, u32 b, u32 c) { return Exact(differences<16>(a, b) + c); })},
    {{v_sad_u32}, lanes([](u32 a, u32 b, u32 c) { return Exact(i64{a > b ? a - b : b - a} + c); })},
    {{v_msad_u8}, lanes([](u32 a, u32 b, u32 c) { return Exact(differences<8>(a, b, true) + c); })},
    {{v_qsad_pk_u16_u8},
     lanes([](u64 a, u32 b, u64 c, Context x) { return slidingDifferences(a, b, c, false, x.clamps); })},
    {{v_mqsad_pk_u16_u8},
     lanes([](u64 a, u32 b, u64 c, Context x) { return slidingDifferences(a, b, c, true, x.clamps); })},

    {{v_lerp_u8}, lanes([](u32 a, u32 b, u32 c) { return averageBytes(a, b, c); })},
    {{v_perm_b32},
     lanes([](u32 high, u32 low, u32 selectors) { return permuteBytes(u64{high} << 32 | low, selectors); })},
    {{v_sat_pk_u8_i16}, lanes([](u32 a) { return saturatedByte(a, 0) | saturatedByte(a, 1) << 8; })},
};
// clang-format on

}  // namespace

const LaneFunction* findPackedIntegerFunction(isa::Opcode opcode) { return findRule(kRules, opcode); }

Action prepareQuadDifferences(const Site& site) {
  const isa::Instruction& instruction = site.instruction;
  if (!isa::isVgpr(instruction.sources[2]) && instruction.sources[2] != isa::Operand::None)
    faultUnsupported("scalar sums");
  const auto reader = [&](unsigned index) {
    const isa::Operand operand = instruction.sources[index];
    const ScalarSource scalar = isa::isVgpr(operand) ? ScalarSource() : ScalarSource(site, index);
    return [=](Wave& wave, u32 lane) {
      return isa::isVgpr(operand) ? wave.readLane(operand, 2 - index, lane) : scalar.read(wave);
    };
  };
  return [bytes = reader(0), reference = reader(1), sums = instruction.sources[2], result = instruction.results[0],
          highest = instruction.modifiers.clamp ? i64{UINT32_MAX} : INT64_MAX](Wave& wave) {
    for (const u32 lane : wave.activeLanes()) {
      std::array<i64, 4> values{};
      for (u32 i = 0; i < 4; ++i)
        values[i] = wave.lane(sums + i, lane) + differences<8>(bytes(wave, lane) >> 8 * i, reference(wave, lane), true);
      for (u32 i = 0; i < 4; ++i) wave.lane(result + i, lane) = u32(std::min(values[i], highest));
    }
  };
}

}  // namespace wavecc::emulator
