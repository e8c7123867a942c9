#include "frontend/spirv_words.h"

#include <algorithm>

namespace wavecc::frontend {

Words popInstruction(Words& rest) {
  const Words instruction = rest.first(std::clamp<size_t>(rest[0] >> 16, 1, rest.size()));
  rest = rest.subspan(instruction.size());
  return instruction;
}

std::string_view textAt(Words instruction, size_t index) {
  const Words words = instruction.subspan(std::min(index, instruction.size()));
  const std::string_view text(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return text.substr(0, text.find('\0'));
}

void appendWithText(std::vector<uint32_t>& words, uint32_t opcode, Words operands, std::string_view text) {
  const size_t textWords = text.size() / 4 + 1;
  words.push_back(uint32_t(1 + operands.size() + textWords) << 16 | opcode);
  words.insert(words.end(), operands.begin(), operands.end());
  words.resize(words.size() + textWords);
  text.copy(reinterpret_cast<char*>(&words[words.size() - textWords]), text.size());
}

}  // namespace wavecc::frontend
