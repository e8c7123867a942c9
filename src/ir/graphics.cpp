#include "ir/graphics.h"

namespace wavecc::ir {

const char* nameOf(Stage stage) {
  constexpr const char* kNames[] = {"compute",  "kernel",  "vertex", "tessellation control", "tessellation evaluation",
                                    "geometry", "fragment"};
  return kNames[unsigned(stage)];
}

std::string describePlace(Place place) {
  const Slot slot = slotOf(place);
  if (slot >= Slot::Position) return "a built-in";
  return fmt::format("{}location {}, component {}", isPerPatch(slot) ? "patch " : "", unsigned(slot) % kLocations,
                     place % 4);
}

}  // namespace wavecc::ir
