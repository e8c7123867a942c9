#include "spirv/module/instruction.h"

namespace wavecc::spirv {

std::string_view Instruction::string(uint32_t word) const {
  if (word >= size()) failTooShort();
  const std::string_view bytes(reinterpret_cast<const char*>(words_ + word), (size() - word) * sizeof(uint32_t));
  const size_t length = bytes.find('\0');
  if (length == std::string_view::npos) invalid("a string has no end");
  return bytes.substr(0, length);
}

void Instruction::unsupported() const { failUnsupported(origin(), "{} is not supported", nameOf(opcode())); }

void Instruction::fail(Error::Kind kind, fmt::string_view format, fmt::format_args arguments) const {
  throw Error(kind, origin(), nameOf(opcode()) + ": " + fmt::vformat(format, arguments));
}

void Instruction::failTooShort() const { invalid("an operand is missing"); }

}  // namespace wavecc::spirv
