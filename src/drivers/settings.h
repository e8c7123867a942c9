// What the environment asks of a driver. docs/vulkan.md lists the variables.
#pragma once

#include <cstdint>

#include "support/enum_set.h"
#include "target/chip.h"
#include "wavecc/wavecc.h"

namespace wavecc::drivers {

enum class Debug : uint8_t {
  Messages,
  Validate,
  Statistics,
  Ir,
  Assembly,
  Parts,
  Demote,
  ZeroNan,
  Traps,
  NoNgg,
  Spill
};

struct BadSetting {};

struct Settings {
  // Says what is wrong on the standard error, and throws BadSetting, if a variable has a value that it cannot have.
  static Settings fromEnvironment(uint32_t preferredWaveSize = 64);

  const target::Chip* chip = nullptr;
  uint32_t waveSize = 64;
  wavecc_stage_kind llvmStages = 0;
  bool diskCache = true;
  EnumSet<Debug> debug;
};

}  // namespace wavecc::drivers
