// One hardware shader or kernel to report on, with all that its code cannot tell.
#pragma once

#include <array>
#include <optional>

#include "report/sources/sources.h"
#include "target/occupancy.h"

namespace wavecc::report {

// It lasts until the next one.
struct CodeOrigin {
  uint32_t byteOffset;
  SourceLine line;
};

struct PassText {
  std::string pass;
  std::string text;
};

struct Subject {
  std::string pipeline;
  std::string name;
  std::string backEnd;  // Empty for code that came compiled.
  const target::Chip* chip = nullptr;
  std::vector<uint32_t> words;  // Without constant data.

  target::WaveResources resources{};
  uint32_t vgprs = 0;                   // As allocated, without the shared ones that `resources` counts.
  uint32_t launchedVgprs = UINT32_MAX;  // The launch fills no more than these.
  uint32_t scratchBytesPerWave = 0;
  std::array<uint32_t, 3> workgroupSize{};  // Zeros unless a compute shader or kernel fixes it.
  std::optional<uint64_t> sgprs;            // If not, they are counted in the code.
  std::optional<uint64_t> spilledSgprs;
  std::optional<uint64_t> spilledVgprs;
  std::optional<uint64_t> copies;

  std::vector<CodeOrigin> origins;
  std::vector<PassText> passes;
};

}  // namespace wavecc::report
