// The errata that sequences of instructions trigger. docs/hardware.md gives each one's trigger and cure.
//
// Where ACO and LLVM draw a hazard differently, only what both would fix counts. A strict check takes ACO's outline.

#include <fmt/core.h>

#include "check/inspection.h"
#include "check/path_search.h"
#include "isa/graphics.h"
#include "isa/print.h"
#include "isa/waitcnt.h"

namespace wavecc::check {
namespace {

using isa::Encoding;
using isa::Instruction;
using isa::Opcode;
using isa::Operand;
using isa::OperandType;
using isa::RegisterRange;
using isa::Trait;
using target::Erratum;

constexpr RegisterRange kPlainSgprs = {Operand::Sgpr0, uint16_t(Operand::VccLo)};
constexpr RegisterRange kVcc = {Operand::VccLo, 2};
constexpr RegisterRange kExec = {Operand::ExecLo, 2};
constexpr RegisterRange kAllButExec = {Operand::Sgpr0, uint16_t(Operand::ExecLo)};
constexpr RegisterRange kAllSgprs = {Operand::Sgpr0, uint16_t(Operand::Zero)};

bool isValu(const Instruction& instruction) { return isVectorAlu(instruction.encoding); }
bool isSalu(const Instruction& instruction) { return isScalarAlu(instruction.encoding); }

// The ALU writes that must finish before an instruction issues, by its own request or by the hardware's interlocks.
isa::DependencyWait dependenciesOf(const Inspection& inspection, uint32_t index) {
  const Instruction& instruction = inspection[index];
  if (instruction.opcode == Opcode::s_waitcnt_depctr) return isa::unpackDependencyWait(instruction.modifiers.immediate);
  const auto touches = [&](RegisterRange range) {
    return inspection.reads(index).overlaps(range) || inspection.writes(index).overlaps(range);
  };
  isa::DependencyWait wait;
  if (instruction.encoding >= Encoding::Exp) wait.valuVgprWrites = 0;
  if (instruction.encoding == Encoding::LdsDirect) wait.valuVgprWrites = isa::parameterControl(instruction).valuWait;
  if (isVectorMemory(instruction.encoding) || instruction.encoding == Encoding::Smem) {
    wait.saluSgprWrites = wait.valuSgprWrites = wait.valuVccWrites = 0;
  } else if (isValu(instruction)) {
    if (inspection.writes(index).overlaps(kAllSgprs) || instruction.results[1] == Operand::Null)
      wait.saluSgprWrites = 0;
  } else if (instruction.encoding <= Encoding::Sopp) {
    if (touches(kPlainSgprs)) wait.valuSgprWrites = 0;
    if (touches(kVcc)) wait.valuVccWrites = 0;
    const isa::OpcodeInfo& opcode = info(instruction.opcode);
    if (opcode.has(Trait::Branch) && opcode.traits.hasAny({Trait::ReadsScc, Trait::ReadsVcc})) wait.saluSgprWrites = 0;
  }
  return wait;
}

bool drainsValu(const Inspection& inspection, uint32_t index) {
  return !isValu(inspection[index]) && dependenciesOf(inspection, index).valuVgprWrites == 0;
}

// VGPRs, counted in halves, because LLVM follows the halves of 16-bit operands apart.
struct Halves {
  uint16_t first = 0;
  uint16_t end = 0;

  bool overlaps(Halves other) const { return first < other.end && other.first < end; }
  Halves wholeRegisters() const { return {uint16_t(first & ~1), uint16_t((end + 1) & ~1)}; }
};

Halves halvesOf(const Inspection& inspection, const Instruction& instruction, Operand operand, OperandType type,
                unsigned opselBit) {
  if (!isVgpr(operand)) return {};
  const auto first = uint16_t(2 * vgprIndex(operand));
  if (!is16Bit(type) || instruction.encoding == Encoding::Vop3p || inspection.isStrict())
    return {first, uint16_t(first + 2 * dwords(type, inspection.waveSize()))};
  const auto half = uint16_t(first + (instruction.modifiers.opsel >> opselBit & 1));
  return {half, uint16_t(half + 1)};
}

Halves resultHalves(const Inspection& inspection, const Instruction& instruction) {
  return halvesOf(inspection, instruction, instruction.results[0], info(instruction.opcode).results[0], 3);
}

Halves sourceHalves(const Inspection& inspection, const Instruction& instruction, unsigned source) {
  const isa::OpcodeInfo& opcode = info(instruction.opcode);
  if (source == 2 && opcode.has(Trait::Accumulates)) return resultHalves(inspection, instruction);
  return halvesOf(inspection, instruction, instruction.sources[source], opcode.sources[source], source);
}

// A state that is only a distance.
struct Distance {
  uint8_t steps = 0;
  bool covers(const Distance& other) const { return steps <= other.steps; }
};

void checkVcmpxPermlane(Inspection& inspection) {
  PathSearch<Distance> search(inspection.program());
  for (const uint32_t compare : inspection.reachableInstructions()) {
    if (!isValu(inspection[compare]) || !info(inspection[compare].opcode).has(Trait::WritesExec)) continue;
    search.from(compare, {}, [&](Distance&, uint32_t index) {
      const Opcode opcode = inspection[index].opcode;
      if (opcode == Opcode::v_permlane16_b32 || opcode == Opcode::v_permlanex16_b32 ||
          opcode == Opcode::v_permlane64_b32)
        inspection.report(
            Finding::Kind::Hazard, index,
            fmt::format("VcmpxPermlane: no VALU instruction lies between it and {}", inspection.describe(compare)));
      const bool cures = isValu(inspection[index]) && (opcode != Opcode::v_nop || !inspection.isStrict());
      return cures ? Path::Ends : Path::Continues;
    });
  }
}

void checkFloatAtomicDenormalMode(Inspection& inspection) {
  constexpr unsigned kWaitStates = 3;
  PathSearch<Distance, Direction::Backward> search(inspection.program());
  for (const uint32_t change : inspection.reachableInstructions()) {
    if (inspection[change].opcode != Opcode::s_denorm_mode) continue;
    search.from(change, {}, [&](Distance& distance, uint32_t index) {
      const Instruction& instruction = inspection[index];
      if (isValu(instruction) || isa::waitOf(inspection.chip(), instruction)) return Path::Ends;
      if (info(instruction.opcode).has(Trait::Float))
        inspection.report(Finding::Kind::Hazard, change,
                          fmt::format("FloatAtomicDenormalMode: it needs {} more wait states after {}",
                                      kWaitStates - distance.steps, inspection.describe(index)));
      distance.steps += 1 + (instruction.opcode == Opcode::s_nop ? instruction.modifiers.immediate & 0xf : 0);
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

void checkValuTransUse(Inspection& inspection) {
  constexpr unsigned kSafeValus = 6;
  constexpr unsigned kSafeTranscendentals = 2;
  struct Since {
    uint8_t valus = 0;
    uint8_t transcendentals = 0;
    bool covers(const Since& other) const { return valus <= other.valus && transcendentals <= other.transcendentals; }
  };
  PathSearch<Since> search(inspection.program());
  for (const uint32_t writer : inspection.reachableInstructions()) {
    if (!info(inspection[writer].opcode).has(Trait::Transcendental)) continue;
    const Halves written = resultHalves(inspection, inspection[writer]);
    search.from(writer, {}, [&](Since& since, uint32_t index) {
      const Instruction& instruction = inspection[index];
      if (!isValu(instruction)) return drainsValu(inspection, index) ? Path::Ends : Path::Continues;
      const isa::OpcodeInfo& opcode = info(instruction.opcode);
      bool reads = opcode.has(Trait::ReadsResult) &&
                   (inspection.isStrict() || instruction.encoding != Encoding::Vop3p) &&
                   resultHalves(inspection, instruction).overlaps(written);
      for (unsigned i = 0; i < opcode.sourceCount; ++i)
        reads |= sourceHalves(inspection, instruction, i).overlaps(written);
      if (reads) {
        inspection.report(
            Finding::Kind::Hazard, index,
            fmt::format("ValuTransUse: it reads the result of {} too soon; it needs a wait for va_vdst(0)",
                        inspection.describe(writer)));
        return Path::Ends;
      }
      since.valus += instruction.dual != isa::DualSlot::X;
      since.transcendentals += opcode.has(Trait::Transcendental);
      return since.valus < kSafeValus && since.transcendentals < kSafeTranscendentals ? Path::Continues : Path::Ends;
    });
  }
}

// Looks back from a reader for one source written after a scalar write of EXEC, and another written before it.
class PartialForwarding {
 public:
  explicit PartialForwarding(Inspection& inspection) : inspection_(inspection), search_(inspection.program()) {}

  void check(uint32_t reader) {
    collectSources(inspection_[reader]);
    if (sources_.size() < 2) return;
    search_.from(reader, {}, [&](State& state, uint32_t index) { return step(state, index, reader); });
  }

 private:
  static constexpr unsigned kMostValusBeforeRead = 4;
  static constexpr unsigned kMostValusBetweenWrites = 2;
  static constexpr uint8_t kNoWrite = 0xff;

  struct State {
    uint8_t found = 0;  // The sources whose last write has been passed.
    uint8_t valus = 0;
    uint8_t laterWrite = kNoWrite;  // Its distance from the reader.
    bool execWritten = false;

    bool operator==(const State&) const = default;
    bool covers(const State& other) const { return *this == other; }
  };

  // ACO takes each register of a wide source for a source of its own.
  void collectSources(const Instruction& reader) {
    sources_.clear();
    const auto add = [&](Halves source) {
      if (std::ranges::none_of(sources_, [&](Halves other) { return other.wholeRegisters().overlaps(source); }))
        sources_.push_back(source);
    };
    for (unsigned i = 0; i < info(reader.opcode).sourceCount; ++i) {
      const Halves source = sourceHalves(inspection_, reader, i);
      if (!inspection_.isStrict() && source.end) add(source);
      for (uint16_t half = source.first; inspection_.isStrict() && half < source.end; half += 2)
        add({half, uint16_t(half + 2)});
    }
  }

  bool writesSource(State& state, const Instruction& instruction) const {
    const Halves written = resultHalves(inspection_, instruction);
    bool writes = false;
    for (unsigned i = 0; i < sources_.size(); ++i) {
      if ((state.found >> i & 1) || !written.wholeRegisters().overlaps(sources_[i])) continue;
      state.found |= 1 << i;
      writes |= written.overlaps(sources_[i]);
    }
    return writes;
  }

  Path step(State& state, uint32_t index, uint32_t reader) {
    // ACO looks back only once round a loop.
    if (index == reader && !inspection_.isStrict()) return Path::Ends;
    const Instruction& instruction = inspection_[index];
    if (!isValu(instruction)) {
      if (isSalu(instruction) && state.laterWrite != kNoWrite && inspection_.writes(index).overlaps(kExec))
        state.execWritten = true;
      return drainsValu(inspection_, index) ? Path::Ends : Path::Continues;
    }
    if (writesSource(state, instruction)) {
      if (state.execWritten && state.valus <= state.laterWrite + 1 + kMostValusBetweenWrites) {
        inspection_.report(
            Finding::Kind::Hazard, reader,
            fmt::format("ValuPartialForwarding: EXEC changes between {} and the write of another source; "
                        "it needs a wait for va_vdst(0)",
                        inspection_.describe(index)));
        return Path::Ends;
      }
      // LLVM measures from the last write of any source, and ACO from whichever is worst.
      if (state.valus <= kMostValusBeforeRead && (state.laterWrite == kNoWrite || inspection_.isStrict())) {
        state.laterWrite = state.valus;
        state.execWritten = false;
      }
    }
    ++state.valus;
    const bool isInReach =
        state.valus <= kMostValusBeforeRead ||
        (state.laterWrite != kNoWrite && state.valus <= state.laterWrite + 1 + kMostValusBetweenWrites);
    return isInReach ? Path::Continues : Path::Ends;
  }

  Inspection& inspection_;
  PathSearch<State, Direction::Backward> search_;
  std::vector<Halves> sources_;
};

void checkValuPartialForwarding(Inspection& inspection) {
  PartialForwarding hazard(inspection);
  for (const uint32_t index : inspection.reachableInstructions())
    if (isValu(inspection[index])) hazard.check(index);
}

// Follows a lane mask from the VALU instruction that reads it, to the writes of it, and from each to the next read.
class MaskWrite {
 public:
  explicit MaskWrite(Inspection& inspection)
      : inspection_(inspection), toWrite_(inspection.program()), toRead_(inspection.program()) {}

  void check(uint32_t user) {
    const isa::OpcodeInfo& opcode = info(inspection_[user].opcode);
    if (opcode.sources[2] != OperandType::Mask && !opcode.has(Trait::ReadsVcc)) return;
    const RegisterRange mask = opcode.has(Trait::ReadsVcc) ? kVcc : RegisterRange{inspection_[user].sources[2], 2};
    if (mask.first >= Operand::M0) return;
    toWrite_.from(user, {}, [&](Distance&, uint32_t index) {
      if (releasesMask(index)) return Path::Ends;
      if (!isValu(inspection_[index]) && !isSalu(inspection_[index])) return Path::Continues;
      for (const RegisterRange written : inspection_.writes(index))
        if (written.overlaps(mask)) followWrite(user, index, written);
      // LLVM guards only the first write.
      return inspection_.isStrict() || !inspection_.writes(index).overlaps(mask) ? Path::Continues : Path::Ends;
    });
  }

 private:
  bool releasesMask(uint32_t index) const {
    const Instruction& instruction = inspection_[index];
    if (isValu(instruction) && inspection_.reads(index).overlaps(kAllButExec)) return true;
    if (inspection_.isStrict()) return false;
    if (isValu(instruction)) return hasLiteral(instruction) || std::ranges::count(instruction.sources, Operand::Null);
    return instruction.opcode == Opcode::s_waitcnt_depctr && dependenciesOf(inspection_, index).saluSgprWrites == 0;
  }

  void followWrite(uint32_t user, uint32_t writer, RegisterRange written) {
    const bool isScalar = isSalu(inspection_[writer]);
    const bool isVcc = written.overlaps(kVcc);
    toRead_.from(writer, {}, [&](Distance&, uint32_t index) {
      const isa::DependencyWait wait = dependenciesOf(inspection_, index);
      const bool valuDone = wait.valuVgprWrites == 0 || (isVcc ? wait.valuVccWrites : wait.valuSgprWrites) == 0;
      if (isScalar ? wait.saluSgprWrites == 0 : valuDone) return Path::Ends;
      if (!inspection_.reads(index).overlaps(written)) return Path::Continues;
      inspection_.report(
          Finding::Kind::Hazard, index,
          fmt::format(
              "ValuMaskWrite: it reads {}, which {} wrote after {} took it as a lane mask; it needs a wait for {}(0)",
              isa::registerName(written.first, written.count), inspection_.describe(writer), inspection_.describe(user),
              isScalar ? "sa_sdst"
              : isVcc  ? "va_vcc"
                       : "va_sdst"));
      return Path::Ends;
    });
  }

  Inspection& inspection_;
  PathSearch<Distance> toWrite_;
  PathSearch<Distance> toRead_;
};

void checkValuMaskWrite(Inspection& inspection) {
  MaskWrite hazard(inspection);
  for (const uint32_t index : inspection.reachableInstructions())
    if (isValu(inspection[index])) hazard.check(index);
}

constexpr struct {
  Erratum erratum;
  bool isWave64Only;
  void (*check)(Inspection&);
} kHazards[] = {
    {Erratum::VcmpxPermlane, false, checkVcmpxPermlane},
    {Erratum::FloatAtomicDenormalMode, false, checkFloatAtomicDenormalMode},
    {Erratum::EarlyDeallocation, false, checkEarlyDeallocation},
    {Erratum::ValuTransUse, false, checkValuTransUse},
    {Erratum::ValuPartialForwarding, true, checkValuPartialForwarding},
    {Erratum::ValuMaskWrite, true, checkValuMaskWrite},
};

}  // namespace

void checkHazards(Inspection& inspection) {
  for (const auto& hazard : kHazards)
    if (inspection.chip().has(hazard.erratum) && (!hazard.isWave64Only || inspection.waveSize() == 64))
      hazard.check(inspection);
}

}  // namespace wavecc::check
