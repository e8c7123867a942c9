// The execution modes and decorations that pin down floats, both at run time and in constant folding.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>

#include "shaders/support/table.h"

namespace wavecc::shaders {
namespace {

// As SPIR-V numbers the execution modes. Each one's capability is five further on.
enum class Mode : uint16_t { KeepDenormals = 4459, FlushDenormals, KeepSpecialValues, RoundToNearest, RoundToZero };

std::string declare(Mode mode, uint32_t width) {
  return fmt::format("spirv_execution_mode(capabilities = [{}], {}, {});\n", int(mode) + 5, int(mode), width);
}

using Pair = std::array<uint64_t, 2>;

// Calls the shader's check(T, T) on every pair twice: loaded from a buffer, and as constants.
template <typename Check>
void expectOnPairs(Scalar type, Mode mode, const char* glsl, const std::vector<Pair>& pairs, Check check) {
  std::string text = declare(mode, type.width) + defineType(type) + glsl +
                     "layout(binding = 2) buffer Pairs { u64vec2 pairs[]; };\nvoid main() {\n"
                     "for (int i = 0; i < pairs.length(); ++i) check(fromBits(pairs[i].x), fromBits(pairs[i].y));\n";
  for (const auto& [a, b] : pairs) text += fmt::format("check(fromBits({}ul), fromBits({}ul));\n", a, b);
  Shader(text + "}").workgroup(1).groups(1).buffer({0, 2}, bytesOf(pairs)).expect([&](Lane& lane) {
    for (int round = 0; round < 2; ++round)
      for (const auto& [a, b] : pairs) check(lane, type.decode(a), type.decode(b));
  });
}

void putBits(Lane& lane, Scalar type, Real value) { lane.put(type.encode(value)); }

uint64_t truncated(Scalar type, Real value) {
  const uint64_t nearest = type.encode(value);
  return nearest - (std::fabs(type.decode(nearest)) > std::fabs(value));
}

Real fmaTowardsZero(Real a, Real b, Real c) {
  const volatile Real first = a;
  std::fesetround(FE_TOWARDZERO);
  const volatile Real result = std::fma(first, b, c);
  std::fesetround(FE_TONEAREST);
  return result;
}

Real smallestNormal(Scalar type) { return type.width == 16 ? 0x1p-14 : type.width == 32 ? 0x1p-126 : 0x1p-1022; }

TEST(FloatControls, ArithmeticRoundsTowardsZero) {
  for (const Scalar type : kFloatTypes) {
    const uint64_t largest = type.encode(INFINITY) - 1;
    std::vector<Pair> pairs = {{largest, largest}, {type.encode(1), type.encode(-smallestNormal(type))}};
    const auto number = [&](uint32_t seed) { return type.encode(Real(int64_t(scramble(seed))) * 0x1p-58L); };
    for (uint32_t i = 0; i < 12; ++i) pairs.push_back({number(2 * i), number(2 * i + 1)});
    // GCN may round the product of an fma, as Vulkan allows, so this one is exact.
    expectOnPairs(type, Mode::RoundToZero, "void check(T a, T b) { put(a + b); put(a * b); put(fma(a, T(4), b)); }",
                  pairs, [&](Lane& lane, Real a, Real b) {
                    lane.put(truncated(type, fmaTowardsZero(a, 1, b)));
                    lane.put(truncated(type, fmaTowardsZero(a, b, 0)));
                    lane.put(truncated(type, fmaTowardsZero(a, 4, b)));
                  });
  }
}

// 16 and 64 bits share their mode.
void expectConversions(uint32_t truncatingWidth) {
  Shader(declare(Mode::RoundToZero, truncatingWidth) + R"(
    void check(uint x, uint y) {
      int64_t wide = int64_t(pack64(uvec2(x, y)));
      put(float(x)); put(float(wide)); put(double(wide)); put(float(double(x)));
      put(float16_t(int(x) >> 14)); put(float16_t(double(x) * (1.0lf / 65536)));
      uint divisor = y >> x % 32 | 1, small = y % 1024 + 1;
      put(x / divisor); put(x % divisor); put(uint64_t(wide) / divisor); put((x % 1024 * small & 0xfffff) / small);
    }
    void main() { check(inputs[id], inputs[id + 200]); check(0xffffffffu, 0x7fffffffu); })")
      .expect([=](Lane& lane) {
        const auto putRounded = [&](Scalar type, Real value) {
          lane.put((type.width == 32) == (truncatingWidth == 32) ? truncated(type, value) : type.encode(value));
        };
        for (const auto [x, y] : {std::array{inputs[lane.id], inputs[lane.id + 200]}, {0xffffffffU, 0x7fffffffU}}) {
          const uint64_t wide = uint64_t{y} << 32 | x;
          putRounded(kFloat, x);
          putRounded(kFloat, int64_t(wide));
          putRounded(kDouble, int64_t(wide));
          putRounded(kFloat, x);
          putRounded(kHalf, int32_t(x) >> 14);
          putRounded(kHalf, x * 0x1p-16L);
          const uint32_t divisor = y >> x % 32 | 1;
          lane.put(x / divisor);
          lane.put(x % divisor);
          lane.put(wide / divisor);
          lane.put(x % 1024);
        }
      });
}

TEST(FloatControls, ConversionsRoundByTheModeOfTheirResultAndIntegerDivisionStaysExact) {
  expectConversions(32);
  expectConversions(64);
}

TEST(FloatControls, AConversionsOwnRoundingOverridesTheMode) {
  const std::vector<float> values = {1 + 0x1p-11F, 1 + 0x3p-11F, -1 - 0x1.01p-11F, 65519,    65520, -1e30F,
                                     0x1p-25F,     0x3p-25F,     0x1.1p-25F,       INFINITY, 0.1F,  -2047.6F};
  std::vector<uint16_t> halves;
  halves.reserve(values.size());
  for (const float value : values) halves.push_back(uint16_t(kHalf.encode(value)));
  Shader(Assembly{.capabilities = R"(OpCapability Float16 OpCapability StorageBuffer16BitAccess
                                     OpCapability RoundingModeRTZ OpCapability DenormPreserve)",
                  .interface = "%inputs %results %nextWord %values %halves",
                  .modes = "OpExecutionMode %main RoundingModeRTZ 16 OpExecutionMode %main DenormPreserve 16",
                  .decorations = R"(OpDecorate %rounded FPRoundingMode RTE
                                    OpDecorate %Halves ArrayStride 2
                                    OpDecorate %HalfBuffer Block
                                    OpMemberDecorate %HalfBuffer 0 Offset 0
                                    OpDecorate %values DescriptorSet 0 OpDecorate %values Binding 2
                                    OpDecorate %halves DescriptorSet 0 OpDecorate %halves Binding 3)",
                  .declarations = R"(%half = OpTypeFloat 16
                                   %Halves = OpTypeRuntimeArray %half
                               %HalfBuffer = OpTypeStruct %Halves
                            %HalvesPointer = OpTypePointer StorageBuffer %HalfBuffer
                              %HalfPointer = OpTypePointer StorageBuffer %half
                                   %values = OpVariable %BufferPointer StorageBuffer
                                   %halves = OpVariable %HalvesPointer StorageBuffer)",
                  .body = R"(%source = OpAccessChain %WordPointer %values %u0 %id
                               %bits = OpLoad %uint %source
                              %value = OpBitcast %float %bits
                            %rounded = OpFConvert %half %value
                             %target = OpAccessChain %HalfPointer %halves %u0 %id
                                       OpStore %target %rounded
                          %quantized = OpQuantizeToF16 %float %value
                             %result = OpBitcast %uint %quantized
                                       PUT %result
                                       OpReturn)",
                  .minorVersion = 4})
      .workgroup(uint32_t(values.size()))
      .groups(1)
      .buffer({0, 2}, bytesOf(values))
      .buffer({0, 3}, Bytes(2 * values.size()), bytesOf(halves))
      .expect([&](Lane& lane) {
        const Real rounded = kHalf.decode(halves[lane.id]);
        putBits(lane, kFloat, std::fabs(rounded) < smallestNormal(kHalf) ? 0 : rounded);
      });
}

TEST(FloatControls, DenormalsAreKeptOrFlushed) {
  constexpr const char* kGlsl = R"(void check(T a, T b) {
    put(a + b); put(a * T(0.5)); put(a * T(1)); put(-a); put(abs(a)); put(max(a, a)); put(ldexp(a, 0));
  })";
  for (const Scalar type : kFloatTypes) {
    const Real normal = smallestNormal(type);
    const auto pair = [&](Real a, Real b) { return Pair{type.encode(a * normal), type.encode(b * normal)}; };
    const std::vector<Pair> pairs = {pair(0.25, 0.5), pair(1.5, -1), pair(-0.5, 2)};
    for (const Mode mode : {Mode::KeepDenormals, Mode::FlushDenormals}) {
      const auto flush = [&](Real x) { return mode == Mode::FlushDenormals && std::fabs(x) < normal ? 0 : x; };
      expectOnPairs(type, mode, kGlsl, pairs, [&](Lane& lane, Real first, Real second) {
        const Real a = flush(first);
        for (const Real result : {a + flush(second), a / 2, a, -a, std::fabs(a), a, a}) lane.put(type, flush(result));
      });
    }
  }
}

TEST(FloatControls, AFlushedHalfStaysFlushedInSinglePrecision) {
  expectOnPairs(kHalf, Mode::FlushDenormals, "void check(T a, T b) { put(float(a) * float(b)); }", {{0x0100, 0x4000}},
                [](Lane& lane, Real, Real) { lane.put(0.0F); });
}

TEST(FloatControls, SignedZerosInfinitiesAndNansSurviveRewrites) {
  constexpr const char* kGlsl = R"(void check(T a, T b) {
    T zero = T(0);
    T results[] = {a + zero, a * zero, a - a, zero - a, fma(a, b, zero), a * T(a < b)};
    for (int i = 0; i < 6; ++i) put(isnan(results[i]) ? T(7) : results[i]);
  })";
  for (const Scalar type : kFloatTypes) {
    std::vector<Pair> pairs;
    for (const Real a : {-0.0L, 0.0L, -3.0L, HUGE_VALL, Real(NAN)}) pairs.push_back({type.encode(a), type.encode(-4)});
    expectOnPairs(type, Mode::KeepSpecialValues, kGlsl, pairs, [&](Lane& lane, Real a, Real b) {
      const volatile Real zero = 0;
      const volatile Real same = a;
      for (const Real result : {a + zero, a * zero, a - same, zero - a, a * b + zero, a * Real(a < b)})
        putBits(lane, type, std::isnan(result) ? 7 : result);
    });
  }
}

// The square's last bits are lost unless the multiplication is fused with the subtraction.
TEST(FloatControls, NoContractionRoundsTheProduct) {
  for (const Scalar type : kFloatTypes) {
    const Real step = type.width == 16 ? 0x1p-6 : type.width == 32 ? 0x1p-13 : 0x1p-28;
    expectOnPairs(type, Mode::RoundToNearest, "void check(T a, T b) { precise T rest = a * a - b; put(rest); }",
                  {{type.encode(1 + step), type.encode(1 + 2 * step)}},
                  [&](Lane& lane, Real, Real) { lane.put(type, 0); });
  }
}

// Each sum needs more digits than a single has, which is what the oldest chips compute halves in.
TEST(FloatControls, ASumOfHalvesFarApartRoundsTowardsZero) {
  expectOnPairs(kHalf, Mode::RoundToZero, "void check(T a, T b) { put(a + b); put(fma(b, T(2), a)); }",
                {{0x6800, 0x8001}, {0xf800, 0x0400}}, [](Lane& lane, Real a, Real b) {
                  lane.put(truncated(kHalf, a + b));
                  lane.put(truncated(kHalf, a + 2 * b));
                });
}

TEST(FloatControls, AChoiceOfConstantsRoundsTowardsZero) {
  Shader(declare(Mode::RoundToZero, 32) + R"(void main() {
    bool odd = inputs[id] % 2 == 1;
    put((odd ? 1.0 : 3.0) * 0.1);
    put(float(odd ? 0xffffffffu : 0x1ffffffu));
    put(float(odd ? 0.1lf : 0.2lf));
  })")
      .expect([](Lane& lane) {
        const bool odd = inputs[lane.id] % 2 == 1;
        for (const Real exact :
             {(odd ? 1 : 3) * Real(0.1F), Real(odd ? 0xffffffffU : 0x1ffffffU), Real(odd ? 0.1 : 0.2)})
          lane.put(truncated(kFloat, exact));
      });
}

TEST(FloatControls, OperationsThatChangeNoNormalHalfStillFlush) {
  constexpr const char* kGlsl = R"(void check(T a, T b) {
    put(packFloat2x16(unpackFloat2x16(packFloat2x16(f16vec2(a, b))) * f16vec2(1)));
    put(fma(a, T(1), -T(0)));
  })";
  expectOnPairs(kHalf, Mode::FlushDenormals, kGlsl, {{0x0100, 0x0001}}, [](Lane& lane, Real, Real) {
    lane.put(0U);
    lane.put(kHalf, 0);
  });
}

}  // namespace
}  // namespace wavecc::shaders
