// The component-wise operations that random expressions are made of.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "random/program.h"

namespace wavecc::random {

struct Operation {
  // The kinds that it applies to, from "buif". With "w", only at 32 bits; with "s" or "v", only to scalars or vectors.
  std::string_view domain;
  // A letter each: T for the operation's type, K for a constant of it, B for a bool per component, b for one bool, and
  // u for one 32-bit word.
  std::string_view operands;
  // Spellings, in which %T is the type, %S its scalar, %W its width, %M its greatest signed value and %L its float
  // limit.
  std::string_view glsl;
  std::string_view c;
  uint32_t weight = 1;

  bool appliesTo(Type type) const;
};

// These give a value of the type that they apply to,
std::span<const Operation> arithmetic();
// and these a bool for each of its components.
std::span<const Operation> comparisons();

std::string spellInGlsl(std::string_view spelling, Type type);
std::string spellInC(std::string_view spelling, Type type);

}  // namespace wavecc::random
