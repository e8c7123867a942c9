// Turns Vulkan's state into the registers that no shader decides.
#pragma once

#include "drivers/vulkan/graphics/drawing.h"
#include "target/register_file.h"

namespace wavecc::vulkan {

struct SamplePosition {
  int8_t x;
  int8_t y;
};

// Vulkan's standard ones, in sixteenths of a pixel from its centre. Sample i of n is at n - 1 + i.
constexpr SamplePosition kSamplePositions[] = {{0, 0},  {4, 4}, {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6}, {1, -3},
                                               {-1, 3}, {5, 1}, {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7}};

// It comes before the shaders' own registers, which may replace the kind of primitive.
void setFixedFunction(const Drawing& drawing, target::RegisterFile& registers);

}  // namespace wavecc::vulkan
