#include "emulator/program.h"

#include <utility>

#include "isa/graphics.h"
#include "isa/legality.h"
#include "isa/print.h"

namespace wavecc::emulator {
namespace {

void checkLegal(const char* brokenRule) {
  if (brokenRule) fault(Fault::Kind::Instruction, kWholeWave, "the instruction is illegal: {}", brokenRule);
}

// Both halves of a pair read before either writes, so X's result is held back while Y runs.
Action issueTogether(Action x, Action y, const isa::Decoded& pair) {
  const isa::Operand result = pair.slots[0].results[0];
  if (!isa::registersRead(pair.slots[1], kRowLanes).overlaps({result, 1})) {
    return [x = std::move(x), y = std::move(y)](Wave& wave) {
      x(wave);
      y(wave);
    };
  }
  return [x = std::move(x), y = std::move(y), result](Wave& wave) {
    Row held = wave.row(result, 0);
    x(wave);
    std::swap(held, wave.row(result, 0));
    y(wave);
    wave.row(result, 0) = held;
  };
}

}  // namespace

Step& Program::at(uint64_t address) {
  if (const auto known = steps_.find(address); known != steps_.end()) return known->second;
  const std::span<const uint32_t> words = fetch(address);
  Step& step = steps_[address];
  step.address = address;
  step.decoded = isa::decode(*dispatch_.chip, words);
  try {
    if (!step.decoded) fault(Fault::Kind::Instruction, kWholeWave, "the word is no instruction that wavecc knows");
    step.end = address + 4 * step.decoded->words;
    step.action = prepareStep(step);
  } catch (const WaveFault& thrown) {
    step.touched = {};
    step.action = [thrown](Wave&) { throw WaveFault(thrown); };
  }
  return step;
}

std::span<const uint32_t> Program::fetch(uint64_t address) const {
  const Memory::Region* region = memory_.regionBefore(address);
  const uint64_t offset = region ? region->offsetOf(address) : 0;
  if (!region || offset + 4 > region->size || address % 4 != 0)
    fault(Fault::Kind::Access, kWholeWave, "the wave goes on at {:#x}, where there is no code", address);
  return {reinterpret_cast<const uint32_t*>(region->bytes.get() + offset), (region->size - offset) / 4};
}

Action Program::prepareStep(Step& step) const {
  const isa::Decoded& decoded = *step.decoded;
  Action first = prepareSlot(decoded.slots[0], step);
  if (decoded.count == 1) return first;
  checkLegal(dispatch_.waveSize == 32 ? isa::whyIllegalDual(*dispatch_.chip, decoded.slots[0], decoded.slots[1])
                                      : "dual issue needs wave32");
  return issueTogether(std::move(first), prepareSlot(decoded.slots[1], step), decoded);
}

Action Program::prepareSlot(const isa::Instruction& instruction, Step& step) const {
  const uint32_t waveSize = dispatch_.waveSize;
  for (const auto& ranges : {isa::registersRead(instruction, waveSize), isa::registersWritten(instruction, waveSize)}) {
    for (const isa::RegisterRange range : ranges) {
      checkDeclared(range, *dispatch_.chip, declaredVgprs(dispatch_));
      step.touched.add(range);
    }
  }
  checkLegal(isa::whyIllegal(*dispatch_.chip, waveSize, instruction));

  if (instruction.encoding == isa::Encoding::Vinterp && instruction.modifiers.immediate != isa::kNoInterpolationWait)
    step.exportWait = instruction.modifiers.immediate;

  const Site site = {dispatch_, settings_, instruction, int64_t(step.address - dispatch_.codeAddress)};
  if (Action action = prepare(site)) return action;
  faultUnsupported(isa::mnemonic(*dispatch_.chip, instruction.opcode));
}

std::string Program::textOf(const Step& step) const {
  if (!step.decoded) return fmt::format(".long {:#010x}", fetch(step.address)[0]);
  std::string text;
  for (const isa::Instruction& instruction : step.decoded->instructions()) {
    if (!text.empty()) text += " :: ";
    const std::string half = isa::toString(*dispatch_.chip, dispatch_.waveSize, instruction);
    text += std::string_view(half).substr(half.find_first_not_of(" :"));
  }
  return text;
}

}  // namespace wavecc::emulator
