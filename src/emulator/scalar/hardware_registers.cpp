// s_getreg and s_setreg, and the instructions that set a part of MODE.
#include "emulator/wave/action.h"
#include "emulator/wave/apertures.h"
#include "emulator/wave/trap.h"

namespace wavecc::emulator {
namespace {

using enum target::Generation;
using target::Feature;

constexpr uint32_t kModeNumber = 1;
constexpr unsigned kTrapAddressShift = 8;

// STATUS. On gfx12, SCC and HALT are in STATE_PRIV.
constexpr BitField kScc{0, 1}, kPrivileged{5, 1}, kTrapEnabled{6, 1}, kExecZero{9, 1}, kVccZero{10, 1}, kHalt{13, 1},
    kValid{16, 1}, kWave64{29, 1};
constexpr BitField kPrivateScc{9, 1}, kPrivateHalt{14, 1};
// TRAPSTS, and gfx12's EXCP_FLAG_PRIV.
constexpr BitField kViolation{8, 1}, kPrivateViolation{4, 1};

// A chip without the bit always clamps NaN to zero.
uint32_t hiddenMode(const Wave& wave) { return mode::kDx10Clamp.put(!wave.chip->has(Feature::IeeeModeBit)); }

uint32_t readMode(const Wave& wave) { return wave.mode & ~hiddenMode(wave); }

void writeMode(Wave& wave, uint32_t value) {
  uint32_t known = mode::kFloatMode.put(~0U);
  if (wave.chip->has(Feature::IeeeModeBit))
    known |= mode::kDx10Clamp.put(1) | mode::kIeee.put(1) | mode::kMemoryViolationEnable.put(1);
  if ((value ^ readMode(wave)) & ~known) faultUnsupported("MODE bits other than the float controls");
  wave.mode = value | hiddenMode(wave);
}

uint32_t commonStatus(const Wave& wave) {
  return kPrivileged.put(wave.trap.isInside) | kTrapEnabled.put(wave.trap.isEnabled) | kExecZero.put(wave.exec() == 0) |
         kVccZero.put(wave.vcc() == 0) | kValid.put(1);
}

template <const BitField& Scc, const BitField& Halt>
uint32_t readState(const Wave& wave) {
  return Scc.put(wave.scc) | Halt.put(wave.trap.isHalted);
}

template <const BitField& Scc, const BitField& Halt>
void writeState(Wave& wave, uint32_t value) {
  requirePrivilege(wave, Fault::Kind::Instruction, "this hardware register");
  wave.scc = Scc.get(value);
  wave.trap.isHalted = Halt.get(value);
}

template <const BitField& Violation>
uint32_t readExceptions(const Wave& wave) {
  return Violation.put(wave.trap.sawViolation);
}

template <const BitField& Violation>
void writeExceptions(Wave& wave, uint32_t value) {
  wave.trap.sawViolation = Violation.get(value);
}

template <unsigned Shift>
uint32_t readFlatScratch(const Wave& wave) {
  return uint32_t(wave.flatScratch >> Shift);
}

template <unsigned Shift>
void writeFlatScratch(Wave& wave, uint32_t value) {
  if (wave.chip->has(Feature::ArchitectedScratch)) requirePrivilege(wave, Fault::Kind::Instruction, "the scratch base");
  wave.flatScratch = (wave.flatScratch & ~(lowBits(32) << Shift)) | uint64_t{value} << Shift;
}

template <uint64_t TrapHandler::* Address, unsigned Shift>
uint32_t readTrapAddress(const Wave& wave) {
  requirePrivilege(wave, Fault::Kind::Instruction, "TBA and TMA");
  return uint32_t((wave.trap.handler.*Address & lowBits(kAddressBits)) >> kTrapAddressShift >> Shift);
}

uint32_t readPlace(const Wave& wave) { return wave.number; }
uint32_t readNothing(const Wave&) { return 0; }

struct HardwareRegister {
  uint8_t number;
  target::Generation first, last;
  uint32_t (*read)(const Wave&);
  void (*write)(Wave&, uint32_t) = nullptr;
};

// clang-format off
constexpr HardwareRegister kRegisters[] = {
    {kModeNumber, Gfx6, Gfx12, readMode, writeMode},
    {2,  Gfx6,    Gfx11_5, [](const Wave& wave) { return commonStatus(wave) | readState<kScc, kHalt>(wave); },
                           writeState<kScc, kHalt>},
    {2,  Gfx12,   Gfx12,   [](const Wave& wave) { return commonStatus(wave) | kWave64.put(wave.size == 64); }},
    {3,  Gfx6,    Gfx11_5, readExceptions<kViolation>, writeExceptions<kViolation>},
    {4,  Gfx6,    Gfx10_3, readPlace},  // HW_ID
    {4,  Gfx12,   Gfx12,   readState<kPrivateScc, kPrivateHalt>, writeState<kPrivateScc, kPrivateHalt>},
    {15, Gfx9,    Gfx11_5, [](const Wave&) { return kSharedAperture | kPrivateAperture >> 16; }},
    {16, Gfx9,    Gfx10_3, readTrapAddress<&TrapHandler::code, 0>},
    {17, Gfx9,    Gfx10_3, readTrapAddress<&TrapHandler::code, 32>},
    {18, Gfx9,    Gfx10_3, readTrapAddress<&TrapHandler::memory, 0>},
    {19, Gfx9,    Gfx10_3, readTrapAddress<&TrapHandler::memory, 32>},
    {17, Gfx12,   Gfx12,   readExceptions<kPrivateViolation>, writeExceptions<kPrivateViolation>},
    {18, Gfx12,   Gfx12,   readNothing},  // EXCP_FLAG_USER: no float exception is modelled,
    {19, Gfx12,   Gfx12,   readNothing},  // and TRAP_CTRL enables none.
    {20, Gfx10,   Gfx12,   readFlatScratch<0>, writeFlatScratch<0>},
    {21, Gfx10,   Gfx12,   readFlatScratch<32>, writeFlatScratch<32>},
    {23, Gfx10,   Gfx12,   readPlace},  // HW_ID1
    {29, Gfx10_3, Gfx11_5, [](const Wave& wave) { return uint32_t(wave.clock & lowBits(20)); }},
    {29, Gfx12,   Gfx12,   [](const Wave& wave) { return uint32_t(wave.clock); }},
    {30, Gfx12,   Gfx12,   [](const Wave& wave) { return uint32_t(wave.clock >> 32); }},
};
// clang-format on

const HardwareRegister& findRegister(const Site& site, uint32_t number) {
  const target::Generation generation = site.dispatch.chip->generation;
  for (const HardwareRegister& each : kRegisters)
    if (each.number == number && each.first <= generation && generation <= each.last) return each;
  faultUnsupported("this hardware register");
}

Action setField(const Site& site, uint32_t number, BitField field, ScalarSource value) {
  const HardwareRegister& whole = findRegister(site, number);
  if (!whole.write) faultUnsupported("a write to this hardware register");
  return [&whole, field, value](Wave& wave) {
    whole.write(wave, (whole.read(wave) & ~field.put(~0U)) | field.put(uint32_t(value.read(wave))));
  };
}

}  // namespace

Action prepareHardwareRegister(const Site& site) {
  using enum isa::Opcode;
  const uint16_t immediate = site.instruction.modifiers.immediate;
  const uint32_t number = immediate & 63;
  const BitField field = {uint8_t(immediate >> 6 & 31), uint8_t((immediate >> 11) + 1)};
  switch (site.instruction.opcode) {
    case s_round_mode: return setField(site, kModeNumber, mode::kRound, ScalarSource(immediate));
    case s_denorm_mode: return setField(site, kModeNumber, mode::kDenormals, ScalarSource(immediate));
    case s_setreg_b32: return setField(site, number, field, ScalarSource(site, 0));
    case s_setreg_imm32_b32: return setField(site, number, field, ScalarSource(site.instruction.literal));
    case s_getreg_b32:
      return [read = findRegister(site, number).read, field, result = site.instruction.results[0]](Wave& wave) {
        wave.writeScalar(result, 1, field.get(read(wave)));
      };
    default: return {};
  }
}

}  // namespace wavecc::emulator
