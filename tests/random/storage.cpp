#include "random/storage.h"

#include <fmt/core.h>

#include <bit>

#include "random/dice.h"

namespace wavecc::random {
namespace {

using enum Kind;

// In buffers, members fall in alignment and fill multiples of 16 bytes, so that neither language pads.
constexpr Member kInputs[] = {
    {{Float, 32, 4}, "floatQuads", 8},   {{Unsigned, 32, 4}, "quads", 16},    {{Unsigned, 64}, "longs", 32},
    {{Signed, 16, 4}, "shortQuads", 16}, {{Unsigned, 8, 4}, "byteQuads", 16}, {{Unsigned, 32}, "words", 256},
    {{Signed, 32}, "integers", 60},      {{Unsigned, 16}, "shorts", 64},      {{Signed, 16}, "signedShorts", 24},
    {{Unsigned, 8}, "bytes", 64},        {{Signed, 8}, "signedBytes", 48},
};
constexpr Member kPush[] = {
    {{Signed, 64}, "longs", 4},  {{Unsigned, 32}, "words", 12}, {{Signed, 32}, "integers", 8},
    {{Signed, 16}, "shorts", 4}, {{Unsigned, 8}, "bytes", 8},
};
constexpr Member kLane[] = {
    {{Signed, 32, 4}, "quads", 2}, {{Signed, 64}, "longs", 2}, {{Unsigned, 32}, "words", 8},
    {{Unsigned, 16}, "shorts", 4}, {{Signed, 8}, "bytes", 8},  {{Unsigned, 32}, "results", kResultWords},
};
constexpr Member kCell[] = {{{Unsigned, 64}, "longs", 1},
                            {{Unsigned, 32}, "words", 8},
                            {{Signed, 16}, "shorts", 2},
                            {{Float, 16, 2}, "halves", 2},
                            {{Unsigned, 8}, "bytes", 3}};
constexpr Member kPrivate[] = {{{Signed, 32}, "integers", 2}, {{Bool}, "flags", 1}, {{Float, 32}, "floats", 1}};

constexpr size_t kTotalsBytes = 16;

size_t bytesOf(const Member& member) { return member.type.bits / 8 * member.type.components * member.length; }

size_t bytesOf(Place place) {
  size_t bytes = 0;
  for (const Member& member : members(place)) bytes += bytesOf(member);
  return bytes;
}

void appendValues(Place place, Dice& dice, std::vector<uint8_t>& bytes) {
  for (const Member& member : members(place)) {
    for (uint32_t i = 0; i < member.length * member.type.components; ++i) {
      uint64_t value = dice.percent(60) ? dice.bits() : dice.integer(member.type.bits);
      if (member.type.kind == Float) value = std::bit_cast<uint32_t>(float(int8_t(value)));
      for (uint32_t shift = 0; shift < member.type.bits; shift += 8) bytes.push_back(uint8_t(value >> shift));
    }
  }
}

}  // namespace

std::span<const Member> members(Place place) {
  constexpr std::span<const Member> kPlaces[] = {kInputs, kPush, kLane, kCell, kPrivate};
  return kPlaces[size_t(place)];
}

Memory initialMemory(const Program& program) {
  Dice dice(~uint64_t{program.seed});
  Memory memory;
  appendValues(Place::Inputs, dice, memory.inputs);
  appendValues(Place::Push, dice, memory.push);
  memory.outputs.resize(kTotalsBytes + bytesOf(Place::Lane) * program.groups * program.workgroupSize());
  for (uint8_t& byte : memory.outputs) byte = uint8_t(dice.bits());
  return memory;
}

std::string describeOutput(size_t byteOffset) {
  if (byteOffset < kTotalsBytes) return fmt::format("totals[{}]", byteOffset / 4);
  const size_t lane = (byteOffset - kTotalsBytes) / bytesOf(Place::Lane);
  size_t rest = (byteOffset - kTotalsBytes) % bytesOf(Place::Lane);
  const Member* member = kLane;
  for (; rest >= bytesOf(*member); ++member) rest -= bytesOf(*member);
  return fmt::format("lanes[{}].{}[{}]", lane, member->name, rest * member->length / bytesOf(*member));
}

}  // namespace wavecc::random
