#include "shaders/support/table.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

namespace wavecc::shaders {
namespace {

constexpr uint32_t kSamples = 512;
constexpr uint32_t kUniformEvery = 7;  // Of the samples; and likewise for constants.
constexpr uint32_t kConstantEvery = 73;

// Every pair of edges comes first.
std::vector<Operands> samples(const std::vector<uint64_t>& edges, const std::function<uint64_t(uint64_t)>& random) {
  std::vector<Operands> all;
  for (const uint64_t a : edges) {
    for (const uint64_t b : edges) all.push_back({a, b, edges[scramble(all.size()) % edges.size()]});
  }
  for (uint64_t seed = 0; all.size() < kSamples; seed += 3) {
    all.push_back({random(scramble(seed)), random(scramble(seed + 1)), random(scramble(seed + 2))});
  }
  return all;
}

std::vector<Operands> floatSamples(Scalar type, std::initializer_list<Real> edges, int widestExponent) {
  std::vector<uint64_t> bits;
  for (const Real edge : edges) bits.push_back(type.encode(edge));
  return samples(bits, [&](uint64_t random) {
    const Real unit = std::ldexp(Real(int64_t(random)), -63);
    const uint64_t choice = scramble(random);
    const int exponent = int(choice / 4 % (2 * widestExponent)) - widestExponent;
    const Real wide = std::ldexp(unit + std::copysign(1, unit), exponent);
    return type.encode(std::array{unit, unit * 3.14L, unit * 9, wide}[choice % 4]);
  });
}

}  // namespace

std::vector<Operands> integerSamples(Scalar type) {
  const uint64_t top = uint64_t{1} << (type.width - 1);
  const uint64_t half = uint64_t{1} << type.width / 2;
  return samples({0, 1, 2, 3, 7, 10, half - 1, half, half + 1, top - 1, top, top + 1, -half, -7UL, -2UL, -1UL},
                 [&](uint64_t random) {
                   const uint64_t choice = scramble(random);
                   return choice % 3 == 0 ? random : uint64_t(int64_t(random) >> (63 - choice / 3 % type.width));
                 });
}

std::vector<Operands> ordinarySamples(Scalar type) {
  return floatSamples(type, {0, 1, -1, 0.5, -0.5, 2, 1.5, -2.5, 3, 100}, type.width == 16 ? 12 : 40);
}

std::vector<Operands> extremeSamples(Scalar type) {
  const Real infinity = HUGE_VALL;
  const Real greatest = type.decode(type.encode(infinity) - 1);
  const Real whole = std::ldexp(1, type.width == 16 ? 10 : type.width == 32 ? 23 : 52);
  return floatSamples(type,
                      {0, -0.0, 1, -1, 0.5, -1.5, 2.5, type.decode(type.encode(0.5) - 1), whole - 0.5, -whole - 1,
                       greatest, -greatest, 16 / greatest, infinity, -infinity, NAN},
                      type.width == 16 ? 14 : 66);
}

std::string defineType(Scalar type) {
  const char* conversion = !type.isFloat()    ? "T(bits)"
                           : type.width == 16 ? "uint16BitsToFloat16(uint16_t(bits))"
                           : type.width == 32 ? "uintBitsToFloat(uint(bits))"
                                              : "uint64BitsToDouble(bits)";
  return fmt::format(
      "#define T {}\n#define T2 {}\n#define T3 {}\n#define T4 {}\nT fromBits(uint64_t bits) {{ return {}; }}\n",
      type.name(), type.name(2), type.name(3), type.name(4), conversion);
}

void expectFormulas(Scalar type, const std::vector<Operands>& samples, const std::vector<Formula>& formulas,
                    const std::string& declarations) {
  std::string glsl = defineType(type) + declarations + R"(
    layout(binding = 2) readonly buffer Samples { uint64_t samples[][3]; };
    void evaluate(uint64_t x, uint64_t y, uint64_t z) {
      T a = fromBits(x), b = fromBits(y), c = fromBits(z);)";
  std::vector<std::vector<Expected>> expected(samples.size());
  for (const Formula& formula : formulas) {
    glsl += fmt::format("put({});\n", formula.glsl);
    size_t defined = 0;
    for (size_t i = 0; i < samples.size(); ++i) {
      defined += expected[i].emplace_back(formula.host(samples[i])).kind != Expected::Kind::Anything;
    }
    EXPECT_GE(defined, samples.size() / 16) << formula.glsl << " is hardly tested on " << type.name();
  }
  glsl += fmt::format(R"(}}
    void main() {{
      evaluate(samples[id][0], samples[id][1], samples[id][2]);
      [[dont_unroll]] for (uint k = group * 64u; k < group * 64u + 64u; k += {0}u) {{
        if (k == id) evaluate(samples[k][0], samples[k][1], samples[k][2]);
      }})",
                      kUniformEvery);
  for (uint32_t i = kConstantEvery; i < samples.size(); i += kConstantEvery) {
    glsl += fmt::format("if (id == {}) evaluate({}ul, {}ul, {}ul);\n", i, samples[i][0], samples[i][1], samples[i][2]);
  }

  const auto isUniform = [](uint32_t id) { return id % 64 % kUniformEvery == 0; };
  Shader(glsl + "}")
      .workgroup(64)
      .groups(samples.size() / 64)
      .buffer({0, 2}, bytesOf(samples))
      .nameResults([&](uint32_t id, uint32_t result) {
        const size_t way = result / formulas.size();
        const auto show = [&](size_t operand) {
          const uint64_t bits = samples[id][operand];
          return type.isFloat() ? fmt::format("{}", double(type.decode(bits)))
                                : fmt::format("{:#x}", uint64_t(type.wrap(bits)));
        };
        return fmt::format("{} of {} {} {}, {}, {}", formulas[result % formulas.size()].glsl,
                           way == 0                    ? "divergent"
                           : way == 1 && isUniform(id) ? "uniform"
                                                       : "constant",
                           type.name(), show(0), show(1), show(2));
      })
      .expect([&](Lane& lane) {
        const std::vector<Expected>& row = expected[lane.id];
        for (int ways = 1 + isUniform(lane.id) + (lane.id > 0 && lane.id % kConstantEvery == 0); ways > 0; --ways) {
          lane.results.insert(lane.results.end(), row.begin(), row.end());
        }
      });
}

}  // namespace wavecc::shaders
