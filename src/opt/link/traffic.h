// Which dwords of its interface a stage's code really reads and writes.
#pragma once

#include <bitset>

#include "ir/function.h"
#include "ir/graphics.h"

namespace wavecc::opt {

using PlaceSet = std::bitset<ir::kPlaceCount>;

constexpr bool namesPlace(ir::Op op) { return op >= ir::Op::Input && op <= ir::Op::Interpolate; }
constexpr bool readsInput(ir::Op op) { return op == ir::Op::Input || op == ir::Op::Interpolate; }
constexpr bool isLocation(ir::Place place) { return ir::slotOf(place) < ir::Slot::Position; }

// With its offset added. None if that is not a constant.
std::optional<uint64_t> placeReached(const ir::Function& function, const ir::Instruction& access);

// Null if the list lacks it.
const ir::Varying* findVarying(const Vector<ir::Varying>& list, uint64_t place);

struct Traffic {
  explicit Traffic(const ir::Function& function);

  PlaceSet read, written, readBack;
  PlaceSet indexedInputs, indexedOutputs;  // An offset may reach these, so they count for the sets above.
  bool isUntidy = false;                   // An access has a constant offset, or an output is undefined.
  // What every write to a place gives it. None if they differ.
  std::array<ir::Value, ir::kPlaceCount> values;

 private:
  void add(const ir::Function& function, const ir::Instruction& access);
};

}  // namespace wavecc::opt
