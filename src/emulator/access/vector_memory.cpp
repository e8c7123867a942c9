// How buffer, global, scratch and flat instructions form their addresses.
#include "emulator/access/transfer.h"
#include "emulator/wave/apertures.h"

namespace wavecc::emulator {
namespace {

using isa::Operand;

class VectorAccess {
 public:
  VectorAccess(const Site& site, const Transfer& transfer)
      : transfer_(transfer),
        issue_(site),
        base_(site.instruction.sources[0]),
        address_(site.instruction.sources[1]),
        addressDwords_(isa::sourceDwords(site.instruction, 1, site.dispatch.waveSize)),
        scalar_(site, site.instruction.encoding == isa::Encoding::Mubuf ? 2 : 0),
        modifiers_(site.instruction.modifiers),
        ldsAlignment_(transfer.ldsAlignment(site.dispatch)),
        offset_(site.offset) {}

  void buffer(Wave& wave) const {
    const BufferDescriptor descriptor(wave, base_);
    const uint32_t scalarOffset = scalar_.read(wave);
    GlobalMemory memory(wave);
    access(wave, [&](uint32_t lane) {
      const auto [index, offset] = bufferAddress(wave, address_, modifiers_, lane);
      return descriptor.locate(memory, index, offset, scalarOffset, transfer_.bytes, lane);
    });
    issue_(wave, Queue::VectorMemory);
    if (descriptor.isAttributeRing() && transfer_.result == Operand::None && wave.exec())
      wave.scoreboard.issueAttributeStore(offset_);
  }

  // With no vector address, this is an addtid form.
  void global(Wave& wave) const {
    const uint64_t base = scalar_.read(wave) + int64_t{modifiers_.immediate};
    GlobalMemory memory(wave);
    access(wave, [&](uint32_t lane) {
      const uint64_t offset = address_ == Operand::None ? 4 * lane : wave.readLane(address_, addressDwords_, lane);
      return memory.locate(base + offset, transfer_.bytes, lane);
    });
    issue_(wave, Queue::VectorMemory);
  }

  void scratch(Wave& wave) const {
    const uint32_t base = scalar_.read(wave) + modifiers_.immediate;
    access(wave, [&](uint32_t lane) {
      return inScratch(wave, base + (address_ == Operand::None ? 0 : wave.lane(address_, lane)), lane);
    });
    issue_(wave, Queue::VectorMemory);
  }

  // The aperture is chosen before the immediate is added.
  void flat(Wave& wave) const {
    GlobalMemory memory(wave);
    bool reachesLds = false, reachesMemory = false;
    access(wave, [&](uint32_t lane) {
      const uint64_t base = wave.readLane(address_, 2, lane), address = base + int64_t{modifiers_.immediate};
      (base >> 32 == kSharedAperture ? reachesLds : reachesMemory) = true;
      if (base >> 32 == kSharedAperture)
        return locateInLds(wave, uint32_t(address), transfer_.bytes, ldsAlignment_, lane);
      if (base >> 32 == kPrivateAperture) return inScratch(wave, uint32_t(address), lane);
      return memory.locate(address, transfer_.bytes, lane);
    });
    // It counts on both counters, but its data comes only by the ways that its lanes took.
    issue_(wave, Queue::Lds, reachesLds);
    issue_(wave, Queue::VectorMemory, reachesMemory);
  }

 private:
  template <typename Locate>
  void access(Wave& wave, Locate locate) const {
    Places places;
    for (const uint32_t lane : wave.activeLanes()) places[lane] = locate(lane);
    transfer_.run(wave, places);
  }

  Place inScratch(const Wave& wave, uint32_t offset, uint32_t lane) const {
    return locateInScratch(wave, wave.flatScratch + 4 * lane, 4 * wave.size, offset, transfer_.bytes, lane);
  }

  Transfer transfer_;
  Issue issue_;
  Operand base_;
  Operand address_;
  unsigned addressDwords_;
  ScalarSource scalar_;
  isa::Modifiers modifiers_;
  uint32_t ldsAlignment_;
  int64_t offset_;
};

}  // namespace

Action prepareVectorMemory(const Site& site) {
  if (!isa::isVectorMemory(site.instruction.encoding)) return {};
  const std::optional<Transfer> transfer = Transfer::of(site);
  if (!transfer) return {};
  const VectorAccess access(site, *transfer);
  switch (site.instruction.encoding) {
    case isa::Encoding::Mubuf: return [access](Wave& wave) { access.buffer(wave); };
    case isa::Encoding::Global: return [access](Wave& wave) { access.global(wave); };
    case isa::Encoding::Scratch: return [access](Wave& wave) { access.scratch(wave); };
    default: return [access](Wave& wave) { access.flat(wave); };
  }
}

}  // namespace wavecc::emulator
