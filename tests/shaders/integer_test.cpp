// Integer operations at every width, on edge cases and random operands.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "shaders/support/table.h"

namespace wavecc::shaders {
namespace {

struct Row {
  const char* glsl;
  std::optional<Wide> (*host)(Scalar, Wide, Wide, Wide);  // Nothing where the result is undefined.
};

#define ROW(glsl, host)                                                     \
  Row {                                                                     \
    glsl,                                                                   \
        []([[maybe_unused]] Scalar type, Wide a, [[maybe_unused]] Wide b,   \
           [[maybe_unused]] Wide c) -> std::optional<Wide> { return host; } \
  }
#define SAME(formula) ROW(#formula, formula)

using std::max;
using std::min;

Wide bitsOf(Scalar type, Wide a) { return a & ((Wide{1} << type.width) - 1); }
Wide product(Wide a, Wide b, Wide addend = 0) { return Wide(__uint128_t(a) * __uint128_t(b) + __uint128_t(addend)); }
Wide modulo(Wide a, Wide b) { return (a % b + b) % b; }

std::optional<Wide> divided(Scalar type, Wide a, Wide b, Wide (*operation)(Wide, Wide)) {
  if (b == 0 || (a == type.least() && b == -1)) return std::nullopt;
  return operation(a, b);
}

Wide reversed(Scalar type, Wide a) {
  Wide result = 0;
  for (uint32_t bit = 0; bit < type.width; ++bit) result = result << 1 | (a >> bit & 1);
  return result;
}

// FIELD in the shader: an offset, and a count that may be anything from none to all the remaining bits.
std::pair<uint32_t, uint32_t> field(Scalar type, Wide b, Wide c) {
  const auto offset = uint32_t(b & (type.width - 1));
  return {offset, uint32_t(c & 127) % (type.width - offset + 1)};
}

Wide extracted(Scalar type, Wide a, Wide b, Wide c) {
  const auto [offset, count] = field(type, b, c);
  return count == 0 ? 0 : Scalar{type.kind, count}.wrap(a >> offset);
}

Wide inserted(Scalar type, Wide a, Wide b, Wide c) {
  const auto [offset, count] = field(type, b, c);
  const Wide mask = ((Wide{1} << count) - 1) << offset;
  return (a & ~mask) | (~a << offset & mask);
}

const Row kEveryType[] = {
    SAME(a + b),
    SAME(a - b),
    SAME(a + b + c),
    SAME(-a),
    SAME(~a),
    SAME(a& b),
    SAME(a | b),
    SAME(a ^ b),
    SAME(a & ~b),
    SAME((a & b) | (~a & c)),
    SAME((a ^ b) + c),
    SAME(a < b),
    SAME(a <= b),
    SAME(a > b),
    SAME(a >= b),
    SAME(a == b),
    SAME(a != b),
    SAME(a < b ? c : a),
    SAME(min(a, b)),
    SAME(max(a, b)),
    SAME(min(a, min(b, c))),
    SAME(max(a, max(b, c))),
    ROW("clamp(a, b, c)", b <= c ? std::optional(min(max(a, b), c)) : std::nullopt),
    ROW("a * b", product(a, b)),
    ROW("a * c + b", product(a, c, b)),
    ROW("a * T(9)", a * 9),
    ROW("a + b < a", type.wrap(a + b) < a),
    ROW("(a - b) >> 1", type.wrap(a - b) >> 1),
    ROW("a << (b & LAST)", a << (b & (type.width - 1))),
    ROW("a >> (b & LAST)", a >> (b & (type.width - 1))),
    ROW("a << uint8_t(c & LAST)", a << (c & (type.width - 1))),
    ROW("a >> uint64_t(c & LAST)", a >> (c & (type.width - 1))),
    ROW("a >> LAST", a >> (type.width - 1)),
    ROW("(a << 3) + b", a * 8 + b),
    ROW("(a << 5) >> 6", type.wrap(a * 32) >> 6),
    ROW("a / b", divided(type, a, b, [](Wide x, Wide y) { return x / y; })),
    ROW("a % b", divided(type, a, b, modulo)),
    ROW("a / T(7)", a / 7),
    ROW("a / T(10)", a / 10),
    ROW("a / T(16)", a / 16),
    ROW("a / T(-3)", a / type.wrap(-3)),
    ROW("a % T(7)", modulo(a, 7)),
    ROW("a % T(16)", modulo(a, 16)),
    ROW("multiplyExtended(a, b).high", product(a, b) >> type.width),
    ROW("min(max(a, b), c)", std::min(std::max(a, b), c)),
    ROW("max(min(a, b), c)", std::max(std::min(a, b), c)),
    ROW("countBits(a)", std::popcount(uint64_t(bitsOf(type, a)))),
    ROW("reverseBits(a)", reversed(type, a)),
    ROW("extractField(a, FIELD)", extracted(type, a, b, c)),
    ROW("insertField(a, ~a, FIELD)", inserted(type, a, b, c)),
};

const Row kSigned[] = {
    ROW("abs(a)", a < 0 ? -a : a),
    ROW("sign(a)", (a > 0) - (a < 0)),
    ROW("remainder(a, b)", divided(type, a, b, [](Wide x, Wide y) { return x % y; })),
    ROW("remainder(a, T(8))", a % 8),
    ROW("remainder(a, T(-5))", a % -5),
    ROW("a % T(-4)", modulo(a, -4)),
    ROW("a / T(-8)", a / -8),
};

const Row kUnsigned[] = {
    ROW("addCarry(a, b).low", a + b),
    ROW("addCarry(a, b).high", (a + b) >> type.width),
    ROW("subtractBorrow(a, b).low", a - b),
    ROW("subtractBorrow(a, b).high", a < b),
};

const Row kWords[] = {
    ROW("findLSB(a)", a == 0 ? -1 : std::countr_zero(uint32_t(a))),
    ROW("findMSB(a)", int(std::bit_width(uint32_t(a < 0 ? ~a : a))) - 1),
    ROW("(a & 0xffffff) * (b & 0xffffff) + c", (a & 0xffffff) * (b & 0xffffff) + c),
    ROW("(a >> 8) * (b >> 8)", (a >> 8) * (b >> 8)),
    ROW("(a >> 7) * (b >> 16)", (a >> 7) * (b >> 16)),
};

constexpr const char* kDeclarations = R"(
  #define LAST T({0} - 1)
  #define FIELD uint(b & LAST), uint(c & T(127)) % ({0}u - uint(b & LAST) + 1u)
  struct Pair {{ T low; T high; }};
  spirv_instruction(id = 138) T remainder(T a, T b);
  spirv_instruction(id = 149) Pair addCarry(T a, T b);
  spirv_instruction(id = 150) Pair subtractBorrow(T a, T b);
  spirv_instruction(id = {1}) Pair multiplyExtended(T a, T b);
  spirv_instruction(id = 201) T insertField(T a, T b, uint offset, uint count);
  spirv_instruction(id = {2}) T extractField(T a, uint offset, uint count);
  spirv_instruction(id = 204) T reverseBits(T a);
  spirv_instruction(id = 205) T countBits(T a);
)";

void expectRows(Scalar type) {
  std::vector<Formula> formulas;
  const auto add = [&](std::span<const Row> rows) {
    for (const Row& row : rows) {
      formulas.push_back({fmt::format("T({})", row.glsl), [=](const Operands& bits) {
                            const auto value =
                                row.host(type, type.wrap(bits[0]), type.wrap(bits[1]), type.wrap(bits[2]));
                            return value ? Expected::exactly(uint64_t(type.wrap(*value))) : Expected::anything();
                          }});
    }
  };
  add(kEveryType);
  add(type.isSigned() ? std::span<const Row>(kSigned) : kUnsigned);
  if (type.width == 32) add(kWords);
  expectFormulas(
      type, integerSamples(type), formulas,
      fmt::format(fmt::runtime(kDeclarations), type.width, type.isSigned() ? 152 : 151, type.isSigned() ? 202 : 203));
}

TEST(Integers, UnsignedOperationsAreExact) {
  for (const Scalar type : std::span(kIntegerTypes).first(4)) expectRows(type);
}

TEST(Integers, SignedOperationsAreExact) {
  for (const Scalar type : std::span(kIntegerTypes).last(4)) expectRows(type);
}

struct DotProduct {
  uint32_t opcode;  // Three more is the form that adds and saturates.
  Scalar::Kind left;
  Scalar::Kind right;
  uint32_t elementWidth;
  uint32_t elements;
  uint32_t resultWidth;
  bool isPacked = false;

  Scalar result() const { return {left, resultWidth}; }

  Wide sum(const Operands& bits) const {
    Wide total = 0;
    for (uint32_t shift = 0; shift < elements * elementWidth; shift += elementWidth) {
      total += Scalar{left, elementWidth}.wrap(bits[0] >> shift) * Scalar{right, elementWidth}.wrap(bits[1] >> shift);
    }
    return total;
  }

  std::string operandType(Scalar::Kind kind) const {
    return isPacked ? "uint" : Scalar{kind, elementWidth}.name(elements);
  }

  std::string operand(Scalar::Kind kind, char name) const {
    std::string parts(1, name);
    for (uint32_t i = 1; i < elements && !isPacked; ++i) parts += fmt::format(", {} >> {}", name, i * elementWidth);
    return fmt::format("{}({})", operandType(kind), parts);
  }
};

void addDotProduct(const DotProduct& dot, bool saturates, std::string& declarations, std::vector<Formula>& formulas) {
  const std::string name = fmt::format("dot{}_{}", dot.opcode + (saturates ? 3 : 0), formulas.size());
  const Scalar result = dot.result();
  declarations += fmt::format(
      "spirv_instruction(capabilities = [6016, 6017, 6018, 6019], id = {}) {} {}({} a, {} b{}{});\n",
      dot.opcode + (saturates ? 3 : 0), result.name(), name, dot.operandType(dot.left), dot.operandType(dot.right),
      saturates ? ", " + result.name() + " c" : "", dot.isPacked ? ", spirv_literal int format" : "");
  formulas.push_back({fmt::format("{}({}, {}{}{})", name, dot.operand(dot.left, 'a'), dot.operand(dot.right, 'b'),
                                  saturates ? ", " + result.name() + "(c)" : "", dot.isPacked ? ", 0" : ""),
                      [=](const Operands& bits) {
                        const Wide sum = dot.sum(bits);
                        if (!saturates) return Expected::exactly(uint64_t(result.wrap(sum)));
                        // Only the last addition may overflow.
                        if (result.wrap(sum) != sum) return Expected::anything();
                        return Expected::exactly(
                            uint64_t(std::clamp(sum + result.wrap(bits[2]), result.least(), result.greatest())));
                      }});
}

TEST(Integers, DotProductsAreExactAndSaturate) {
  using enum Scalar::Kind;
  std::string declarations;
  std::vector<Formula> formulas;
  for (const DotProduct signs :
       {DotProduct{4450, Signed, Signed}, {4451, Unsigned, Unsigned}, {4452, Signed, Unsigned}}) {
    for (const auto [width, elements, result, packed] : std::initializer_list<std::array<uint32_t, 4>>{
             {8, 4, 32, 1}, {8, 4, 64, 1}, {8, 4, 32}, {8, 3, 32}, {8, 2, 16}, {16, 2, 32}, {16, 4, 64}, {32, 2, 64}}) {
      const DotProduct dot{signs.opcode, signs.left, signs.right, width, elements, result, packed != 0};
      for (const bool saturates : {false, true}) addDotProduct(dot, saturates, declarations, formulas);
    }
  }
  std::vector<Operands> samples = integerSamples({Unsigned, 64});
  // Accumulators near the limits of 32 bits.
  for (size_t i = 0; i < samples.size(); i += 3) samples[i][2] = (i << 31) + i % 1000 - 200;
  expectFormulas({Unsigned, 64}, samples, formulas, declarations);
}

}  // namespace
}  // namespace wavecc::shaders
