#include "opt/link/packing.h"

#include <algorithm>
#include <numeric>

#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;

// Varyings share a slot only within one of these.
enum class Group : uint8_t { Smooth, SmoothHalves, Flat, PerVertex, Unread, Count };

Group groupOf(const Varying& output, const Shader& consumer) {
  if (!output.consumed) return Group::Unread;
  if (consumer.stage != Stage::Fragment) return Group::Flat;
  const Varying& input = *findVarying(consumer.graphics->inputs, output.place);
  if (input.interpolation == Varying::Interpolation::Smooth)
    return input.bits == 16 ? Group::SmoothHalves : Group::Smooth;
  return input.interpolation == Varying::Interpolation::Flat ? Group::Flat : Group::PerVertex;
}

uint8_t countFrom(const Vector<Varying>& list, Slot first) {
  uint32_t count = 0;
  for (const Varying& varying : list)
    if (varying.place - placeOf(first) < kMostDistances) count = varying.place - placeOf(first) + 1;
  return uint8_t(count);
}

void moveAll(Vector<Varying>& list, const Packing& packing) {
  for (Varying& varying : list) varying.place = packing[varying.place];
  std::ranges::sort(list, {}, &Varying::place);
}

}  // namespace

std::pair<uint8_t, uint8_t> countDistances(const Vector<Varying>& list) {
  const uint8_t clip = countFrom(list, Slot::Distances0);
  const uint8_t cull = countFrom(list, Slot::CullDistances0);
  if (clip + cull > int{kMostDistances})
    failUnsupported(list.back().origin, "{} clip distances and {} cull distances are more than {}", clip, cull,
                    kMostDistances);
  return {clip, cull};
}

Packing::Packing() { std::iota(places_.begin(), places_.end(), 0); }

void Packing::joinDistances(unsigned clip) {
  for (unsigned i = 0; i < kMostDistances; ++i)
    places_[placeOf(Slot::CullDistances0, i)] = uint16_t(placeOf(Slot::Distances0, (clip + i) % kMostDistances));
}

void Packing::packLocations(const Vector<Varying>& outputs, const Shader& consumer) {
  struct Move {
    Group group;
    Place place;
  };
  Vector<Move> moves(*consumer.arena);
  moves.reserve(outputs.size());
  uint64_t pinnedSlots = 0;
  for (const Varying& output : outputs) {
    if (!isLocation(output.place)) break;
    if (output.indexed) {
      pinnedSlots |= uint64_t{1} << unsigned(slotOf(output.place));
    } else {
      moves.push({groupOf(output, consumer), output.place});
    }
  }

  Packing packed = *this;
  std::array next = {placeOf(Slot::Location0), placeOf(Slot::PatchLocation0)};
  const std::array ends = {placeOf(Slot::PatchLocation0), placeOf(Slot::Position)};
  for (unsigned group = 0; group < unsigned(Group::Count); ++group) {
    for (const Move& move : moves) {
      if (move.group != Group(group)) continue;
      const bool perPatch = isPerPatch(slotOf(move.place));
      Place& place = next[perPatch];
      while (place < ends[perPatch] && (pinnedSlots >> unsigned(slotOf(place)) & 1)) place += 4;
      if (place >= ends[perPatch]) return;  // The shader's own order is the tighter.
      packed.places_[move.place] = uint16_t(place++);
    }
    for (Place& place : next) place = roundUp(place, 4);
  }
  *this = packed;
}

Function movePlaces(const Function& function, const Packing& inputs, const Packing& outputs) {
  moveAll(function.shader->graphics->inputs, inputs);
  moveAll(function.shader->graphics->outputs, outputs);
  Function moved = function;
  moved.instructions = IdVector<Value, Instruction>(function.arena());
  moved.instructions.append(function.instructions);
  for (Instruction& instruction : moved.instructions)
    if (namesPlace(instruction.op))
      instruction.immediate = (readsInput(instruction.op) ? inputs : outputs)[instruction.immediate];
  return moved;
}

}  // namespace wavecc::opt
