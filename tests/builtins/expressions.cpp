#include "expressions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numbers>
#include <utility>

#include "harness/ir/edge_values.h"
#include "ir/evaluate.h"

namespace wavecc::test {
namespace {

constexpr uint32_t kLanesPerGroup = 64;
constexpr uint32_t kQuickSamples = 1500;

constexpr const char* kKernel = R"(
kernel void k{index}(global const ulong* in, global {result}* out) {{
  typedef {type} T; typedef {type}2 T2; typedef {type}3 T3; typedef {bits} U; typedef {bits}2 U2;
  in += 4 * get_global_id(0);
  T x = as_{type}((U)in[0]), y = as_{type}((U)in[1]), z = as_{type}((U)in[2]), w;
  int n = in[3], e;
  out[get_global_id(0)] = {text};
}})";

std::vector<uint64_t> edgesOf(const NumberType& type) {
  const uint64_t sign = uint64_t{1} << (ir::bitsOf(type.width) - 1);
  if (!type.precision) return {0, 1, 2, sign - 1, sign, sign + 1, 2 * sign - 2, 2 * sign - 1};
  const uint64_t infinity = ir::floatBits(type.width, INFINITY);
  std::vector<uint64_t> edges = {1, infinity - 1, infinity + 1, uint64_t{1} << (type.precision - 1)};
  for (const double number : {0.0, 0.5, 1.0, 2.0, 3.0, double{INFINITY}})
    edges.push_back(ir::floatBits(type.width, number));
  for (size_t i = edges.size(); i-- > 0;) edges.push_back(edges[i] | sign);
  return edges;
}

uint64_t randomFloat(harness::EdgeValues& random, ir::Type width) {
  constexpr double kRanges[] = {1, 4, 16, 200, 1100, 0x1p18};
  const double unit = std::ldexp(double(int64_t(random.next())), -63);
  const auto near = [&](double number) { return ir::floatBits(width, number) + random.below(5) - 2; };
  switch (random.below(8)) {
    case 0: return random.real(width);
    case 1: return random.next();
    case 2: return near(std::numbers::pi / 2 * (1 + random.below(1U << random.below(20))));
    case 3: return near(std::ldexp(std::copysign(1, unit), int(random.below(70)) - 3));
    case 4: return ir::floatBits(width, std::ldexp(unit, -int(random.below(40))) + random.below(2));
    default: return ir::floatBits(width, unit * kRanges[random.below(std::size(kRanges))]);
  }
}

}  // namespace

long double NumberType::valueOf(uint64_t bits) const {
  bits &= lowBits(ir::bitsOf(width));
  if (precision) return ir::floatValue(width, bits);
  return isSigned ? static_cast<long double>(signExtend(bits, ir::bitsOf(width))) : static_cast<long double>(bits);
}

long double NumberType::lastPlace(long double number) const {
  const int exponent = std::isfinite(number) && number != 0 ? ilogbl(number) : -greatestExponent;
  return ldexpl(1, std::max(exponent, 1 - greatestExponent) + 1 - precision);
}

std::vector<Operands> sampleOperands(const NumberType& type) {
  harness::EdgeValues random(1);
  const auto number = [&] {
    return (type.precision ? randomFloat(random, type.width) : random.integer(type.width)) &
           lowBits(ir::bitsOf(type.width));
  };
  const auto power = [&] { return random.below(4) ? uint64_t{random.below(41)} - 20 : random.integer(ir::Type::B32); };
  std::vector<Operands> samples;
  const std::vector<uint64_t> edges = edgesOf(type);
  for (const uint64_t x : edges)
    for (size_t i = 0; i < edges.size(); ++i) samples.push_back({x, edges[i], number(), i - edges.size() / 2});

  const char* wanted = std::getenv("WAVECC_MATHS_SAMPLES");
  const uint32_t count =
      roundUp(uint32_t(samples.size()) + (wanted ? std::stoi(wanted) : kQuickSamples), kLanesPerGroup);
  while (samples.size() < count) samples.push_back({number(), number(), number(), power()});
  return samples;
}

std::vector<std::vector<uint64_t>> evaluate(const std::vector<Expression>& expressions, const Build& build) {
  std::string source;
  for (size_t i = 0; i < expressions.size(); ++i) {
    const auto& [text, operands, result] = expressions[i];
    source += fmt::format(kKernel, fmt::arg("index", i), fmt::arg("result", result.name),
                          fmt::arg("type", operands.name), fmt::arg("bits", operands.bitsName), fmt::arg("text", text));
  }
  Program program(source, build);

  std::map<std::string, std::pair<uint64_t, uint32_t>> inputs;
  std::vector<std::vector<uint64_t>> results;
  for (const auto& [text, operands, result] : expressions) {
    auto& [input, count] = inputs[operands.name];
    if (!input) {
      const std::vector<Operands> samples = sampleOperands(operands);
      input = program.upload(samples);
      count = uint32_t(samples.size());
    }
    const size_t bytes = ir::bytesOf(result.width);
    const uint64_t output = program.allocate(count * bytes);
    program.run(fmt::format("k{}", results.size()), {input, output}, count, kLanesPerGroup);
    const std::vector<std::byte> packed = program.download<std::byte>(output, count * bytes);
    std::vector<uint64_t>& widened = results.emplace_back(count);
    for (size_t i = 0; i < count; ++i) std::memcpy(&widened[i], &packed[i * bytes], bytes);
  }
  return results;
}

}  // namespace wavecc::test
