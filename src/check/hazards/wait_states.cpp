// Hazards that time alone cures: one instruction leaves some registers unsafe, and another must keep its distance.
//
// A rule names the registers of each side, so one backward search serves them all.

#include <fmt/core.h>

#include <vector>

#include "check/hazards/hazards.h"
#include "check/path_search.h"
#include "support/bits.h"

namespace wavecc::check {
namespace {

using isa::Encoding;
using isa::Family;
using isa::Instruction;
using isa::Opcode;
using isa::Operand;
using isa::RegisterRange;
using isa::RegisterRanges;
using isa::Trait;
using target::Erratum;

// One instruction of the program.
struct Site {
  const Inspection& inspection;
  uint32_t index;

  const Instruction* operator->() const { return &inspection[index]; }
  const Instruction& operator*() const { return inspection[index]; }
  const RegisterRanges& reads() const { return inspection.reads(index); }
  const RegisterRanges& writes() const { return inspection.writes(index); }
  RegisterRange source(unsigned place) const { return inspection.source(index, place); }
};

constexpr RegisterRange kM0 = {Operand::M0, 1};
constexpr RegisterRange kAllVgprs = {Operand::Vgpr0, 256};

// Stand-ins past the VGPRs: the registers of s_setreg, and one for a rule that concerns no register.
constexpr BitField kHardwareRegister{0, 6};
constexpr RegisterRange kHardwareRegisters = {kAllVgprs.end(), 64};
constexpr RegisterRange kAnything = {kHardwareRegisters.end(), 1};

RegisterRanges onlyIf(bool condition, RegisterRange range) {
  RegisterRanges ranges;
  if (condition) ranges.push(range);
  return ranges;
}

RegisterRanges among(const RegisterRanges& all, RegisterRange bank) {
  RegisterRanges ranges;
  for (const RegisterRange range : all)
    if (range.overlaps(bank)) ranges.push(range);
  return ranges;
}

RegisterRanges readsIf(bool condition, Site site, RegisterRange bank) {
  return condition ? among(site.reads(), bank) : RegisterRanges();
}

bool isDpp(Site site) { return site->modifiers.extension == isa::Extension::Dpp16; }
bool isSetreg(Site site) { return site->opcode == Opcode::s_setreg_b32 || site->opcode == Opcode::s_setreg_imm32_b32; }
bool isScalarBufferLoad(Site site) { return site->encoding == Encoding::Smem && site.source(0).count == 4; }

RegisterRange hardwareRegisterOf(Site site) {
  return {kHardwareRegisters.first + kHardwareRegister.get(site->modifiers.immediate), 1};
}

// What an instruction leaves unsafe.

RegisterRanges valuResults(Site site) { return isValu(*site) ? site.writes() : RegisterRanges(); }
RegisterRanges saluResults(Site site) { return isSalu(*site) ? site.writes() : RegisterRanges(); }
RegisterRanges interpolated(Site site) { return site->encoding == Encoding::Vintrp ? site.writes() : RegisterRanges(); }
RegisterRanges setRegister(Site site) { return onlyIf(isSetreg(site), hardwareRegisterOf(site)); }
RegisterRanges anySetreg(Site site) { return onlyIf(isSetreg(site), kAnything); }
RegisterRanges laneWrite(Site site) { return onlyIf(site->opcode == Opcode::v_writelane_b32, kAnything); }

RegisterRanges wideStoreData(Site site) {
  if (!isVectorMemory(site->encoding) || site->encoding == Encoding::Mimg) return {};
  const bool isSlowed = isBuffer(site->encoding) && isScalarRegister(site->sources[2]);
  return onlyIf(site.source(3).count > 2 && !isSlowed, site.source(3));
}

// What it needs to be safe.

RegisterRanges memorySgprs(Site site) { return readsIf(isVectorMemory(site->encoding), site, kAllButExec); }
RegisterRanges memoryExec(Site site) { return readsIf(isVectorMemory(site->encoding), site, kExec); }
RegisterRanges dppExec(Site site) { return onlyIf(isDpp(site), kExec); }
RegisterRanges dppFirstSource(Site site) { return onlyIf(isDpp(site), site.source(0)); }
RegisterRanges dppVgprs(Site site) { return readsIf(isDpp(site), site, kAllVgprs); }
RegisterRanges divisionVcc(Site site) { return onlyIf(isValu(*site) && info(site->opcode).has(Trait::ReadsVcc), kVcc); }
RegisterRanges scalarLoadSgprs(Site site) { return readsIf(site->encoding == Encoding::Smem, site, kAllSgprs); }
RegisterRanges scalarDescriptor(Site site) { return onlyIf(isScalarBufferLoad(site), site.source(0)); }
RegisterRanges scalarBufferSgprs(Site site) { return readsIf(isScalarBufferLoad(site), site, kAllSgprs); }
RegisterRanges scatteredAddress(Site site) { return onlyIf(isa::hasScatteredAddress(*site), kAnything); }

RegisterRanges laneSelect(Site site) {
  return onlyIf(site->opcode == Opcode::v_readlane_b32 || site->opcode == Opcode::v_writelane_b32, site.source(1));
}

RegisterRanges laneRead(Site site) {
  return readsIf(site->opcode == Opcode::v_readlane_b32 || site->opcode == Opcode::v_readfirstlane_b32, site,
                 kAllVgprs);
}

RegisterRanges messageM0(Site site) {
  return readsIf(site->encoding == Encoding::Sopp || site->modifiers.gds, site, kM0);
}

RegisterRanges indexM0(Site site) {
  return onlyIf(site->encoding != Encoding::Sopp && info(site->opcode).has(Trait::ReadsM0), kM0);
}

RegisterRanges gotRegister(Site site) { return onlyIf(site->opcode == Opcode::s_getreg_b32, hardwareRegisterOf(site)); }

RegisterRanges anyRegisterAccess(Site site) {
  return onlyIf(isSetreg(site) || site->opcode == Opcode::s_getreg_b32, kAnything);
}

enum class Kept : uint8_t { ByBoth, ByOne };  // Of ACO and LLVM.

struct Rule {
  Erratum erratum;
  Family since;
  Kept kept;
  uint8_t waitStates;
  RegisterRanges (*first)(Site);
  RegisterRanges (*then)(Site);
};

using enum Kept;
using enum Family;

// clang-format off
constexpr Rule kRules[] = {
    {Erratum::ManualWaitStates,     Gfx8,  ByBoth, 5, valuResults,   memorySgprs},
    {Erratum::ManualWaitStates,     Gfx6,  ByOne,  5, valuResults,   memorySgprs},
    {Erratum::ManualWaitStates,     Gfx8,  ByOne,  5, valuResults,   memoryExec},
    {Erratum::ManualWaitStates,     Gfx6,  ByBoth, 4, valuResults,   laneSelect},
    {Erratum::ManualWaitStates,     Gfx6,  ByBoth, 4, valuResults,   divisionVcc},
    {Erratum::ManualWaitStates,     Gfx8,  ByBoth, 5, valuResults,   dppExec},
    {Erratum::ManualWaitStates,     Gfx8,  ByBoth, 2, valuResults,   dppFirstSource},
    {Erratum::ManualWaitStates,     Gfx8,  ByOne,  2, valuResults,   dppVgprs},
    {Erratum::ManualWaitStates,     Gfx6,  ByBoth, 1, wideStoreData, valuResults},
    {Erratum::ManualWaitStates,     Gfx8,  ByBoth, 1, saluResults,   messageM0},
    {Erratum::ManualWaitStates,     Gfx6,  ByOne,  1, saluResults,   messageM0},
    {Erratum::ManualWaitStates,     Gfx9,  ByBoth, 1, saluResults,   indexM0},
    {Erratum::ManualWaitStates,     Gfx6,  ByBoth, 2, setRegister,   gotRegister},
    {Erratum::ManualWaitStates,     Gfx8,  ByBoth, 2, setRegister,   setRegister},
    {Erratum::ManualWaitStates,     Gfx6,  ByBoth, 1, setRegister,   setRegister},
    {Erratum::ManualWaitStates,     Gfx6,  ByOne,  2, anySetreg,     anyRegisterAccess},
    {Erratum::SmrdAfterSaluWrite,   Gfx6,  ByBoth, 4, valuResults,   scalarLoadSgprs},
    {Erratum::SmrdAfterSaluWrite,   Gfx6,  ByBoth, 4, saluResults,   scalarDescriptor},
    {Erratum::SmrdAfterSaluWrite,   Gfx6,  ByOne,  4, saluResults,   scalarBufferSgprs},
    {Erratum::SmrdAfterSaluWrite,   Gfx6,  ByOne,  1, interpolated,  laneRead},
    {Erratum::ScatteredAddressBugs, Gfx10, ByOne,  1, laneWrite,     scatteredAddress},
};
// clang-format on

const char* nameOf(Erratum erratum) {
  return erratum == Erratum::ManualWaitStates     ? "ManualWaitStates"
         : erratum == Erratum::SmrdAfterSaluWrite ? "SmrdAfterSaluWrite"
                                                  : "ScatteredAddressBugs";
}

class RuleChecker {
 public:
  explicit RuleChecker(Inspection& inspection) : inspection_(inspection), search_(inspection) {}

  void check(const Rule& rule, uint32_t second) {
    registers_.clear();
    for (const RegisterRange range : rule.then({inspection_, second}))
      for (unsigned i = 0; i < range.count; ++i) registers_.push_back(range.first + i);
    if (registers_.empty()) return;
    search_.from(second, {}, [&](State& state, uint32_t index) {
      if (maskOf(rule.first({inspection_, index})) & ~state.replaced) {
        inspection_.report(Finding::Kind::Hazard, second,
                           fmt::format("{}: it needs {} more wait states after {}", nameOf(rule.erratum),
                                       rule.waitStates - state.waitStates, inspection_.describe(index)));
        return Path::Ends;
      }
      // For ACO, only the last write of a register counts.
      if (!inspection_.isStrict()) state.replaced |= maskOf(inspection_.writes(index));
      state.waitStates += waitStatesOf(inspection_[index]);
      return state.waitStates < rule.waitStates ? Path::Continues : Path::Ends;
    });
  }

 private:
  struct State {
    uint8_t waitStates = 0;
    uint32_t replaced = 0;

    bool covers(const State& other) const { return waitStates <= other.waitStates && !(replaced & ~other.replaced); }
  };

  uint32_t maskOf(const RegisterRanges& ranges) const {
    uint32_t mask = 0;
    for (unsigned i = 0; i < registers_.size(); ++i) mask |= uint32_t{ranges.overlaps({registers_[i], 1})} << i;
    return mask;
  }

  Inspection& inspection_;
  PathSearch<State, Direction::Backward> search_;
  std::vector<Operand> registers_;
};

}  // namespace

void checkWaitStates(Inspection& inspection) {
  RuleChecker checker(inspection);
  for (const Rule& rule : kRules) {
    if (!inspection.chip().has(rule.erratum) || isa::familyOf(inspection.chip()) < rule.since) continue;
    if (rule.kept == ByOne && !inspection.isStrict()) continue;
    for (const uint32_t index : inspection.reachableInstructions()) checker.check(rule, index);
  }
}

void checkFloatAtomicDenormalMode(Inspection& inspection) {
  constexpr unsigned kWaitStates = 3;
  PathSearch<Distance, Direction::Backward> search(inspection);
  for (const uint32_t change : inspection.reachableInstructions()) {
    if (inspection[change].opcode != Opcode::s_denorm_mode) continue;
    search.from(change, {}, [&](Distance& distance, uint32_t index) {
      const Instruction& instruction = inspection[index];
      if (isValu(instruction) || isa::waitOf(inspection.chip(), instruction)) return Path::Ends;
      if (info(instruction.opcode).has(Trait::Float))
        inspection.report(Finding::Kind::Hazard, change,
                          fmt::format("FloatAtomicDenormalMode: it needs {} more wait states after {}",
                                      kWaitStates - distance.steps, inspection.describe(index)));
      distance.steps += waitStatesOf(instruction);
      return distance.steps < kWaitStates ? Path::Continues : Path::Ends;
    });
  }
}

void checkEarlyDeallocation(Inspection& inspection) {
  for (const uint32_t index : inspection.reachableInstructions()) {
    if (!isa::deallocatesVgprs(inspection[index])) continue;
    const bool startsBlock = inspection.program().blocks()[inspection.program().blockOf(index)].first == index;
    if (startsBlock || inspection[index - 1].opcode != Opcode::s_nop)
      inspection.report(Finding::Kind::Hazard, index, "EarlyDeallocation: it needs an s_nop just before it");
  }
}

}  // namespace wavecc::check
