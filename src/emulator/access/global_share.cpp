// DS instructions with the gds bit, which reach the one memory that all waves of a draw share.
#include "emulator/access/transfer.h"
#include "emulator/wave/stage_port.h"

namespace wavecc::emulator {
namespace {

using isa::Operand;

// Of M0. With ds_ordered_count, the low half is the workgroup's ordered id.
constexpr BitField kWindowBytes{0, 16}, kWindowStart{16, 16};

namespace ordered {
constexpr BitField kCounter{2, 6}, kRelease{8, 1}, kDone{9, 1}, kSwap{12, 1}, kMoreCounters{14, 2};
}  // namespace ordered

Place locate(Wave& wave, uint32_t offset, uint32_t bytes, uint32_t lane) {
  const uint64_t address = uint64_t{kWindowStart.get(wave.scalar(Operand::M0))} + offset;
  if (address + bytes > wave.globalShare.size()) {
    fault(Fault::Kind::Access, lane, "{} bytes at {:#x} are outside the {} bytes of GDS that the program may use",
          bytes, address, wave.globalShare.size());
  }
  return Place::linear(wave.globalShare.data() + address, bytes);
}

Action access(const Site& site, const Transfer& transfer) {
  return [transfer, address = site.instruction.sources[0],
          immediate = uint32_t(site.instruction.modifiers.immediate)](Wave& wave) {
    Places places;
    const uint32_t window = kWindowBytes.get(wave.scalar(Operand::M0));
    for (const uint32_t lane : wave.activeLanes()) {
      const uint32_t offset = wave.lane(address, lane) + immediate;
      if (uint64_t{offset} + transfer.bytes > window)
        fault(Fault::Kind::Access, lane, "the GDS offset {:#x} is past the {} bytes that M0 allows", offset, window);
      places[lane] = locate(wave, offset, transfer.bytes, lane);
    }
    transfer.run(wave, places);
  };
}

// Workgroups run one after another, so each finds its turn come. One counter takes the first active lane's value;
// several take one lane each.
Action countInOrder(const Site& site) {
  using namespace ordered;
  const uint32_t control = site.instruction.modifiers.immediate;
  return [control, update = kSwap.get(control) ? findAtomic("swap", "b32") : findAtomic("add", "u32"),
          result = site.instruction.results[0], value = site.instruction.sources[0]](Wave& wave) {
    portOf(wave).takeOrderedTurn(wave, kRelease.get(control) && kDone.get(control));
    const auto count = [&](uint32_t counter, uint32_t lane) {
      const Place place = locate(wave, 4 * (kCounter.get(control) + counter), 4, lane);
      return uint32_t(update(atomicTarget(place, 4, lane), wave.lane(value, lane), 0));
    };
    if (const uint32_t more = kMoreCounters.get(control)) {
      for (const uint32_t lane : LanesOf{wave.exec() & lowBits(more + 1)}) wave.lane(result, lane) = count(lane, lane);
    } else if (wave.exec()) {
      const uint32_t old = count(0, *wave.activeLanes());
      for (const uint32_t lane : wave.activeLanes()) wave.lane(result, lane) = old;
    }
  };
}

}  // namespace

Action prepareGlobalShare(const Site& site) {
  if (site.instruction.encoding != isa::Encoding::Ds || !site.instruction.modifiers.gds) return {};
  Action effect;
  if (site.instruction.opcode == isa::Opcode::ds_ordered_count) {
    effect = countInOrder(site);
  } else if (const std::optional<Transfer> transfer = Transfer::of(site);
             transfer && !site.has(isa::Trait::TwoAddresses) && site.instruction.sources[0] != Operand::None) {
    effect = access(site, *transfer);
  } else {
    faultUnsupported("this opcode on GDS");
  }
  return [effect = std::move(effect), issue = Issue(site)](Wave& wave) {
    effect(wave);
    issue(wave, Queue::GlobalShare);
  };
}

}  // namespace wavecc::emulator
