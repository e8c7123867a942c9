// How buffer, global, scratch and flat instructions form their addresses.
#include "emulator/access/transfer.h"
#include "emulator/wave/apertures.h"

namespace wavecc::emulator {
namespace {

using isa::Operand;

int64_t immediateOf(const Site& site) {
  using enum target::Erratum;
  const isa::Instruction& instruction = site.instruction;
  const int32_t immediate = instruction.modifiers.immediate;
  if (instruction.encoding == isa::Encoding::Flat && site.chip().has(FlatOffsetIgnored)) return 0;
  const bool isRefused = instruction.sources[1] == Operand::None
                             ? site.chip().has(NegativeScratchOffset)
                             : site.chip().has(NegativeUnalignedScratchOffset) && immediate % 4 != 0;
  if (instruction.encoding == isa::Encoding::Scratch && immediate < 0 && isRefused)
    fault(Fault::Kind::Instruction, kWholeWave, "this chip gets such a negative offset into scratch wrong");
  return immediate;
}

class VectorAccess {
 public:
  VectorAccess(const Site& site, const Transfer& transfer)
      : transfer_(transfer),
        issue_(site),
        use_(site.instruction, false),
        address_(site.instruction.sources[1]),
        addressDwords_(isa::sourceDwords(site.instruction, 1, site.dispatch.waveSize)),
        scalar_(site, site.instruction.encoding == isa::Encoding::Mubuf ? 2 : 0),
        immediate_(immediateOf(site)),
        ldsAlignment_(transfer.ldsAlignment(site.dispatch)),
        offset_(site.offset) {}

  void buffer(Wave& wave) const {
    const BufferDescriptor descriptor(wave, use_);
    const uint32_t scalarOffset = scalar_.read(wave);
    GlobalMemory memory(wave);
    access(wave, [&](uint32_t lane) { return descriptor.locate(memory, scalarOffset, transfer_.bytes, lane); });
    issue_(wave, Queue::VectorMemory);
    if (descriptor.isRing() && transfer_.result == Operand::None && wave.exec())
      wave.scoreboard.issueAttributeStore(offset_);
  }

  // With no vector address, this is an addtid form.
  void global(Wave& wave) const {
    const uint64_t base = scalar_.read(wave) + immediate_;
    GlobalMemory memory(wave);
    access(wave, [&](uint32_t lane) {
      const uint64_t offset = address_ == Operand::None ? 4 * lane : wave.readLane(address_, addressDwords_, lane);
      return memory.locate(base + offset, transfer_.bytes, lane, use_.reach);
    });
    issue_(wave, Queue::VectorMemory);
  }

  void scratch(Wave& wave) const {
    const uint32_t base = scalar_.read(wave) + immediate_;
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
      const uint64_t base = wave.readLane(address_, 2, lane), address = base + immediate_;
      (base >> 32 == kSharedAperture ? reachesLds : reachesMemory) = true;
      if (base >> 32 == kSharedAperture) return inLds(wave, uint32_t(address), lane);
      if (base >> 32 == kPrivateAperture) return inScratch(wave, uint32_t(address), lane);
      return memory.locate(address, transfer_.bytes, lane, use_.reach);
    });
    // It counts on both counters, but its data comes only by the ways that its lanes took.
    if (rulesOf(*wave.chip).flatInOrder) {
      issue_(wave, Queue::Lds, reachesLds);
    } else if (reachesLds) {
      issue_(wave, Queue::Unordered);
    }
    issue_(wave, Queue::VectorMemory, reachesMemory);
  }

 private:
  template <typename Locate>
  void access(Wave& wave, Locate locate) const {
    Places places;
    for (const uint32_t lane : wave.activeLanes()) places[lane] = locate(lane);
    transfer_.run(wave, places);
  }

  Place inLds(const Wave& wave, uint32_t address, uint32_t lane) const {
    const Place place = locateInLds(wave, address, transfer_.bytes, ldsAlignment_, lane);
    if (wave.chip->has(target::Feature::LdsBoundInM0)) checkLdsBound(wave, place, lane);
    return place;
  }

  uint64_t scratchBase(const Wave& wave, uint32_t offset, uint32_t lane) const {
    const FlatScratch rule = rulesOf(*wave.chip).flatScratch;
    if (rule == FlatScratch::AddressInHardware) return wave.flatScratch;
    const uint64_t pair = wave.readScalar(isa::flatScratch(isa::familyOf(*wave.chip)), 2);
    if (rule == FlatScratch::AddressInSgprs) return pair;
    if (uint64_t{offset} + transfer_.bytes > uint32_t(pair))
      fault(Fault::Kind::Access, lane, "the offset {} is past the {} bytes that FLAT_SCRATCH allows", offset,
            uint32_t(pair));
    return wave.scratchAddress - wave.scratchOffset - kScratchAboveHiddenBase + (pair >> 32) * 256;
  }

  Place inScratch(const Wave& wave, uint32_t offset, uint32_t lane) const {
    return locateInScratch(wave, scratchBase(wave, offset, lane) + 4 * lane, 4 * wave.size, offset, transfer_.bytes,
                           lane);
  }

  Transfer transfer_;
  Issue issue_;
  BufferUse use_;
  Operand address_;
  unsigned addressDwords_;
  ScalarSource scalar_;
  int64_t immediate_;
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
