// Scalar loads. They run whatever EXEC holds, and round each term of their address down to a dword, or to
// their own size if that is less.
#include <algorithm>

#include "emulator/access/place_bytes.h"
#include "emulator/access/transfer.h"

namespace wavecc::emulator {

Action prepareScalarMemory(const Site& site) {
  const isa::Instruction& instruction = site.instruction;
  if (instruction.encoding != isa::Encoding::Smem || !site.has(isa::Trait::Load)) return {};

  const InFlight load = {.result = {instruction.results[0], uint16_t(site.resultDwords())}, .offset = site.offset};
  const bool isBuffer = site.info().sources[0] == isa::OperandType::B128;
  if (isBuffer && instruction.modifiers.immediate < 0) faultUnsupported("a negative offset into a buffer");
  if (load.result.first == isa::Operand::Null) faultUnsupported("a load with no result");

  const std::string_view name = isa::name(instruction.opcode);
  const char kind = name[name.rfind('_') + 1];
  const uint32_t bytes = kind == 'b' ? 4 * load.result.count : (name.ends_with('8') ? 1 : 2);
  const uint64_t aligned = ~uint64_t{std::min(bytes, 4U) - 1};

  return [=, base = instruction.sources[0], scalarOffset = ScalarSource(site, 1),
          immediate = int64_t{instruction.modifiers.immediate}, polls = bypassesCaches(instruction)](Wave& wave) {
    const uint64_t offset = (scalarOffset.read(wave) & aligned) + (immediate & aligned);
    GlobalMemory memory(wave);
    const Place place =
        isBuffer ? locateInScalarBuffer(wave, memory, base, offset, bytes)
                 : memory.locate((wave.readScalar(base, 2) & aligned) + offset, bytes, kWholeWave, Reach::LastDword);
    uint32_t* result = &wave.scalar(load.result.first);
    for (uint32_t i = 0; i < load.result.count; ++i) result[i] = loadFrom<uint32_t>(place, 4 * i);
    if (kind == 'i') *result = uint32_t(signExtend(*result, 8 * bytes));
    wave.scoreboard.issue(Queue::Unordered, load);
    wave.polled |= polls;
  };
}

}  // namespace wavecc::emulator
