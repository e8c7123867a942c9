// The parts of a statement that can be read without knowing the lines before it.
#pragma once

#include "ir/image.h"
#include "ir/text/line.h"

namespace wavecc::ir::text {

// A name or a literal. The type of a literal may depend on the rest of its line.
struct Operand {
  std::string_view token;
  Type type = Type::Void;
};

Op takeOp(Line& line);
Type acceptType(Line& line);  // Void unless a colon comes next.
Operand takeOperand(Line& line);
ImageAccess takeImageAccess(Line& line, Op op);
Barrier takeBarrier(Line& line);

// Hexadecimal is always bits. Decimal is a float if it looks like one, or if the operation reads it as one.
std::optional<uint64_t> readLiteral(std::string_view token, Type type, bool isFloat);

}  // namespace wavecc::ir::text
