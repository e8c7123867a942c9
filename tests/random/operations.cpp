#include "random/operations.h"

#include <fmt/core.h>

namespace wavecc::random {
namespace {

// The result is converted to the operation's type in both languages, and C is compiled with -fwrapv.
constexpr Operation kArithmetic[] = {
    {"ui", "TT", "$0 + $1", "$0 + $1", 10},
    {"ui", "TT", "$0 - $1", "$0 - $1", 5},
    {"ui", "TT", "$0 * $1", "$0 * $1", 4},
    {"ui", "TTT", "$0 * $1 + $2", "$0 * $1 + $2", 2},
    {"ui", "TT", "$0 ^ $1", "$0 ^ $1", 6},
    {"ui", "TT", "$0 & $1", "$0 & $1", 3},
    {"ui", "TT", "$0 | $1", "$0 | $1", 3},
    {"ui", "T", "~$0", "~$0", 2},
    {"ui", "T", "-$0", "-$0"},
    {"ui", "TT", "$0 << ($1 & %T(%W - 1))", "(u64)$0 << ($1 & (%W - 1))", 2},
    {"ui", "TT", "$0 >> ($1 & %T(%W - 1))", "$0 >> ($1 & (%W - 1))", 2},
    {"ui", "TK", "$0 << ($1 & %T(%W - 1))", "(u64)$0 << ($1 & (%W - 1))", 2},
    {"ui", "TK", "$0 >> ($1 & %T(%W - 1))", "$0 >> ($1 & (%W - 1))", 3},
    {"ui", "Tu", "$0 >> ($1 % %Wu)", "$0 >> ($1 % %Wu)"},
    {"ui", "T", "$0 >> (%W / 2)", "$0 >> (%W / 2)"},
    {"ui", "TK", "($0 >> ($1 & %T(%W - 8))) & %T(255)", "($0 >> ($1 & (%W - 8))) & (%T)255"},
    {"u", "TT", "$0 / max($1, %T(1))", "$0 / (%T)most($1, 1)"},
    {"u", "TT", "$0 % max($1, %T(1))", "$0 % (%T)most($1, 1)"},
    {"u", "TK", "$0 / max($1, %T(1))", "$0 / (%T)most($1, 1)"},
    {"u", "TK", "$0 % max($1, %T(1))", "$0 % (%T)most($1, 1)"},
    // The divisor is neither 0 nor -1. Vulkan leaves a remainder of negative operands undefined.
    {"i", "TT", "$0 / (($1 | %T(1)) & %T(-3))", "$0 / (($1 | 1) & -3)"},
    {"i", "TK", "$0 / max($1 & %T(%M), %T(1))", "$0 / (%T)most($1 & %M, 1)"},
    {"i", "TK", "$0 / min($1, %T(-2))", "$0 / (%T)least($1, -2)"},
    {"i", "TT", "($0 & %T(%M)) % max($1, %T(1))", "($0 & %M) % (%T)most($1, 1)"},
    {"ui", "TT", "min($0, $1)", "least($0, $1)", 2},
    {"ui", "TT", "max($0, $1)", "most($0, $1)", 2},
    {"ui", "TKT", "min(max($0, $1), $2)", "least(most($0, $1), $2)"},
    {"ui", "T", "clamp($0, %T(3), %T(100))", "least(most($0, 3), 100)"},
    {"i", "T", "abs($0)", "magnitude($0)"},
    {"i", "T", "sign($0)", "signOf($0)"},
    {"uiw", "T", "bitCount($0)", "__builtin_popcount($0)"},
    {"uiw", "T", "findLSB($0)", "__builtin_ffs($0) - 1"},
    {"uiw", "T", "findMSB($0)", "highestBit($0)"},
    {"uiw", "T", "bitfieldReverse($0)", "reverse($0)"},
    {"uiw", "Tuu", "bitfieldExtract($0, int($1 % 17u), int($2 % 17u))", "extract($0, (%T)-1 < 0, $1 % 17, $2 % 17)", 2},
    {"uiw", "TTuu", "bitfieldInsert($0, $1, int($2 % 17u), int($3 % 17u))", "insert($0, $1, $2 % 17, $3 % 17)"},
    {"buif", "bTT", "$0 ? $1 : $2", "$0 ? $1 : $2", 3},
    {"buif", "TTB", "mix($0, $1, $2)", "$2 ? $1 : $0", 2},
    // Each of these leaves a whole number within the limit. The sign of a zero is never observed.
    {"f", "TTT", "mod($0 * $1 + $2, %S(2 * %L)) - %S(%L)", "wrap($0 * $1 + $2, %L)", 3},
    {"f", "TTT", "mod(fma($0, -$1, $2), %S(2 * %L)) - %S(%L)", "wrap($2 - $0 * $1, %L)", 2},
    {"f", "TT", "fract(($0 - $1) * %S(0.125)) * %S(8)", "wrap($0 - $1, 4) + 4"},
    {"f", "TT", "clamp($0 + $1, %S(-%L), %S(%L))", "fmin(fmax($0 + $1, -%L), %L)", 3},
    {"f", "TT", "clamp(($0 - $1) * %S(0.0625), %S(0), %S(1)) * %S(16)", "fmin(fmax($0 - $1, 0), 16)"},
    {"f", "TT", "abs($0) - abs($1)", "fabs($0) - fabs($1)", 2},
    {"f", "TT", "floor(($0 + $1) * %S(0.5))", "floor(($0 + $1) * 0.5)"},
    {"f", "TT", "ceil(($0 - $1) / %S(4))", "ceil(($0 - $1) / 4)"},
    {"f", "TT", "trunc($0 * $1 / %S(%L))", "trunc($0 * $1 / %L)"},
    {"f", "T", "roundEven($0 * %S(0.75))", "rint($0 * 0.75)"},
    {"f", "TT", "min($0, $1)", "fmin($0, $1)"},
    {"f", "TT", "max($0, $1)", "fmax($0, $1)"},
    {"f", "TT", "step($0, $1)", "$1 >= $0"},
    {"f", "T", "-$0", "-$0", 2},
    {"f", "T", "abs($0)", "fabs($0)"},
    {"f", "T", "sign($0)", "signOf($0)"},
    // Subgroup operations whose result is the same whichever other lanes are active, so the host needs no waves.
    {"uis", "T", "subgroupInclusiveAdd($0) - subgroupExclusiveAdd($0)", "$0"},
    {"uifs", "T", "max(subgroupMin($0), $0)", "$0"},
    {"buifs", "T", "subgroupShuffle($0, gl_SubgroupInvocationID)", "$0"},
    {"uws", "T", "scalarise($0)", "$0"},
    {"bs", "T", "subgroupBallotBitExtract(subgroupBallot($0), gl_SubgroupInvocationID)", "$0"},
    {"bs", "T", "subgroupAll($0) || (subgroupAny($0) && $0)", "$0"},
    {"bs", "TT", "$0 && $1", "$0 && $1", 3},
    {"bs", "TT", "$0 || $1", "$0 || $1", 3},
    {"bs", "TT", "$0 ^^ $1", "$0 != $1"},
    {"bs", "T", "!$0", "!$0", 2},
    {"bv", "T", "not($0)", "!$0"},
};

constexpr Operation kComparisons[] = {
    {"uifs", "TT", "$0 < $1", "$0 < $1", 3},
    {"uifs", "TT", "$0 <= $1", "$0 <= $1"},
    {"uifs", "TT", "$0 > $1", "$0 > $1", 2},
    {"uifs", "TT", "$0 >= $1", "$0 >= $1"},
    {"buifs", "TT", "$0 == $1", "$0 == $1"},
    {"buifs", "TT", "$0 != $1", "$0 != $1"},
    {"uis", "T", "($0 & %T(1)) == %T(0)", "($0 & 1) == 0", 3},
    {"uis", "TK", "($0 & $1) != %T(0)", "($0 & $1) != 0", 2},
    {"uis", "TT", "($0 & %T(3)) == ($1 & %T(3))", "($0 & 3) == ($1 & 3)", 2},
    {"uifv", "TT", "lessThan($0, $1)", "$0 < $1"},
    {"uifv", "TT", "greaterThanEqual($0, $1)", "$0 >= $1"},
    {"buifv", "TT", "notEqual($0, $1)", "$0 != $1"},
};

std::string spell(std::string_view spelling, Type type, const std::string& name, const std::string& scalarName) {
  std::string text;
  for (size_t at = 0; at < spelling.size(); ++at) {
    if (spelling[at] != '%' || spelling[at + 1] == ' ') {
      text += spelling[at];
      continue;
    }
    switch (spelling[++at]) {
      case 'T': text += name; break;
      case 'S': text += scalarName; break;
      case 'W': text += std::to_string(type.bits); break;
      case 'L': text += std::to_string(type.floatLimit()); break;
      default: text += fmt::format("{:#x}{}", ~uint64_t{0} >> (65 - type.bits), type.bits == 64 ? "l" : "");
    }
  }
  return text;
}

}  // namespace

bool Operation::appliesTo(Type type) const {
  const auto has = [&](char letter) { return domain.find(letter) != std::string_view::npos; };
  return has("buif"[size_t(type.kind)]) && !(has('w') && type.bits != 32) && !has(type.components > 1 ? 's' : 'v');
}

std::span<const Operation> arithmetic() { return kArithmetic; }

std::span<const Operation> comparisons() { return kComparisons; }

std::string spellInGlsl(std::string_view spelling, Type type) {
  return spell(spelling, type, type.glslName(), type.scalar().glslName());
}

std::string spellInC(std::string_view spelling, Type type) {
  return spell(spelling, type, type.scalar().cName(), type.scalar().cName());
}

}  // namespace wavecc::random
