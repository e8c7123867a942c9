// Draws a random pipeline with our Vulkan driver, and compares the result with the host's.
#pragma once

#include <string>

#include "graphics/random/model.h"

namespace wavecc::random {

struct DriverSetting {
  std::string chip;
  uint32_t waveSize = 64;
  std::string debug;
  bool optimises = true;

  std::string name() const;
};

// One for each chip. The seed chooses the rest.
std::vector<DriverSetting> settingsFor(const Pipeline& pipeline);

// What is wrong, or nothing. The checker must accept the code too. Throws if the GLSL is invalid.
std::string faultOf(const Pipeline& pipeline, const DriverSetting& setting, const Drawing& expected);

// Cuts its shaders down while it fails in the same way.
Pipeline shrinkPipeline(Pipeline pipeline, const DriverSetting& setting, const std::string& fault);

std::string printShaders(const Pipeline& pipeline);

}  // namespace wavecc::random
