// Makes the random program that a seed names.
#pragma once

#include <cstdint>

#include "random/program.h"

namespace wavecc::random {

Program generate(uint32_t seed);

}  // namespace wavecc::random
