#include "kernels/random/values.h"

#include <fmt/core.h>

#include <bit>

namespace wavecc::test {
namespace {

enum Shape : uint8_t { Any, Scalar, Vector, PowerOfTwo };

struct Form {
  Shape shape;
  std::string_view pattern;
};

// $T and $S: the type, and its signed twin. $E and $F: their elements. $W: the largest shift.
// $a and $s: an operand of each of those types. $k: a literal. $c: a condition. $i: the index of a component.
// $o and $p: as $a and $s, at another width. $1, $2 and $3: a built-in's name.
constexpr Form kForms[] = {
    {Any, "($T)($a + $a)"},
    {Any, "($T)($a - $a)"},
    {Any, "($T)($a ^ $k)"},
    {Any, "($T)($a & $k)"},
    {Any, "($T)($a | ~$a)"},
    {Scalar, "($T)(1u * $a * $a)"},
    {Scalar, "($T)(1u * $a * $k)"},
    {Vector, "($a * $a)"},
    {Scalar, "($T)(1u * $a << ($a & $W))"},
    {Vector, "($a << $a)"},
    {Any, "($T)($a >> ($k & ($T)$W))"},
    {Any, "as_$T(($S)($s >> ($s & ($S)$W)))"},
    {Scalar, "($T)($a / ($a | 1))"},
    {Any, "($T)($a % ($k | ($T)1))"},
    {Any, "as_$T(($S)($s / ($S)(as_$S($k) & ($S)127 | ($S)1)))"},
    {Scalar, "($T)($s % ($S)($s & ~2 | 1))"},
    {Any, "($T)($c ? $a : $a)"},
    {Scalar, "($T)$c"},
    {Scalar, "($T)-($S)$c"},
    {Vector, "as_$T($a < $a)"},
    {Vector, "($s >= $s ? $a : $a)"},
    {Scalar, "($T)$o"},
    {Scalar, "($T)$p"},
    {Vector, "__builtin_convertvector($o, $T)"},
    {Vector, "__builtin_convertvector($p, $T)"},
    {Any, "SATURATE($T, $E, $o)"},
    {Any, "SATURATE($T, $E, $p)"},
    {Any, "as_$T(SATURATE($S, $F, $o))"},
    {Any, "as_$T(SATURATE($S, $F, $p))"},
    // Both toolchains lose the sign of a comparison's -1 that goes straight to a float.
    {Scalar, "($T)as_uint((float)($p ^ (char)arguments.zero))"},
    {Scalar, "($T)(as_ulong((double)$o) >> 24)"},
    {Scalar, "($T)(long)((float)((int)$o ^ (int)arguments.zero) * 0.75f)"},
    {Vector, "({ $T v_ = $a; v_[$i] = v_[$i] + 1; v_; })"},
    // The optimiser makes intrinsics of these, or integers of odd widths.
    {Scalar, "({ $T x_ = $a, y_ = $a; uint s_ = n1 & $W; ($T)(s_ ? 1u * x_ << s_ | y_ >> ($W + 1 - s_) : x_); })"},
    {Scalar, "({ $T x_ = $a, y_ = x_ + $a; ($T)(y_ + (y_ < x_)); })"},
    {Any, "({ $T x_ = $a, y_ = $a; ($T)(x_ > y_ ? x_ - y_ : ($T)0); })"},
    {Scalar, "({ uint x_ = $a; ($T)(x_ << 24 | (x_ & 0xff00) << 8 | x_ >> 8 & 0xff00 | x_ >> 24); })"},
    {Scalar,
     "({ $T x_ = $a; switch (SELECTOR(x_ & 3)) { case 0: x_ ^= n0; break; case 2: x_ /= 3; case 3: ++x_; } x_; })"},
    {Scalar, "($T)(($c < $c) - ($c != $c))"},
    {Scalar, "($T)($c && $c || $c)"},
    {Scalar, "({ bool b_[3] = {$c, $a & 1, $c}; ($T)(b_[n1 % 3] - b_[1]); })"},
    {Vector, "($T)($E)ANY($s < $s)"},
    {PowerOfTwo, "SHUFFLE($a, $a)"},
    {Any, "CALL($1, $T, $E, $a)"},
    {Any, "as_$T(CALL(abs, $S, $F, $s))"},
    {Any, "CALL($2, $T, $E, $a, $a)"},
    {Any, "CALL($2, $T, $E, $a, $k)"},
    {Any, "as_$T(CALL($2, $S, $F, $s, $s))"},
    {Scalar, "CALL(select, $T, $E, $a, $a, ($T)($a & ($T)6))"},
    {Any, "CALL(rotate, $T, $E, $a, $a)"},
    {Any, "CALL($3, $T, $E, $a, $a, $a)"},
    {Any, "as_$T(CALL($3, $S, $F, $s, $s, $s))"},
};

bool suits(Shape shape, Numbers type) {
  return shape == Any || (shape == Scalar ? type.count == 1 : type.count > 1 && (shape == Vector || type.count != 3));
}

}  // namespace

std::string Numbers::signedName() const {
  constexpr const char* kNames[] = {"char", "short", "int", "long"};
  return kNames[std::countr_zero(elementBytes)] + (count > 1 ? std::to_string(count) : "");
}

Numbers Values::anyType() {
  return {1U << dice_.below(4), dice_.percent(vectorPercent) ? dice_.pick({2U, 2U, 3U, 3U, 4U, 4U, 8U, 16U}) : 1};
}

std::string Values::literal(Numbers type) {
  std::string text;
  for (uint32_t count = dice_.percent(50) ? type.count : 1; count > 0; --count) {
    const uint64_t bits = uint64_t(dice_.integer(8 * type.elementBytes)) & UINT64_MAX >> (64 - 8 * type.elementBytes);
    text += fmt::format("{:#x}{}", bits, count > 1 ? ", " : "");
  }
  return fmt::format("(({})({}))", type.name(), text);
}

std::string Values::below(uint32_t limit) {
  if (dice_.percent(35)) return std::to_string(dice_.below(limit)) + "u";
  return fmt::format("({} % {}u)", leaf({}), limit);
}

std::string Values::spell(const Place& place) {
  std::string text;
  for (size_t i = 0; i < place.text.size(); ++i) {
    if (place.text[i] != '#') {
      text += place.text[i];
    } else if (const uint32_t limit = place.text[++i] - '0'; dice_.percent(50)) {
      text += std::to_string(dice_.below(limit));
    } else {
      text += fmt::format("n{} % {}", dice_.below(2), limit);
    }
  }
  return text;
}

std::string Values::convert(const std::string& text, Numbers from, Numbers to) {
  if (from == to) return text;
  if (from.bytes() == to.bytes() && from.count != 3 && to.count != 3) return fmt::format("as_{}({})", to.name(), text);
  if (from.count == 1) return fmt::format("(({})({}){})", to.name(), to.element().name(), text);
  std::string chosen = text + ".s";
  for (uint32_t i = 0; i < to.count; ++i) chosen += fmt::format("{:x}", dice_.below(from.count));
  if (to.count == 1) return fmt::format("(({}){})", to.name(), chosen);
  return fmt::format("__builtin_convertvector({}, {})", chosen, to.name());
}

std::string Values::leaf(Numbers type) {
  const Place place = dice_.pick(readable);
  return convert(spell(place), place.type, type);
}

std::string Values::expression(Numbers type, uint32_t depth) {
  if (depth == 0 || dice_.percent(25)) return leaf(type);
  Form form = dice_.pick(kForms);
  while (!suits(form.shape, type)) form = dice_.pick(kForms);
  return "(" + expand(form.pattern, type, depth - 1) + ")";
}

std::string Values::condition(uint32_t depth) {
  const Numbers type = anyType().element();
  return expand(dice_.pick({"($a < $a)", "($s <= $s)", "(($a & 4) != 0)", "($a % 3 == 1)", "($a > $k)"}), type, depth);
}

std::string Values::expand(std::string_view pattern, Numbers type, uint32_t depth) {
  // Without optimising, clang 22 may forget to cut a 64-bit value that it knows to be small to less than 32 bits.
  const Numbers other{1U << dice_.below(type.count == 1 && type.elementBytes < 4 ? 3 : 4), type.count};
  const auto substitute = [&](char letter) -> std::string {
    switch (letter) {
      case 'T': return type.name();
      case 'S': return type.signedName();
      case 'E': return type.element().name();
      case 'F': return type.element().signedName();
      case 'W': return std::to_string(8 * type.elementBytes - 1);
      case 'a': return expression(type, depth);
      case 's': return fmt::format("as_{}({})", type.signedName(), expression(type, depth));
      case 'o': return expression(other, depth);
      case 'p': return fmt::format("as_{}({})", other.signedName(), expression(other, depth));
      case 'k': return literal(type);
      case 'c': return condition(depth);
      case 'i': return below(type.count);
      case '1': return dice_.pick({"clz", "ctz", "popcount"});
      case '2': return dice_.pick({"abs_diff", "add_sat", "sub_sat", "hadd", "rhadd", "min", "max", "mul_hi"});
      default: return dice_.pick({"mad_hi", "mad_sat", "bitselect"});
    }
  };
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i)
    text += pattern[i] == '$' ? substitute(pattern[++i]) : std::string{pattern[i]};
  return text;
}

}  // namespace wavecc::test
