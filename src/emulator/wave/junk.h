// What registers and memories hold before anything is written to them. It is the same on every run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace wavecc::emulator {

// No word is zero, a small number or a denormal, and no two that are near each other are alike.
constexpr uint32_t junkWord(uint32_t index) { return ((index + 1) * 0x9e3779b1 & ~0x0f000000U) | 0x46000001; }

// Marks what a stage has yet to write. It is a signalling NaN, and no word of the junk above.
constexpr uint32_t kUnwritten = 0x7fa5c3e0;

void fillWithJunk(std::span<std::byte> bytes);
void markUnwritten(std::span<std::byte> bytes);

}  // namespace wavecc::emulator
