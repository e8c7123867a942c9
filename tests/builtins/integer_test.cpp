// OpenCL's functions of integers, and its conversions, against wider arithmetic on the host.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <optional>

#include "expressions.h"
#include "ir/evaluate.h"
#include "support/bits.h"

namespace wavecc::test {
namespace {

__extension__ using Wide = __int128;
__extension__ using WideUnsigned = unsigned __int128;

struct Arguments {
  Wide x, y, z;
  unsigned width;
  Wide least, greatest;

  Wide saturated(Wide value) const { return std::clamp(value, least, greatest); }
  uint64_t bits() const { return uint64_t(x) & lowBits(width); }
  Wide highProduct() const { return Wide(WideUnsigned(x) * WideUnsigned(y) >> width); }
  // Only a product of two ulongs can overflow the host.
  Wide saturatedSum() const { return least == 0 && highProduct() != 0 ? greatest : saturated(x * y + z); }
};

Arguments argumentsOf(const NumberType& type, const Operands& bits) {
  const unsigned width = ir::bitsOf(type.width);
  const Wide greatest = lowBits(width - type.isSigned);
  const auto value = [&](unsigned i) { return Wide(type.valueOf(bits[i])); };
  return {value(0), value(1), value(2), width, type.isSigned ? -greatest - 1 : 0, greatest};
}

struct Row {
  const char* text;
  Wide (*reference)(const Arguments&);
};

// clang-format off
#define ROW(text, ...) \
  Row{text, [](const Arguments& a) -> Wide { [[maybe_unused]] const auto& [x, y, z, width, least, greatest] = a; return __VA_ARGS__; }}
constexpr Row kRows[] = {
    ROW("abs(x)",             x < 0 ? -x : x),
    ROW("abs_diff(x, y)",     x < y ? y - x : x - y),
    ROW("add_sat(x, y)",      a.saturated(x + y)),
    ROW("sub_sat(x, y)",      a.saturated(x - y)),
    ROW("hadd(x, y)",         (x + y) >> 1),
    ROW("rhadd(x, y)",        (x + y + 1) >> 1),
    ROW("clamp(x, min(y, z), max(y, z))", std::clamp(x, std::min(y, z), std::max(y, z))),
    ROW("clz(x)",             width - std::bit_width(a.bits())),
    ROW("ctz(x)",             x ? std::countr_zero(a.bits()) : int(width)),
    ROW("popcount(x)",        std::popcount(a.bits())),
    ROW("mul_hi(x, y)",       a.highProduct()),
    ROW("mad_hi(x, y, z)",    a.highProduct() + z),
    ROW("mad_sat(x, y, z)",   a.saturatedSum()),
    ROW("rotate(x, y)",       Wide((WideUnsigned(a.bits()) << width | a.bits()) << (y & (width - 1)) >> width)),
    ROW("bitselect(x, y, z)", (x & ~z) | (y & z)),
    ROW("select(x, y, z)",    z ? y : x),
    ROW("select((T2)x, (T2)y, (T2)z).y", z >> (width - 1) ? y : x),
    ROW("shuffle2((T2)(x, 1), (T2)(y, 3), (U2)((U)z)).x", z & 1 ? z & 3 : z & 2 ? y : x),
    ROW("upsample((char)x, (uchar)y) >> 4", int16_t((x & 0xff) << 8 | (y & 0xff)) >> 4),
    ROW("mad24((int)(short)x, (int)(char)y, 5)", int16_t(x) * int8_t(y) + 5),
};
#undef ROW
// clang-format on

// Gives the bits of the result, or nothing where OpenCL allows any.
using Reference = std::function<std::optional<uint64_t>(const Operands&)>;

void check(const std::vector<Expression>& expressions, const std::vector<Reference>& references, const Build& build) {
  const std::vector<std::vector<uint64_t>> results = evaluate(expressions, build);
  for (size_t index = 0; index < expressions.size(); ++index) {
    const auto& [text, from, to] = expressions[index];
    const std::vector<Operands> samples = sampleOperands(from);
    for (size_t i = 0; i < samples.size(); ++i) {
      const std::optional<uint64_t> expected = references[index](samples[i]);
      const uint64_t actual = results[index][i];
      if (!expected || actual == (*expected & lowBits(ir::bitsOf(to.width)))) continue;
      if (std::isnan(to.valueOf(actual)) && std::isnan(to.valueOf(*expected))) continue;
      ADD_FAILURE() << fmt::format("{} {} of {:#x} is {:#x}, not {:#x}", from.name, text, fmt::join(samples[i], ", "),
                                   actual, *expected);
      break;
    }
  }
}

TEST(Integers, EveryFunctionOfEveryTypeIsExact) {
  std::vector<Expression> expressions;
  std::vector<Reference> references;
  for (const NumberType& type : kIntegerTypes) {
    for (const Row& row : kRows) {
      expressions.push_back({row.text, type, type});
      references.emplace_back([&](const Operands& bits) { return uint64_t(row.reference(argumentsOf(type, bits))); });
    }
  }
  check(expressions, references, {.options = "-cl-std=CL3.0"});
}

const Build kOtherToolchain = {.toolchain = harness::Toolchain{15, 0}};

struct Rounding {
  const char* suffix;
  long double (*round)(long double);
};
constexpr Rounding kRoundings[] = {{"_rte", rintl}, {"_rtz", truncl}, {"_rtp", ceill}, {"_rtn", floorl}};

// A long double holds every value of every type.
uint64_t roundToFloat(const NumberType& type, long double value, const Rounding& rounding) {
  const long double limit = ldexpl(1, type.greatestExponent + 1);
  if (std::isfinite(value)) value = std::clamp(value, nextafterl(-limit, 0), nextafterl(limit, 0));
  const long double place = type.lastPlace(value);
  return ir::floatBits(type.width, double(rounding.round(value / place) * place));
}

std::optional<uint64_t> roundToInteger(const NumberType& type, long double value, const Rounding& rounding,
                                       bool saturates) {
  const Arguments range = argumentsOf(type, {});
  const long double whole = rounding.round(value);
  const long double bounded = std::isnan(value) ? 0 : std::clamp<long double>(whole, range.least, range.greatest);
  return saturates || bounded == whole ? std::optional(uint64_t(Wide(bounded))) : std::nullopt;
}

TEST(Conversions, RoundInEveryDirectionAndSaturate) {
  std::vector<Expression> expressions;
  std::vector<Reference> references;
  const auto add = [&](const NumberType& from, const NumberType& to, const Rounding& rounding, bool saturates) {
    expressions.push_back(
        {fmt::format("convert_{}{}{}(x)", to.name, saturates ? "_sat" : "", rounding.suffix), from, to});
    references.emplace_back([&, saturates](const Operands& bits) {
      const long double value = from.valueOf(bits[0]);
      return to.precision ? roundToFloat(to, value, rounding) : roundToInteger(to, value, rounding, saturates);
    });
  };
  for (const NumberType& real : kFloatTypes) {
    for (const Rounding& rounding : kRoundings) {
      for (const NumberType& other : kFloatTypes) add(other, real, rounding, false);
      for (const NumberType& integer : kIntegerTypes) {
        add(integer, real, rounding, false);
        add(real, integer, rounding, true);
        if (&rounding == &kRoundings[real.precision % 4]) add(real, integer, rounding, false);
      }
    }
  }
  check(expressions, references, {harness::modeInTurn(1, 64)});
}

// The front end makes casts of these, and llvm-spirv makes SPIR-V's own saturating instructions.
TEST(Conversions, SaturateBetweenIntegers) {
  std::vector<Expression> expressions;
  std::vector<Reference> references;
  for (const NumberType& from : kIntegerTypes) {
    for (const NumberType& to : kIntegerTypes) {
      const char* form = from.width < to.width ? "convert_{}_sat(x)" : "convert_{}2_sat((T2)(1, x)).y";
      expressions.push_back({fmt::format(fmt::runtime(form), to.name), from, to});
      references.emplace_back(
          [&](const Operands& bits) { return roundToInteger(to, from.valueOf(bits[0]), kRoundings[0], true); });
    }
  }
  check(expressions, references, {});
  check(expressions, references, kOtherToolchain);
}

TEST(Conversions, HalvesAreStoredWithEveryRounding) {
  std::vector<Expression> expressions;
  std::vector<Reference> references;
  for (const NumberType& from : {kFloat, kDouble}) {
    for (const Rounding& rounding : kRoundings) {
      for (const auto& [store, load] : {std::pair("vstore_half{}(x, 3, h)", "vload_half2(1, h).y"),
                                        std::pair("vstore_half3{}((T3)(0, x, 0), 1, h)", "vload_half(4, h)"),
                                        std::pair("vstorea_half3{}((T3)(x, 0, 0), 1, h)", "vloada_half3(1, h).x")}) {
        const std::string text = fmt::format("({{ ushort8 room = 0; half* h = (half*)&room; {}; {}; }})",
                                             fmt::format(fmt::runtime(store), rounding.suffix), load);
        expressions.push_back({text, from, kHalf});
        references.emplace_back(
            [from, &rounding](const Operands& bits) { return roundToFloat(kHalf, from.valueOf(bits[0]), rounding); });
      }
    }
  }
  check(expressions, references, {harness::modeInTurn(2, 32)});
  check(expressions, references, kOtherToolchain);
}

}  // namespace
}  // namespace wavecc::test
