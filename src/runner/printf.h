// Turns the records that a kernel's printf calls leave into text. wavecc/kernel_runtime.h gives their layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace wavecc::runner {

// Both take the whole buffer, with its header.
void resetPrintfBuffer(std::span<std::byte> buffer);
// `formats` are a code object's. Throws an Error if a record or a format is damaged, or the text is far too long.
std::string readPrintfBuffer(std::span<const std::byte> buffer, std::span<const std::string> formats);

}  // namespace wavecc::runner
