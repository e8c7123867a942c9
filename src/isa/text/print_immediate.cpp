#include "isa/text/print_immediate.h"

#include <fmt/core.h>

#include "isa/graphics.h"
#include "isa/waitcnt.h"
#include "support/bits.h"

namespace wavecc::isa {
namespace {

constexpr char kDependencyNames[][20] = {
    "NO_DEP",        "VALU_DEP_1",    "VALU_DEP_2",        "VALU_DEP_3",   "VALU_DEP_4",   "TRANS32_DEP_1",
    "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3"};
constexpr char kSkipNames[][8] = {"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"};

// For loads, stores and atomics.
constexpr char kHintNames[][8][20] = {
    {"", "LOAD_NT", "LOAD_HT", "LOAD_LU", "LOAD_NT_RT", "LOAD_RT_NT", "LOAD_NT_HT", "?"},
    {"", "STORE_NT", "STORE_HT", "STORE_WB", "STORE_NT_RT", "STORE_RT_NT", "STORE_NT_HT", "STORE_NT_WB"},
    {"", "ATOMIC_RETURN", "ATOMIC_NT", "ATOMIC_NT_RETURN", "?", "?", "?", "?"},
};
constexpr char kScopeNames[][4] = {"CU", "SE", "DEV", "SYS"};

constexpr BitField kHardwareRegister{0, 6};
constexpr BitField kHardwareRegisterShift{6, 5};
constexpr BitField kHardwareRegisterWidth{11, 5};  // One less.

// A list such as "vmcnt(0) lgkmcnt(1)".
class Terms {
 public:
  explicit Terms(std::string_view separator) : separator_(separator) {}

  void add(std::string_view name, std::string_view argument) {
    text_ += fmt::format("{}{}({})", text_.empty() ? "" : separator_, name, argument);
  }
  void addCount(std::string_view name, unsigned count, unsigned noWait) {
    if (count != noWait) add(name, std::to_string(count));
  }
  const std::string& text() const { return text_; }

 private:
  std::string_view separator_;
  std::string text_;
};

std::string waitText(const target::Chip& chip, uint16_t immediate) {
  const Wait wait = unpackWaitcnt(chip, immediate);
  if (packWaitcnt(chip, wait) != immediate) return {};
  Terms terms(" ");
  terms.addCount("vmcnt", wait[Counter::Vm], Wait::kNoWait);
  terms.addCount("expcnt", wait[Counter::Exp], Wait::kNoWait);
  terms.addCount("lgkmcnt", wait[Counter::Lgkm], Wait::kNoWait);
  return terms.text();
}

std::string dependencyWaitText(const target::Chip& chip, uint16_t immediate) {
  const DependencyWait wait = unpackDependencyWait(immediate);
  if (packDependencyWait(wait) != immediate || !chip.has(target::Feature::Rdna2Opcodes)) return {};
  constexpr DependencyWait kNone;
  Terms terms(" ");
  terms.addCount("depctr_hold_cnt", wait.hold, kNone.hold);
  terms.addCount("depctr_sa_sdst", wait.saluSgprWrites, kNone.saluSgprWrites);
  terms.addCount("depctr_va_vdst", wait.valuVgprWrites, kNone.valuVgprWrites);
  terms.addCount("depctr_va_sdst", wait.valuSgprWrites, kNone.valuSgprWrites);
  terms.addCount("depctr_va_ssrc", wait.valuSgprReads, kNone.valuSgprReads);
  terms.addCount("depctr_va_vcc", wait.valuVccWrites, kNone.valuVccWrites);
  terms.addCount("depctr_vm_vsrc", wait.memoryVgprReads, kNone.memoryVgprReads);
  return terms.text();
}

std::string delayText(uint16_t immediate) {
  const AluDelay delay = unpackAluDelay(immediate);
  if (packAluDelay(delay) != immediate || delay.first > AluDependency::SaluCycle3 ||
      delay.second > AluDependency::SaluCycle3 || delay.skip > AluDelay::kLargestSkip)
    return {};
  Terms terms(" | ");
  if (delay.first != AluDependency::None) terms.add("instid0", kDependencyNames[unsigned(delay.first)]);
  if (delay.skip) terms.add("instskip", kSkipNames[delay.skip]);
  if (delay.second != AluDependency::None) terms.add("instid1", kDependencyNames[unsigned(delay.second)]);
  return terms.text();
}

std::string symbolicText(const target::Chip& chip, Opcode opcode, uint16_t immediate) {
  switch (opcode) {
    case Opcode::s_waitcnt: return waitText(chip, immediate);
    case Opcode::s_waitcnt_depctr: return dependencyWaitText(chip, immediate);
    case Opcode::s_delay_alu: return delayText(immediate);
    case Opcode::s_sendmsg:
      if (immediate == kAllocateExportsMessage && chip.has(target::Feature::Ngg)) return "sendmsg(MSG_GS_ALLOC_REQ)";
      return familyOf(chip) >= Family::Gfx11 && immediate == kDeallocateVgprsMessage ? "sendmsg(MSG_DEALLOC_VGPRS)"
                                                                                     : "";
    case Opcode::s_getreg_b32:
    case Opcode::s_setreg_b32:
    case Opcode::s_setreg_imm32_b32:
      return fmt::format("hwreg({}, {}, {})", kHardwareRegister.get(immediate), kHardwareRegisterShift.get(immediate),
                         kHardwareRegisterWidth.get(immediate) + 1);
    default: return info(opcode).has(Trait::Branch) ? std::to_string(int16_t(immediate)) : "";
  }
}

}  // namespace

std::string immediateText(const target::Chip& chip, Opcode opcode, uint16_t immediate) {
  if (std::string text = symbolicText(chip, opcode, immediate); !text.empty()) return text;
  return immediate < 10 ? std::to_string(immediate) : fmt::format("{:#x}", immediate);
}

std::string cachePolicyText(const Instruction& instruction) {
  constexpr unsigned kBypass = 3;
  const Modifiers& modifiers = instruction.modifiers;
  const OpcodeInfo& opcode = info(instruction.opcode);
  const unsigned hint = modifiers.glc | modifiers.slc << 1 | modifiers.dlc << 2;
  const unsigned kind = opcode.has(Trait::Atomic) ? 2 : opcode.has(Trait::Store);
  const bool bypasses = hint == kBypass && kind < 2 && modifiers.scope == Scope::System;
  std::string text;
  if (hint)
    text = fmt::format(" th:TH_{}", !opcode.sourceCount ? "?"
                                    : !bypasses         ? kHintNames[kind][hint]
                                    : kind              ? "STORE_BYPASS"
                                                        : "LOAD_BYPASS");
  if (modifiers.scope != Scope::ComputeUnit)
    text += fmt::format(" scope:SCOPE_{}", kScopeNames[unsigned(modifiers.scope)]);
  return text;
}

}  // namespace wavecc::isa
