// Branches, waits, barriers, messages and the hardware registers.
#include "emulator/wave/action.h"
#include "emulator/wave/apertures.h"
#include "emulator/wave/stage_port.h"
#include "isa/graphics.h"

namespace wavecc::emulator {
namespace {

using enum isa::Opcode;

// These tune speed, avoid hazards or keep caches coherent, and the emulator has none of those.
constexpr isa::Opcode kWithoutEffect[] = {s_nop,
                                          s_version,
                                          s_clause,
                                          s_delay_alu,
                                          s_waitcnt_depctr,
                                          s_set_inst_prefetch_distance,
                                          s_setprio,
                                          s_wakeup,
                                          s_wait_event,
                                          s_incperflevel,
                                          s_decperflevel,
                                          s_ttracedata,
                                          s_ttracedata_imm,
                                          s_icache_inv,
                                          s_dcache_inv,
                                          s_gl1_inv,
                                          buffer_gl0_inv,
                                          buffer_gl1_inv,
                                          v_nop,
                                          v_pipeflush,
                                          v_clrexcp,
                                          ds_nop};

using Condition = bool (*)(const Wave&);

constexpr Rule<Condition> kBranches[] = {
    {{s_branch}, [](const Wave&) { return true; }},
    {{s_cbranch_scc0}, [](const Wave& wave) { return !wave.scc; }},
    {{s_cbranch_scc1}, [](const Wave& wave) { return wave.scc; }},
    {{s_cbranch_vccz}, [](const Wave& wave) { return wave.vcc() == 0; }},
    {{s_cbranch_vccnz}, [](const Wave& wave) { return wave.vcc() != 0; }},
    {{s_cbranch_execz}, [](const Wave& wave) { return wave.exec() == 0; }},
    {{s_cbranch_execnz}, [](const Wave& wave) { return wave.exec() != 0; }},
};

enum class HardwareRegister : uint8_t {
  Mode = 1,
  MemoryBases = 15,
  FlatScratchLow = 20,
  FlatScratchHigh = 21,
  ShaderCycles = 29,
};

// What the immediate of s_getreg and s_setreg names.
struct HardwareField {
  HardwareRegister name;
  BitField bits;

  explicit HardwareField(uint32_t immediate)
      : name(HardwareRegister(immediate & 63)),
        bits{uint8_t(immediate >> 6 & 31), uint8_t((immediate >> 11 & 31) + 1)} {}
  HardwareField(HardwareRegister whole, BitField part) : name(whole), bits(part) {}

  uint32_t readWhole(const Wave& wave) const {
    switch (name) {
      case HardwareRegister::Mode: return wave.mode;
      case HardwareRegister::MemoryBases: return kSharedAperture | kPrivateAperture >> 16;
      case HardwareRegister::FlatScratchLow: return uint32_t(wave.flatScratch);
      case HardwareRegister::FlatScratchHigh: return uint32_t(wave.flatScratch >> 32);
      case HardwareRegister::ShaderCycles: return uint32_t(wave.clock & lowBits(20));
    }
    faultUnsupported("this hardware register");
  }

  void write(Wave& wave, uint32_t value) const {
    const uint64_t whole = (readWhole(wave) & ~bits.put(~0U)) | bits.put(value);
    switch (name) {
      case HardwareRegister::Mode:
        if (whole >> (mode::kIeee.shift + 1)) faultUnsupported("MODE bits other than the float controls");
        wave.mode = uint32_t(whole);
        break;
      case HardwareRegister::FlatScratchLow: wave.flatScratch = (wave.flatScratch & ~lowBits(32)) | whole; break;
      case HardwareRegister::FlatScratchHigh: wave.flatScratch = (wave.flatScratch & lowBits(32)) | whole << 32; break;
      default: faultUnsupported("a write to this hardware register");
    }
  }
};

Action setField(HardwareField field, ScalarSource value) {
  return [=](Wave& wave) { field.write(wave, uint32_t(value.read(wave))); };
}

// Time is the number of instructions that the wave has executed, so that runs can be repeated.
Action readClock(const Site& site) {
  const InFlight load = {.result = {site.instruction.results[0], uint16_t(site.resultDwords())}, .offset = site.offset};
  return [=](Wave& wave) {
    wave.writeScalar(load.result.first, load.result.count, wave.clock);
    wave.scoreboard.issue(Queue::Unordered, load);
  };
}

// Covers calls too: the address after the instruction goes to the result, if there is one.
Action jump(const Site& site, ScalarSource target, bool relative) {
  return [=, link = site.instruction.results[0]](Wave& wave) {
    const uint64_t after = wave.pc;
    wave.pc = target.read(wave) + (relative ? after : 0);
    if (link != isa::Operand::None) wave.writeScalar(link, 2, after);
  };
}

void endProgram(Wave& wave) {
  if (wave.port) wave.port->end(wave);
  wave.state = Wave::State::Ended;
}

void reachBarrier(Wave& wave) {
  wave.scoreboard.checkBarrier();
  wave.state = Wave::State::AtBarrier;
}

}  // namespace

Action prepareControl(const Site& site) {
  const isa::Opcode opcode = site.instruction.opcode;
  const uint16_t immediate = site.instruction.modifiers.immediate;
  const int64_t distance = 4 * int16_t(immediate);

  for (const isa::Opcode each : kWithoutEffect)
    if (each == opcode) return [](Wave&) {};
  if (const auto wait = isa::waitOf(*site.dispatch.chip, site.instruction))
    return [counts = *wait](Wave& wave) { wave.scoreboard.wait(counts); };
  if (const Condition* condition = findRule(kBranches, opcode))
    return [taken = *condition, distance](Wave& wave) { wave.pc += taken(wave) ? distance : 0; };

  switch (opcode) {
    case s_getpc_b64: return jump(site, ScalarSource(0), true);
    case s_call_b64: return jump(site, ScalarSource(distance), true);
    case s_setpc_b64:
    case s_swappc_b64: return jump(site, ScalarSource(site, 0), false);
    case s_endpgm: return endProgram;
    case s_sleep: return [](Wave& wave) { wave.state = Wave::State::Sleeping; };
    case s_barrier: return reachBarrier;
    case s_trap: fault(Fault::Kind::Trap, kWholeWave, "the program traps");
    case s_code_end: fault(Fault::Kind::Instruction, kWholeWave, "the wave has run past the end of its code");

    case s_round_mode: return setField({HardwareRegister::Mode, mode::kRound}, ScalarSource(immediate));
    case s_denorm_mode: return setField({HardwareRegister::Mode, mode::kDenormals}, ScalarSource(immediate));
    case s_setreg_b32: return setField(HardwareField(immediate), ScalarSource(site, 0));
    case s_setreg_imm32_b32: return setField(HardwareField(immediate), ScalarSource(site.instruction.literal));
    case s_getreg_b32:
      return [field = HardwareField(immediate), result = site.instruction.results[0]](Wave& wave) {
        wave.writeScalar(result, 1, field.bits.get(field.readWhole(wave)));
      };

    case s_memtime:
    case s_memrealtime: return readClock(site);
    case s_sendmsg_rtn_b32:
    case s_sendmsg_rtn_b64:
      if (immediate != isa::kGetRealTimeMessage) faultUnsupported("this message");
      return readClock(site);
    case s_sendmsg:
      if (immediate == isa::kAllocateExportsMessage) return [](Wave& wave) { portOf(wave).allocateExports(wave); };
      if (immediate != isa::kDeallocateVgprsMessage || isa::familyOf(*site.dispatch.chip) == isa::Family::Gfx10)
        faultUnsupported("this message");
      return [](Wave&) {};
    default: return {};
  }
}

}  // namespace wavecc::emulator
