// The chips and wave sizes that the tests of the emulator run on.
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

constexpr Configuration kGcn1 = {"gfx600", 64}, kGcn2 = {"gfx700", 64}, kGcn3 = {"gfx803", 64}, kGcn5 = {"gfx900", 64};
constexpr Configuration kRdna1 = {"gfx1010", 32}, kRdna35 = {"gfx1151", 32};
constexpr Configuration kRdna4Wave32 = {"gfx1201", 32}, kRdna4Wave64 = {"gfx1201", 64};

// clang compiles the kernels for each of these.
constexpr Configuration kEveryGeneration[] = {kGcn1,        kGcn2,        kGcn3,        kGcn5,
                                              kRdna1,       kRdna2Wave32, kRdna2Wave64, kRdna3Wave32,
                                              kRdna3Wave64, kRdna35,      kRdna4Wave32, kRdna4Wave64};

}  // namespace wavecc::emulator
