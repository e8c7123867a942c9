// A pipeline's layout and graphics state as JSON. docs/command.md describes the fields.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/executable.h"

namespace wavecc::formats {

// What is absent is inferred.
struct State {
  std::optional<std::vector<wavecc_binding>> layout;
  std::optional<runner::GraphicsState> graphics;
};

// Throws an Error that names the field that is wrong, missing, unknown or repeated.
State parseState(std::string_view text);

std::string printState(const State& state);

}  // namespace wavecc::formats
