#include "emulator/wave/trap.h"

#include "target/registers.h"

namespace wavecc::emulator {
namespace {

struct TrapRules {
  BitField id;         // In the second trap temporary.
  bool needsEnabling;  // By RSRC2.
};

constexpr TrapRules kOfFamily[isa::kFamilyCount] = {{{16, 8}, true}, {{16, 8}, true}, {{16, 8}, true},
                                                    {{16, 8}, true}, {{16, 8}, true}, {{28, 4}, false}};

const TrapRules& rulesFor(const Wave& wave) { return kOfFamily[unsigned(isa::familyOf(*wave.chip))]; }

bool enter(Wave& wave, uint64_t address, uint32_t id) {
  if (!wave.trap.isEnabled || wave.trap.isInside) return false;
  wave.writeScalar(isa::firstTrapTemporary(isa::familyOf(*wave.chip)), 2,
                   (address & lowBits(kAddressBits)) | uint64_t{rulesFor(wave).id.put(id)} << 32);
  wave.trap.isInside = true;
  wave.pc = wave.trap.handler.code;
  return true;
}

}  // namespace

void armTraps(Wave& wave, const Dispatch& dispatch, const TrapHandler& handler) {
  using namespace target::rsrc2;
  const bool needsEnabling = rulesFor(wave).needsEnabling;
  wave.trap = {.handler = handler, .isEnabled = handler.code && (!needsEnabling || kTrapPresent.get(dispatch.rsrc2))};
  if (needsEnabling) wave.mode |= mode::kMemoryViolationEnable.put(kMemoryViolationEnable.get(dispatch.rsrc2));
  // Where there are fewer trap temporaries, TBA and TMA take their place.
  if (isa::firstTrapTemporary(isa::familyOf(*wave.chip)) == isa::Operand::Ttmp0) return;
  wave.writeScalar(isa::Operand::Ttmp0, 2, handler.code);
  wave.writeScalar(isa::Operand::Ttmp0 + 2, 2, handler.memory);
}

bool trapInstruction(Wave& wave, uint64_t address, uint32_t id) { return enter(wave, address, id); }

bool trapMemoryViolation(Wave& wave, uint64_t address) {
  if (rulesFor(wave).needsEnabling && !mode::kMemoryViolationEnable.get(wave.mode)) return false;
  wave.trap.sawViolation = true;
  return enter(wave, address, 0);
}

void returnFromTrap(Wave& wave, uint64_t address) {
  requirePrivilege(wave, Fault::Kind::Instruction, "s_rfe_b64");
  wave.trap.isInside = false;
  if (wave.trap.isHalted) halt(wave);
  wave.pc = signExtend(address, kAddressBits);
}

void halt(Wave& wave) {
  wave.trap.isHalted = true;
  if (!wave.trap.isInside) fault(Fault::Kind::Trap, kWholeWave, "the wave halts");
}

void requirePrivilege(const Wave& wave, Fault::Kind kind, std::string_view what) {
  if (!wave.trap.isInside) fault(kind, kWholeWave, "only a trap handler may use {}", what);
}

}  // namespace wavecc::emulator
