// DS instructions: accesses to LDS, and the shuffles that use its crossbar.
#include <bit>
#include <cstring>

#include "emulator/access/transfer.h"
#include "emulator/wave/bit_functions.h"

namespace wavecc::emulator {
namespace {

using enum isa::Opcode;
using isa::Operand;

// With no address register, M0 and the lane's number take its place.
void locate(Wave& wave, Places& places, Operand address, uint32_t offset, uint32_t bytes, uint32_t alignment) {
  const bool checksBase = wave.chip->has(target::Erratum::NegativeLdsBase);
  for (const uint32_t lane : wave.activeLanes()) {
    const uint32_t base =
        address == Operand::None ? (wave.scalar(Operand::M0) & 0xffff) + 4 * lane : wave.lane(address, lane);
    if (checksBase && int32_t(base) < 0) [[unlikely]]
      faultInLds(wave, base, bytes, alignment, lane);
    places[lane] = locateInLds(wave, base + offset, bytes, alignment, lane);
  }
  if (!wave.chip->has(target::Feature::LdsBoundInM0)) return;
  for (const uint32_t lane : wave.activeLanes()) checkLdsBound(wave, places[lane], lane);
}

Action accessOne(const Site& site, const Transfer& transfer) {
  return [transfer, address = site.instruction.sources[0], offset = uint32_t(site.instruction.modifiers.immediate),
          alignment = transfer.ldsAlignment(site.dispatch)](Wave& wave) {
    Places places;
    locate(wave, places, address, offset, transfer.bytes, alignment);
    transfer.run(wave, places);
  };
}

Action accessTwo(const Site& site, const Transfer& first) {
  Transfer second = first;
  second.data = site.instruction.sources[2];
  if (first.result != Operand::None) second.result = first.result + first.dwords();
  const bool strides = isa::name(site.instruction.opcode).find("stride64") != std::string_view::npos;
  const uint32_t unit = first.bytes * (strides ? 64 : 1), offsets = site.instruction.modifiers.immediate;

  return [=, address = site.instruction.sources[0], alignment = first.ldsAlignment(site.dispatch)](Wave& wave) {
    std::array<Places, 2> places;
    for (unsigned i = 0; i < 2; ++i)
      locate(wave, places[i], address, (offsets >> 8 * i & 0xff) * unit, first.bytes, alignment);
    // An exchange holds its first result back, since that may land on the second's data.
    if (first.atomic) {
      const Transfer::Values old = first.update(wave, places[0]);
      second.run(wave, places[1]);
      first.giveOldValues(wave, old);
    } else {
      first.run(wave, places[0]);
      second.run(wave, places[1]);
    }
  };
}

// Counts the active lanes into one word, and gives them all its old value.
Action count(const Site& site, int direction) {
  return [direction, result = site.instruction.results[0],
          offset = uint32_t(site.instruction.modifiers.immediate)](Wave& wave) {
    if (wave.exec() == 0) return;
    std::byte* word = locateInLds(wave, (wave.scalar(Operand::M0) & 0xffff) + offset, 4, 4, *wave.activeLanes()).dword;
    const uint32_t old = findAtomic("add", "u32")(word, direction * std::popcount(wave.exec()), 0);
    for (const uint32_t lane : wave.activeLanes()) wave.lane(result, lane) = old;
  };
}

// The least control of each kind of pattern.
constexpr uint32_t kQuads = 0x8000, kRotation = 0xc000, kFourier = 0xe000;

uint32_t swizzleSource(uint32_t control, uint32_t lane) {
  const uint32_t mask = control & 31, middle = control >> 5 & 31;
  if (control >= kFourier) return (reverseBits(lane) >> 27 >> std::popcount(mask)) | (lane & mask);
  if (control >= kRotation) return (lane & mask) | ((control & 0x400 ? lane - middle : lane + middle) & ~mask);
  if (control >= kQuads) return (lane & ~3U) | (control >> 2 * (lane & 3) & 3);
  return ((lane & mask) | middle) ^ (control >> 10);
}

// `other` gives the lane that a lane pulls from, or pushes to. What comes from an inactive lane, or from none, is zero.
template <typename Other>
Action shuffle(const Site& site, Operand data, bool pushes, Other other) {
  const bool isWide = site.instruction.opcode != ds_swizzle_b32 && site.chip().has(target::Feature::WholeWavePermute);
  const uint32_t reach = isWide ? site.dispatch.waveSize : kRowLanes;
  return [=, result = site.instruction.results[0]](Wave& wave) {
    std::array<uint32_t, 64> values{};
    for (const uint32_t lane : wave.activeLanes()) {
      const uint32_t partner = roundDown(lane, reach) | other(wave, lane) % reach;
      if (wave.exec() >> partner & 1) values[pushes ? partner : lane] = wave.lane(data, pushes ? lane : partner);
    }
    for (const uint32_t lane : wave.activeLanes()) wave.lane(result, lane) = values[lane];
  };
}

Action prepareEffect(const Site& site) {
  const auto& sources = site.instruction.sources;
  const uint32_t immediate = site.instruction.modifiers.immediate;
  const auto addressed = [=, address = sources[0]](Wave& wave, uint32_t lane) {
    return (wave.lane(address, lane) + immediate) / 4;
  };
  switch (site.instruction.opcode) {
    case ds_swizzle_b32:
      if (immediate >= kRotation && !site.chip().has(target::Feature::SwizzleRotation))
        faultUnsupported("this pattern on this chip");
      return shuffle(site, sources[0], false, [=](Wave&, uint32_t lane) { return swizzleSource(immediate, lane); });
    case ds_bpermute_b32: return shuffle(site, sources[1], false, addressed);
    case ds_permute_b32: return shuffle(site, sources[1], true, addressed);
    case ds_append: return count(site, 1);
    case ds_consume: return count(site, -1);
    default: break;
  }
  const std::optional<Transfer> transfer = Transfer::of(site);
  if (!transfer) return {};
  return site.has(isa::Trait::TwoAddresses) ? accessTwo(site, *transfer) : accessOne(site, *transfer);
}

}  // namespace

Action prepareLds(const Site& site) {
  if (site.instruction.encoding != isa::Encoding::Ds) return {};
  Action effect = prepareEffect(site);
  if (!effect) return {};
  return [effect = std::move(effect), issue = Issue(site)](Wave& wave) {
    effect(wave);
    issue(wave, Queue::Lds);
  };
}

}  // namespace wavecc::emulator
