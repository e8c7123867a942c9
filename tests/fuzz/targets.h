// The fuzz targets: one for each parser of outside input. docs/testing.md says how to run them.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "support/cache/digest.h"

namespace wavecc::fuzz {

// wavecc blamed itself for an input, or broke a promise that it makes for any input.
struct Fault : std::logic_error {
  using logic_error::logic_error;
};

// Why the input was refused. Empty if it went all the way.
using Refusal = std::string;

struct Target {
  std::string_view name;
  Refusal (*feed)(Bytes input);

  // As `feed`, with an Error turned into a refusal or a Fault.
  Refusal run(Bytes input) const;
};

std::span<const Target> targets();
const Target* findTarget(std::string_view name);

}  // namespace wavecc::fuzz
