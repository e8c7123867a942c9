// In a kernel, `array[get_global_id(0)]` is a uniform address plus a small multiple of the local id. Taking it apart
// leaves the 64-bit arithmetic to the scalar unit, and each lane with a 32-bit offset.
#pragma once

#include "ir/builder.h"

namespace wavecc::ir::rules {

struct LaneAddress {
  Value base;
  Value offset;  // None if the address has no such form.
};

LaneAddress splitLaneOffset(Builder& builder, Value address);

}  // namespace wavecc::ir::rules
