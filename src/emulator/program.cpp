#include "emulator/program.h"

#include <algorithm>
#include <utility>

#include "emulator/wave/trap.h"
#include "isa/graphics.h"
#include "isa/legality.h"
#include "isa/text/print.h"
#include "target/registers.h"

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

bool isTrapRegister(isa::Operand operand) { return operand >= isa::Operand::Ttmp0 && operand < isa::Operand::M0; }

bool holdsIds(const target::Chip& chip, isa::RegisterRange range) {
  using namespace target::trap_temporaries;
  return chip.has(target::Feature::IdsInTrapTemporaries) && range.first >= isa::Operand(kWorkgroupIdsYz) &&
         range.end() <= isa::Operand(kWorkgroupIdX + 1);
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
    step.isIndexable = isa::isVectorAlu(step.decoded->slots[0].encoding);
  } catch (const WaveFault& thrown) {
    step.touched = {};
    step.action = [thrown](Wave&) { throw WaveFault(thrown); };
  }
  return step;
}

std::span<const uint32_t> Program::fetch(uint64_t address) const {
  const Memory::Region* region = memory_.regionBefore(address);
  const uint64_t offset = region ? region->offsetOf(address) : 0;
  // A region of the application's own memory may lie anywhere on the host.
  if (!region || offset + 4 > region->size || (address | reinterpret_cast<uintptr_t>(region->bytes.get())) % 4 != 0)
    fault(Fault::Kind::Access, kWholeWave, "the wave goes on at {:#x}, where there is no code", address);
  return {reinterpret_cast<const uint32_t*>(region->bytes.get() + offset), (region->size - offset) / 4};
}

Action Program::prepareStep(Step& step) {
  const isa::Decoded& decoded = *step.decoded;
  Action first = prepareSlot(decoded.slots[0], step);
  if (decoded.count == 1) return first;
  checkLegal(dispatch_.waveSize == 32 ? isa::whyIllegalDual(*dispatch_.chip, decoded.slots[0], decoded.slots[1])
                                      : "dual issue needs wave32");
  return issueTogether(std::move(first), prepareSlot(decoded.slots[1], step), decoded);
}

void Program::countSgprs(isa::RegisterRange range) {
  using enum isa::Operand;
  if (!dispatch_.chip->has(target::Feature::AllocatedSgprs) || range.first >= Ttmp0) return;
  uint32_t plain = plainSgprs_, special = specialSgprs_;
  if (range.first < isa::sgpr(dispatch_.chip->limits.sgprs)) {
    plain = std::max(plain, uint32_t(range.end()));
  } else {
    special = std::max(special, uint32_t(Ttmp0) - roundDown(uint32_t(range.first), 2));
  }
  if (plain + special > declaredSgprs(dispatch_)) {
    fault(Fault::Kind::Register, kWholeWave,
          "{} SGPRs, and {} more for VCC and FLAT_SCRATCH, are beyond the {} that the program declares", plain, special,
          declaredSgprs(dispatch_));
  }
  plainSgprs_ = plain;
  specialSgprs_ = special;
}

// Faults unless the wave has them. Gives whether some are only for a trap handler.
bool Program::admitRegisters(const isa::Instruction& instruction, Step& step) {
  bool isPrivileged = false;
  for (const bool writes : {false, true}) {
    for (const isa::RegisterRange range :
         (writes ? isa::registersWritten : isa::registersRead)(instruction, dispatch_.waveSize)) {
      if (isTrapRegister(range.first)) {
        isPrivileged |= writes || !holdsIds(*dispatch_.chip, range);
      } else {
        checkDeclared(range, *dispatch_.chip, declaredVgprs(dispatch_));
        countSgprs(range);
      }
      step.touched.add(range);
    }
  }
  return isPrivileged;
}

Action Program::prepareSlot(const isa::Instruction& instruction, Step& step) {
  const bool isPrivileged = admitRegisters(instruction, step);
  checkLegal(isa::whyIllegal(*dispatch_.chip, dispatch_.waveSize, instruction));

  if (instruction.encoding == isa::Encoding::Vinterp && instruction.modifiers.immediate != isa::kNoInterpolationWait)
    step.exportWait = instruction.modifiers.immediate;

  const Site site = {dispatch_, settings_, instruction, int64_t(step.address - dispatch_.codeAddress)};
  Action action = prepare(site);
  if (!action) faultUnsupported(isa::mnemonic(*dispatch_.chip, instruction.opcode));
  if (!isPrivileged) return action;
  return [action = std::move(action)](Wave& wave) {
    requirePrivilege(wave, Fault::Kind::Register, "this register");
    action(wave);
  };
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
