// The statements that only a fragment shader has.
#pragma once

#include "graphics/random/body.h"

namespace wavecc::random {

// One component of an input that is not flat.
struct Interpolant {
  std::string variable;   // With its index, if it is an array.
  std::string component;  // Such as ".y", or nothing.
  std::string inC;        // The first arguments of `interpolate`.
  Type type;
};

// First come statements in which quads stay whole, and then some in which a single lane may end.
Node fragmentStatements(Body& body, const std::vector<Interpolant>& interpolants, uint32_t count);

}  // namespace wavecc::random
