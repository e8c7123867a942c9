// An input of the SPIR-V target is one or more modules, end to end: the stages of a pipeline, or kernels to link.
// The first one's generator word holds the Settings, so a finding of one module is a file that any tool reads.
#pragma once

#include <vector>

#include "support/cache/digest.h"

namespace wavecc::fuzz {

using Words = std::vector<uint32_t>;

constexpr size_t kSettingsWord = 2;

// Never empty. A module ends where the magic number stands in place of an instruction.
std::vector<Words> splitModules(Bytes input);

// Changes a few instructions and keeps their framing. Most changes keep the types right too, to get past the reader.
Words mutateSpirv(Bytes input, uint32_t seed);

// Puts a module of `other` beside those of `input`, or in place of one.
Words crossSpirv(Bytes input, Bytes other, uint32_t seed);

}  // namespace wavecc::fuzz
