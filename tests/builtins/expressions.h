// Compiles many expressions of OpenCL C as one program, and evaluates each for a list of operands.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "ir/op.h"
#include "program.h"

namespace wavecc::test {

struct NumberType {
  const char* name;
  const char* bitsName;  // The unsigned integer of its width.
  ir::Type width;
  bool isSigned = true;
  int precision = 0;  // In bits. Zero for an integer.
  int greatestExponent = 0;

  long double valueOf(uint64_t bits) const;
  // The distance between the floats around that number.
  long double lastPlace(long double number) const;
};

constexpr NumberType kHalf = {"half", "ushort", ir::Type::B16, true, 11, 15};
constexpr NumberType kFloat = {"float", "uint", ir::Type::B32, true, 24, 127};
constexpr NumberType kDouble = {"double", "ulong", ir::Type::B64, true, 53, 1023};
constexpr NumberType kFloatTypes[] = {kHalf, kFloat, kDouble};
constexpr NumberType kIntegerTypes[] = {{"char", "uchar", ir::Type::B8},    {"uchar", "uchar", ir::Type::B8, false},
                                        {"short", "ushort", ir::Type::B16}, {"ushort", "ushort", ir::Type::B16, false},
                                        {"int", "uint", ir::Type::B32},     {"uint", "uint", ir::Type::B32, false},
                                        {"long", "ulong", ir::Type::B64},   {"ulong", "ulong", ir::Type::B64, false}};

// It may read x, y and z of the type `operands`, or T, and the int n. U is an unsigned T. It may write T w and int e.
struct Expression {
  std::string text;
  NumberType operands, result;
};

using Operands = std::array<uint64_t, 4>;  // The bits of x, y, z and n.

// Every pair of edge cases, and then seeded noise. WAVECC_MATHS_SAMPLES sets how much.
std::vector<Operands> sampleOperands(const NumberType& type);

// The bits of each expression's results, for the samples of its type.
std::vector<std::vector<uint64_t>> evaluate(const std::vector<Expression>& expressions, const Build& build);

}  // namespace wavecc::test
