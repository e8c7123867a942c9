#include "ir/text/operands.h"

#include <charconv>

#include "ir/evaluate.h"
#include "ir/signature.h"
#include "ir/text/spellings.h"
#include "support/bits.h"

namespace wavecc::ir::text {

Op takeOp(Line& line) {
  for (unsigned op = 0; op < kOpCount; ++op)
    if (line.accept(nameOf(Op(op)))) return Op(op);
  line.failExpecting("an operation");
}

Type acceptType(Line& line) {
  if (!line.accept(":")) return Type::Void;
  for (unsigned type = 1; type < kTypeCount; ++type)
    if (line.accept(nameOf(Type(type)))) return Type(type);
  line.failExpecting("a type");
}

Operand takeOperand(Line& line) {
  if (line.peek().find_first_of("%-0123456789tfu") != 0) line.failExpecting("an operand");
  const std::string_view token = line.take();
  if (token == "true" || token == "false") return {token, Type::Bool};
  return {token, token[0] == '%' ? Type::Void : acceptType(line)};
}

ImageAccess takeImageAccess(Line& line, Op op) {
  ImageAccess access{Dimension(line.takeOneOf(kDimensions, "a dimension, such as 2D"))};
  while (const std::optional<unsigned> part = line.acceptOneOf(kAddressParts)) access.parts |= ImageAccess::Part(*part);
  if (op == Op::ImageAtomic) {
    access.atomic = takeOp(line);
  } else {
    line.expect("components");
    access.components = uint8_t(line.takeNumber(1, 0xf));
  }
  return access;
}

Barrier takeBarrier(Line& line) {
  Barrier barrier;
  if (line.accept("execution")) barrier.execution = Reach(line.takeOneOf(kReaches, "a reach, such as Workgroup"));
  if (line.accept("memory")) barrier.memory = Reach(line.takeOneOf(kReaches, "a reach, such as Workgroup"));
  while (const std::optional<unsigned> ordering = line.acceptOneOf(kOrderings))
    barrier.ordering |= Barrier::Ordering(*ordering);
  return barrier;
}

std::optional<uint64_t> readLiteral(std::string_view token, Type type, bool isFloat) {
  if (type == Type::Bool && (token == "true" || token == "false")) return token == "true";
  if (type == Type::Bool || type > Type::B64) return std::nullopt;
  if (!token.starts_with("0x") && (isFloat || token.find_first_of(".e") != std::string_view::npos)) {
    double number = 0;
    const std::from_chars_result read = std::from_chars(token.data(), token.data() + token.size(), number);
    if (read.ec != std::errc() || read.ptr != token.data() + token.size() || type == Type::B8) return std::nullopt;
    return floatBits(type, number);
  }
  const bool negative = token.starts_with('-');
  const std::optional<uint64_t> magnitude = readUnsigned(token.substr(negative));
  const uint64_t all = lowBits(bitsOf(type));
  if (!magnitude || *magnitude > (negative ? all / 2 + 1 : all)) return std::nullopt;
  return (negative ? -*magnitude : *magnitude) & all;
}

}  // namespace wavecc::ir::text
