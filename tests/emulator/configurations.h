// The chips and wave sizes that every test of the emulator runs on.
#pragma once

#include <string>

#include "target/chip.h"

namespace wavecc::emulator {

struct Configuration {
  const char* gpu;
  uint32_t waveSize;

  const target::Chip& chip() const { return *target::findChip(gpu); }
  std::string name() const { return gpu + ("-" + std::to_string(waveSize)); }
};

constexpr Configuration kRdna2Wave32 = {"gfx1030", 32}, kRdna2Wave64 = {"gfx1030", 64};
constexpr Configuration kRdna3Wave32 = {"gfx1100", 32}, kRdna3Wave64 = {"gfx1100", 64};
constexpr Configuration kConfigurations[] = {kRdna2Wave32, kRdna2Wave64, kRdna3Wave32, kRdna3Wave64};

}  // namespace wavecc::emulator
