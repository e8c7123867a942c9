// The little of SPIR-V's encoding that it takes to read and mend the strings of a module.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace wavecc::frontend {

using Words = std::span<const uint32_t>;

constexpr size_t kHeaderWords = 5;
constexpr uint32_t kOpString = 7;
// What fits in one instruction, beside up to three operands.
constexpr size_t kMostTextBytes = 4 * 65'530;

// `rest` must not be empty. Whatever length the instruction states, it has a word at least, and ends within `rest`.
Words popInstruction(Words& rest);

inline uint32_t opcodeOf(Words instruction) { return instruction[0] & 0xffff; }

// The string that starts at that word. Empty if there is no such word.
std::string_view textAt(Words instruction, size_t index);

void appendWithText(std::vector<uint32_t>& words, uint32_t opcode, Words operands, std::string_view text);

}  // namespace wavecc::frontend
