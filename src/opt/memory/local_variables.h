// Keeps some locals in the builder's variables during a rebuild.
//
// Each is cut into slots, as fine as its accesses need, so that an access covers whole slots. An offset that is not a
// constant by the time of the rebuild chooses among the places that its bounds allow.
#pragma once

#include "ir/builder.h"

namespace wavecc::opt {

constexpr uint32_t kMostVariableBytes = 16'384;  // Of one local.

// The other home of a local. Gives its address.
uint32_t placeInScratch(ir::Shader& shader, const ir::Local& local, Origin origin);

// Of an access to Space::Local.
inline uint32_t localOf(const ir::Function& function, const ir::Instruction& access) {
  return uint32_t(function[access.base()].constant());
}

// Where in its local an access may start. A place out of range is none.
class Places {
 public:
  Places(const ir::Function& function, const ir::Instruction& access);

  uint32_t bytes() const { return bytes_; }  // Of the access.

  bool contains(uint32_t place) const {
    const uint32_t offset = place - immediate_;
    return place >= first_ && place < end_ && ((place - first_) & (stride_ - 1)) == 0 && offset <= bounds_.largest &&
           (offset & ~bounds_.possibleOnes) == 0 && (factor_ == 1 || offset % factor_ == 0);
  }

  template <typename Visit>
  void forEach(const Visit& visit) const {
    for (uint32_t place = first_; place < end_; place += stride_)
      if (contains(place)) visit(place);
  }

 private:
  uint32_t bytes_;
  uint32_t immediate_;
  ir::Bounds bounds_;
  uint32_t first_ = 0;
  uint32_t end_ = 0;
  uint32_t stride_ = 1;
  uint32_t factor_ = 1;  // Of the offset. Bounds know only of powers of two.
};

class LocalVariables {
 public:
  // `chosen` has an entry for each local. Call it before the rebuild makes any control flow.
  LocalVariables(const ir::Function& source, ir::Builder& builder, std::span<const bool> chosen);

  bool holds(const ir::Instruction& old) const {
    return old.space == ir::Space::Local && slots_[localOf(source_, old)];
  }

  // Does the work of a load or store. `access` is `old` with its new operands.
  ir::Value perform(const ir::Instruction& old, const ir::Instruction& access);

 private:
  static constexpr uint32_t kLargestSlot = 8;

  struct Slot {
    uint8_t bytes = kLargestSlot;  // Before the cutting, the most that the accesses to this byte allow.
    ir::Variable variable;         // Only the first byte of a slot has one.
  };
  // What a load gives if its offset has this value, apart from the bits that have been tested.
  struct Choice {
    uint32_t offset;
    ir::Value value;
  };

  void limitSlots(const ir::Instruction& access);
  void cut(std::span<Slot> slots);
  ir::Value read(const Slot* slots, ir::Type type);
  void write(const Slot* slots, ir::Value data);
  ir::Value readInputInstead(ir::Value offset);
  ir::Value loadAnywhere(const Slot* slots, const Places& places, const ir::Instruction& load);
  void storeAnywhere(const Slot* slots, const Places& places, const ir::Instruction& store);

  const ir::Function& source_;
  ir::Builder& builder_;
  Vector<Slot*> slots_;  // For each chosen local, one for each byte.
  Vector<Choice> choices_;
};

}  // namespace wavecc::opt
