// What the environment asks of the driver. docs/vulkan.md lists the variables.
#pragma once

#include <cstdint>

#include "support/enum_set.h"
#include "target/chip.h"

namespace wavecc::vulkan {

enum class Debug : uint8_t { Messages, Validate, Statistics, Ir, Assembly };

struct Settings {
  // Says what is wrong on the standard error, and throws Failure, if a variable has a value that it cannot have.
  static Settings fromEnvironment();

  const target::Chip* chip = nullptr;
  uint32_t waveSize = 64;
  bool diskCache = true;
  EnumSet<Debug> debug;
};

}  // namespace wavecc::vulkan
