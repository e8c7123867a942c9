// One dispatch on the first device that the Vulkan loader offers.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "interface.h"

namespace wavecc::bench {

using Slot = std::array<uint32_t, 3>;  // Set, binding and array element.

struct Dispatch {
  std::vector<uint32_t> module;
  Interface interface;
  std::array<uint32_t, 3> groups{1, 1, 1};
  std::map<Slot, std::string> buffers;
  std::string push;
  std::map<uint32_t, Slot> addresses;      // The buffers whose addresses go into the push constants, by offset.
  std::map<uint32_t, uint64_t> constants;  // Bits, by specialisation id.
};

// Leaves the results in the dispatch's buffers. It runs once in a process, whose end frees the Vulkan objects.
void runOnVulkan(Dispatch& dispatch);

}  // namespace wavecc::bench
