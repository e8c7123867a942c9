// Conversions between every pair of scalar types, and the packing functions.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "shaders/support/interval.h"
#include "shaders/support/table.h"

namespace wavecc::shaders {
namespace {

Expected converted(Scalar to, Real value, bool fromFloat) {
  if (!to.isFloat()) {
    const bool fits = value > Real(to.least()) - 1 && value < Real(to.greatest()) + 1 && (to.isSigned() || value >= 0);
    return fromFloat && !fits ? Expected::anything() : Expected::exactly(to.encode(value));
  }
  if (!std::isfinite(value)) return Expected::between(to, value, value);
  // Vulkan allows either neighbour. Halves may be rounded twice on their way, and the wider types to nearest.
  const Real nearest = to.width == 16 ? value : to.decode(to.encode(value));
  return rounded(nearest, nearest, to.width).expected();
}

void expectConversions(Scalar from, const std::vector<Operands>& samples) {
  std::vector<Formula> formulas{
      {"bool(a)", [=](const Operands& bits) { return Expected::exactly(from.decode(bits[0]) != 0); }},
      {"T(a < b)", [=](const Operands& bits) {
         return Expected::exactly(from.encode(from.decode(bits[0]) < from.decode(bits[1])));
       }}};
  for (const std::span<const Scalar> types : {std::span<const Scalar>(kIntegerTypes), {kFloatTypes}}) {
    for (const Scalar to : types) {
      formulas.push_back({to.name() + "(a)",
                          [=](const Operands& bits) { return converted(to, from.decode(bits[0]), from.isFloat()); }});
    }
  }
  expectFormulas(from, samples, formulas);
}

TEST(Conversions, FromIntegers) {
  for (const Scalar from : kIntegerTypes) {
    std::vector<Operands> samples = integerSamples(from);
    // Just above a tie of floats, by a bit that rounding to a double first would lose.
    for (uint32_t shift = 54; shift < 63; ++shift) samples[shift][0] = (uint64_t{0x1000001} << (shift - 24)) + 1;
    expectConversions(from, samples);
  }
}

TEST(Conversions, FromFloats) {
  for (const Scalar from : kFloatTypes) expectConversions(from, extremeSamples(from));
}

struct Normalised {
  const char* name;
  Scalar field;

  uint32_t count() const { return 32 / field.width; }
  Real scale() const { return Real(field.greatest()); }
  Real clamped(Real value) const { return std::clamp<Real>(value, field.isSigned() ? -1 : 0, 1); }
};

constexpr Normalised kNormalised[] = {
    {"Unorm4x8", {Scalar::Kind::Unsigned, 8}},
    {"Snorm4x8", {Scalar::Kind::Signed, 8}},
    {"Unorm2x16", {Scalar::Kind::Unsigned, 16}},
    {"Snorm2x16", {Scalar::Kind::Signed, 16}},
};

Expected packed(const Normalised& format, const Operands& bits) {
  uint64_t word = 0;
  for (uint32_t i = 0; i < format.count(); ++i) {
    const Real scaled = format.clamped(kFloat.decode(bits[i % 3])) * format.scale();
    // Near a tie, either neighbour is right.
    if (std::abs(scaled - std::rint(scaled)) > 0.49) return Expected::anything();
    word |= (uint64_t(std::llrint(scaled)) & ((1U << format.field.width) - 1)) << i * format.field.width;
  }
  return Expected::exactly(word);
}

TEST(Conversions, PackingRoundsAndClamps) {
  std::vector<Formula> formulas;
  for (const Normalised& format : kNormalised) {
    formulas.push_back({fmt::format("pack{}({})", format.name, format.count() == 2 ? "vec2(a, b)" : "vec4(a, b, c, a)"),
                        [=](const Operands& bits) { return packed(format, bits); }});
  }
  const auto half = [](uint64_t bits) { return rounded(kFloat.decode(bits), kFloat.decode(bits), 16); };
  for (uint32_t i = 0; i < 2; ++i) {
    formulas.push_back({fmt::format("unpackFloat2x16(packHalf2x16(vec2(a, b)))[{}]", i),
                        [=](const Operands& bits) { return half(bits[i]).expected(); }});
  }
  formulas.push_back({"quantise(a)", [=](const Operands& bits) {
                        const Interval allowed = half(bits[0]);
                        return Interval(allowed.low, allowed.high, 32).expected();
                      }});
  expectFormulas(kFloat, ordinarySamples(kFloat), formulas, "spirv_instruction(id = 116) float quantise(float a);");
}

TEST(Conversions, UnpackingSelectsEachField) {
  std::vector<Formula> formulas;
  for (const Normalised& format : kNormalised) {
    for (uint32_t i = 0; i < format.count(); ++i) {
      formulas.push_back({fmt::format("unpack{}(a)[{}]", format.name, i), [=](const Operands& bits) {
                            const Real field = format.field.decode(bits[0] >> i * format.field.width);
                            return max(Interval(field, field, 32) / format.scale(), -1).expected();
                          }});
    }
  }
  for (uint32_t i = 0; i < 2; ++i) {
    formulas.push_back({fmt::format("unpackHalf2x16(a)[{}]", i), [=](const Operands& bits) {
                          return converted(kFloat, kHalf.decode(bits[0] >> 16 * i), true);
                        }});
    formulas.push_back({fmt::format("unpackDouble2x32(packDouble2x32(uvec2(a, b >> 2)))[{}]", i),
                        [=](const Operands& bits) { return Expected::exactly(uint32_t(bits[i]) >> 2 * i); }});
    formulas.push_back({fmt::format("unpack16(pack32(unpack8(a).wzyx))[{}]", i), [=](const Operands& bits) {
                          return Expected::exactly(uint16_t(__builtin_bswap32(bits[0]) >> 16 * i));
                        }});
  }
  expectFormulas({Scalar::Kind::Unsigned, 32}, integerSamples({Scalar::Kind::Unsigned, 32}), formulas);
}

}  // namespace
}  // namespace wavecc::shaders
