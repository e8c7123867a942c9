// Branches, waits, barriers, traps and messages.
#include "emulator/wave/action.h"
#include "emulator/wave/stage_port.h"
#include "emulator/wave/trap.h"
#include "isa/constants.h"

namespace wavecc::emulator {
namespace {

using enum isa::Opcode;

// These tune speed, avoid hazards or keep caches coherent, and the emulator has none of those.
// clang-format off
constexpr isa::Opcode kWithoutEffect[] = {
    s_nop, v_nop, ds_nop, s_version, s_clause, s_delay_alu, s_waitcnt_depctr, s_set_inst_prefetch_distance, s_setprio,
    s_wakeup, s_wait_event, s_wait_bvhcnt, s_incperflevel, s_decperflevel, s_ttracedata, s_ttracedata_imm, v_pipeflush,
    v_clrexcp, s_icache_inv, s_dcache_inv, s_dcache_inv_vol, s_gl1_inv, buffer_gl0_inv, buffer_gl1_inv, buffer_wbinvl1,
    buffer_wbinvl1_vol, global_wb, global_wbinv,
};
// clang-format on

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

// Messages of s_sendmsg_rtn, which give an address without its low byte.
constexpr uint16_t kGetTrapMemoryMessage = 130, kGetTrapCodeMessage = 133;

// The only barrier that a workgroup has.
constexpr int32_t kWorkgroupBarrier = -1;

// The value comes back as a scalar load's does.
Action fetch(const Site& site, uint64_t (*value)(const Wave&)) {
  const InFlight load = {.result = {site.instruction.results[0], uint16_t(site.resultDwords())}, .offset = site.offset};
  return [=](Wave& wave) {
    wave.writeScalar(load.result.first, load.result.count, value(wave));
    wave.scoreboard.issue(Queue::Unordered, load);
  };
}

// Time is the number of instructions that the wave has executed, so that runs can be repeated.
uint64_t readClock(const Wave& wave) { return wave.clock; }

template <uint64_t TrapHandler::* Address>
uint64_t readTrapAddress(const Wave& wave) {
  requirePrivilege(wave, Fault::Kind::Instruction, "TBA and TMA");
  return (wave.trap.handler.*Address & lowBits(kAddressBits)) >> 8;
}

Action prepareQuestion(const Site& site) {
  switch (site.instruction.modifiers.immediate) {
    case isa::kGetRealTimeMessage: return fetch(site, readClock);
    case kGetTrapMemoryMessage: return fetch(site, readTrapAddress<&TrapHandler::memory>);
    case kGetTrapCodeMessage: return fetch(site, readTrapAddress<&TrapHandler::code>);
    default: faultUnsupported("this message");
  }
}

// Covers calls too: the address after the instruction goes to the result, if there is one.
Action jump(const Site& site, ScalarSource target, bool relative) {
  return [=, link = site.instruction.results[0]](Wave& wave) {
    const uint64_t after = wave.pc;
    wave.pc = target.read(wave) + (relative ? after : 0);
    if (link != isa::Operand::None) wave.writeScalar(link, 2, after);
  };
}

Action readProgramCounter(const Site& site) {
  const uint64_t kept = lowBits(site.chip().has(target::Erratum::ShortProgramCounter) ? kAddressBits : 64);
  return [kept, result = site.instruction.results[0]](Wave& wave) { wave.writeScalar(result, 2, wave.pc & kept); };
}

// A stage whose wave never gave its results cannot go on.
void endProgram(Wave& wave) {
  if (wave.port && wave.trap.isInside) fault(Fault::Kind::Trap, kWholeWave, "the wave ends in its trap handler");
  if (wave.port) wave.port->end(wave);
  wave.state = Wave::State::Ended;
}

void signalBarrier(Wave& wave) {
  if (wave.barriersSignalled != wave.barriersPassed)
    fault(Fault::Kind::Instruction, kWholeWave, "the barrier is signalled twice with no wait between");
  wave.scoreboard.checkBarrier();
  ++wave.barriersSignalled;
}

void waitAtBarrier(Wave& wave) {
  if (wave.barriersSignalled == wave.barriersPassed)
    fault(Fault::Kind::Instruction, kWholeWave, "the wave waits for a barrier that it has not signalled");
  wave.state = Wave::State::AtBarrier;
}

Action prepareBarrier(const Site& site) {
  const isa::Instruction& instruction = site.instruction;
  switch (instruction.opcode) {
    case s_barrier_signal:
      if (instruction.sources[0] == isa::inlineInteger(kWorkgroupBarrier)) return signalBarrier;
      break;
    case s_barrier_wait:
      if (int16_t(instruction.modifiers.immediate) == kWorkgroupBarrier) return waitAtBarrier;
      break;
    default:
      return [](Wave& wave) {
        signalBarrier(wave);
        waitAtBarrier(wave);
      };
  }
  faultUnsupported("this barrier");
}

Action startIndexing(const Site& site) {
  return [index = ScalarSource(site, 0), operands = site.instruction.modifiers.immediate](Wave& wave) {
    uint32_t& m0 = wave.scalar(isa::Operand::M0);
    m0 = (m0 & ~(kVgprIndex.put(~0U) | kIndexedOperands.put(~0U))) | kVgprIndex.put(index.read(wave)) |
         kIndexedOperands.put(operands);
    wave.mode |= mode::kIndexesVgprs.put(1);
  };
}

Action prepareTrap(uint32_t id) {
  return [id](Wave& wave) {
    if (!trapInstruction(wave, wave.pc - 4, id)) fault(Fault::Kind::Trap, kWholeWave, "the program traps");
  };
}

}  // namespace

Action prepareControl(const Site& site) {
  const isa::Opcode opcode = site.instruction.opcode;
  const uint16_t immediate = site.instruction.modifiers.immediate;
  const int64_t distance = 4 * int16_t(immediate);

  for (const isa::Opcode each : kWithoutEffect)
    if (each == opcode) return [](Wave&) {};
  // With split counters, the old instruction ignores its operand and waits for everything.
  if (opcode == s_waitcnt && site.chip().has(target::Feature::SplitCounters))
    return [](Wave& wave) { wave.scoreboard.wait({{}}); };
  if (const auto wait = isa::waitOf(*site.dispatch.chip, site.instruction))
    return [counts = *wait](Wave& wave) { wave.scoreboard.wait(counts); };
  if (const Condition* condition = findRule(kBranches, opcode))
    return [taken = *condition, distance](Wave& wave) { wave.pc += taken(wave) ? distance : 0; };

  switch (opcode) {
    case s_getpc_b64: return readProgramCounter(site);
    case s_call_b64: return jump(site, ScalarSource(distance), true);
    case s_setpc_b64:
    case s_swappc_b64: return jump(site, ScalarSource(site, 0), false);
    case s_endpgm: return endProgram;
    case s_sleep: return [](Wave& wave) { wave.state = Wave::State::Sleeping; };
    case s_barrier:
    case s_barrier_signal:
    case s_barrier_wait: return prepareBarrier(site);
    case s_code_end: fault(Fault::Kind::Instruction, kWholeWave, "the wave has run past the end of its code");

    case s_trap: return prepareTrap(immediate);
    case s_rfe_b64: return [address = ScalarSource(site, 0)](Wave& wave) { returnFromTrap(wave, address.read(wave)); };
    case s_sethalt: return immediate ? Action(halt) : [](Wave& wave) { wave.trap.isHalted = false; };
    case s_set_gpr_idx_on: return startIndexing(site);
    case s_set_gpr_idx_off: return [](Wave& wave) { wave.mode &= ~mode::kIndexesVgprs.put(1); };
    // It has no result, but it counts as a load.
    case global_inv: return [](Wave& wave) { wave.scoreboard.issue(Queue::VectorMemory, {}); };

    case s_memtime:
    case s_memrealtime: return fetch(site, readClock);
    case s_sendmsg_rtn_b32:
    case s_sendmsg_rtn_b64: return prepareQuestion(site);
    case s_sendmsg:
      if (immediate != isa::kDeallocateVgprsMessage || isa::familyOf(*site.dispatch.chip) < isa::Family::Gfx11)
        faultUnsupported("this message");
      return [](Wave&) {};
    default: return {};
  }
}

}  // namespace wavecc::emulator
