// Scalar loads. They run whatever EXEC holds, and ignore the low two bits of each term of their address.
#include <cstring>

#include "emulator/access/places.h"
#include "emulator/wave/action.h"

namespace wavecc::emulator {

Action prepareScalarMemory(const Site& site) {
  const isa::Instruction& instruction = site.instruction;
  if (instruction.encoding != isa::Encoding::Smem || !site.has(isa::Trait::Load)) return {};

  constexpr uint64_t kWholeDwords = ~uint64_t{3};
  const InFlight load = {.result = {instruction.results[0], uint16_t(site.resultDwords())}, .offset = site.offset};
  const bool isBuffer = site.info().sources[0] == isa::OperandType::B128;
  if (isBuffer && instruction.modifiers.immediate < 0) faultUnsupported("a negative offset into a buffer");
  if (load.result.first == isa::Operand::Null) faultUnsupported("a load with no result");

  return [=, base = instruction.sources[0], scalarOffset = ScalarSource(site, 1),
          immediate = int64_t{instruction.modifiers.immediate}, polls = bool{instruction.modifiers.glc}](Wave& wave) {
    const uint64_t offset = (scalarOffset.read(wave) & kWholeDwords) + (immediate & kWholeDwords);
    const uint32_t bytes = 4 * load.result.count;
    GlobalMemory memory(wave);
    const Place place = isBuffer ? BufferDescriptor(wave, base).locateScalar(memory, offset, bytes)
                                 : memory.locate((wave.readScalar(base, 2) & kWholeDwords) + offset, bytes, kWholeWave);
    uint32_t* result = &wave.scalar(load.result.first);
    std::memset(result, 0, bytes);
    if (place.bytesInRange) std::memcpy(result, place.dword, place.bytesInRange);
    wave.scoreboard.issue(Queue::Unordered, load);
    wave.polled |= polls;
  };
}

}  // namespace wavecc::emulator
