// Which dwords of its interfaces a stage uses, and where those lie when memory carries them to the next stage.
#pragma once

#include <array>

#include "ir/builder.h"
#include "ir/graphics.h"

namespace wavecc::abi {

constexpr unsigned kSlotCount = unsigned(ir::Slot::Count);
constexpr uint32_t kSlotBytes = 16;

class PlaceSet {
 public:
  void add(ir::Place place) { components_[place / 4] |= 1U << place % 4; }
  void add(const PlaceSet& other);
  bool has(ir::Place place) const { return components_[place / 4] >> place % 4 & 1; }
  bool overlaps(const PlaceSet& other) const;
  bool empty() const { return !overlaps(*this); }
  unsigned componentsOf(ir::Slot slot) const { return components_[unsigned(slot)]; }  // One bit each.

  template <typename Visitor>
  void forEach(Visitor visit) const {
    for (unsigned slot = 0; slot < kSlotCount; ++slot)
      for (unsigned rest = components_[slot]; rest; rest &= rest - 1) visit(4 * slot + std::countr_zero(rest));
  }

 private:
  std::array<uint8_t, kSlotCount> components_ = {};
};

// A B32 for each place, or none.
using PlaceValues = std::array<ir::Value, ir::kPlaceCount>;

// The dword that an Input, an Output or a ReadOutput names.
struct InterfaceAccess {
  ir::Value vertex;
  ir::Place place;   // From kPlaceCount on, it is outside the interface.
  ir::Value offset;  // None if it is fixed, and so part of the place.
  bool isOwnVertex;  // The vertex is the invocation's id, and the offset is fixed.
};

InterfaceAccess interfaceAccessOf(const ir::Function& function, const ir::Instruction& instruction);

struct StageUsage {
  PlaceSet inputs;
  PlaceSet othersInputs;  // Those not known to be of the invocation's own vertex.
  PlaceSet outputs;
  PlaceSet indexedOutputs;  // Those that a store whose offset varies may reach.
  PlaceSet outputsRead;
  uint8_t streams = 0;  // One bit for each that it emits to.
  bool usesPrimitiveId = false;
  bool hasBarrier = false;
  bool writesMemory = false;
};

StageUsage surveyStage(const ir::Function& function);

// Gives each slot that has a place in the set 16 bytes, in order. Those of vertices and of patches count apart.
class SlotLayout {
 public:
  explicit SlotLayout(const PlaceSet& set);

  // If it is padded, an odd number of slots, so that neighbouring lanes reach different banks of LDS.
  uint32_t vertexStride(uint32_t extraSlots = 0) const;

  // Within `record`, which is aligned to a slot.
  ir::Address locate(ir::Address record, ir::Place place, uint32_t slotStride = kSlotBytes) const;
  ir::Address locate(ir::Builder& builder, ir::Address record, const InterfaceAccess& access,
                     uint32_t slotStride = kSlotBytes) const;

  // Moves those of the layout's places that have a value, or that are `wanted`.
  void store(ir::Builder& builder, const ir::Address& record, const PlaceValues& values) const;
  PlaceValues load(ir::Builder& builder, const ir::Address& record, const PlaceSet& wanted) const;

  PlaceSet places;
  uint32_t vertexSlots = 0;
  uint32_t patchSlots = 0;
  bool isPadded = true;

 private:
  std::array<uint8_t, kSlotCount> ranks_;
};

}  // namespace wavecc::abi
