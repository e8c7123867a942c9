// Rules that one instruction, dual-issue pair or clause breaks by itself.

#include <fmt/core.h>

#include <tuple>

#include "check/inspection.h"
#include "isa/legality.h"
#include "isa/text/print.h"
#include "support/bits.h"

namespace wavecc::check {
namespace {

using isa::Encoding;
using isa::Instruction;
using isa::Opcode;
using isa::OperandType;
using isa::Trait;
using target::Erratum;

constexpr BitField kClauseLength{0, 6};  // One less.
constexpr unsigned kLongestClause = 63;
constexpr unsigned kLongestClauseWithErratum = 32;

const char* whyIllegal(const Inspection& inspection, uint32_t index) {
  if (const char* reason = isa::whyIllegal(inspection.chip(), inspection.waveSize(), inspection[index])) return reason;
  if (inspection[index].dual != isa::DualSlot::Y) return nullptr;
  if (inspection.waveSize() != 32) return "dual issue needs wave32";
  return isa::whyIllegalDual(inspection.chip(), inspection[index - 1], inspection[index]);
}

// The first 32 lanes write the low half of a mask before the other 32 read their sources.
void checkWave64Overwrite(Inspection& inspection, uint32_t index) {
  const Instruction& instruction = inspection[index];
  const isa::OpcodeInfo& opcode = info(instruction.opcode);
  const unsigned mask = opcode.results[1] == OperandType::Mask;
  const isa::Operand lowHalf = instruction.results[mask];
  if (opcode.results[mask] != OperandType::Mask || lowHalf == isa::Operand::Null) return;
  for (unsigned i = 0; i < opcode.sourceCount; ++i) {
    const isa::RegisterRange source = {instruction.sources[i], uint16_t(isa::sourceDwords(instruction, i, 64))};
    if (opcode.sources[i] != OperandType::Mask && source.contains(lowHalf))
      inspection.report(Finding::Kind::IllegalInstruction, index,
                        fmt::format("the wave's first half overwrites {} before its second half reads it",
                                    isa::registerName(lowHalf)));
  }
}

bool overlapsItsSource(const Inspection& inspection, uint32_t index) {
  return inspection.reads(index).overlaps(*inspection.writes(index).begin());
}

bool isWideMad(const Instruction& instruction) {
  return instruction.opcode == Opcode::v_mad_u64_u32 || instruction.opcode == Opcode::v_mad_i64_i32;
}

// Errata that one instruction triggers.
constexpr struct {
  Erratum erratum;
  const char* reason;
  bool (*triggers)(const Inspection&, uint32_t index, const Instruction&);
} kErrata[] = {
    {Erratum::InterpolationOverlap, "InterpolationOverlap: the result overlaps the source",
     [](const Inspection& inspection, uint32_t index, const Instruction& it) {
       return it.opcode == Opcode::v_interp_p1_f32 && overlapsItsSource(inspection, index);
     }},
    {Erratum::WideMadForwarding, "WideMadForwarding: the result overlaps a source",
     [](const Inspection& inspection, uint32_t index, const Instruction& it) {
       return inspection.isStrict() && isWideMad(it) && overlapsItsSource(inspection, index);
     }},
    {Erratum::NegativeScratchOffset, "NegativeScratchOffset: the offset from an SGPR is negative",
     [](const Inspection&, uint32_t, const Instruction& it) {
       return it.encoding == Encoding::Scratch && isScalarRegister(it.sources[0]) && it.modifiers.immediate < 0;
     }},
    {Erratum::NegativeUnalignedScratchOffset, "NegativeUnalignedScratchOffset: a negative offset must be whole dwords",
     [](const Inspection&, uint32_t, const Instruction& it) {
       return it.encoding == Encoding::Scratch && isVgpr(it.sources[1]) && it.modifiers.immediate % 4 < 0;
     }},
    {Erratum::FlatOffsetIgnored, "FlatOffsetIgnored: the chip would not add the offset",
     [](const Inspection&, uint32_t, const Instruction& it) {
       return it.encoding == Encoding::Flat && it.modifiers.immediate != 0;
     }},
    {Erratum::BranchOffset3f, "BranchOffset3f: a branch cannot go 0x3f words",
     [](const Inspection&, uint32_t, const Instruction& it) {
       return it.encoding == Encoding::Sopp && info(it.opcode).has(Trait::Branch) && it.modifiers.immediate == 0x3f;
     }},
};

// Instructions can share a clause if this is the same for them.
std::tuple<Encoding, isa::Traits, bool> clauseKind(const target::Chip& chip, const Instruction& instruction) {
  Encoding unit = instruction.encoding;
  if (isVectorAlu(unit)) unit = Encoding::Vop3;
  if (unit == Encoding::Global || unit == Encoding::Scratch || unit == Encoding::Mtbuf) unit = Encoding::Mubuf;
  if (unit == Encoding::Mimg && isa::familyOf(chip) < isa::Family::Gfx11) unit = Encoding::Mubuf;
  if (!isVectorMemory(unit) || isa::familyOf(chip) < isa::Family::Gfx11) return {unit, {}, false};
  return {unit, info(instruction.opcode).traits & isa::Traits{Trait::Load, Trait::Store, Trait::Atomic},
          isa::usesSampler(instruction)};
}

void checkClause(Inspection& inspection, uint32_t start) {
  const target::Chip& chip = inspection.chip();
  const unsigned length = kClauseLength.get(inspection[start].modifiers.immediate) + 1;
  const unsigned longest = chip.has(Erratum::LongClause) ? kLongestClauseWithErratum : kLongestClause;
  if (length > longest)
    inspection.report(Finding::Kind::Hazard, start,
                      fmt::format("LongClause: a clause holds at most {} instructions", longest));

  uint32_t index = start + 1;
  for (unsigned members = 0; members < length && index < inspection.program().instructions().size(); ++index) {
    const Instruction& member = inspection[index];
    members += member.dual != isa::DualSlot::X;
    if (chip.has(Erratum::ScatteredAddressBugs) && isa::hasScatteredAddress(member))
      inspection.report(Finding::Kind::Hazard, index,
                        "ScatteredAddressBugs: a scattered address cannot be in a clause");
    if (member.opcode == Opcode::s_nop && index != start + 1) continue;
    if (member.encoding <= Encoding::Sopp || clauseKind(chip, member) != clauseKind(chip, inspection[start + 1])) {
      inspection.report(Finding::Kind::IllegalInstruction, start,
                        fmt::format("{} cannot be in this clause", inspection.describe(index)));
      return;
    }
  }
}

}  // namespace

void checkInstructions(Inspection& inspection) {
  const target::Chip& chip = inspection.chip();
  const bool runsInHalves = inspection.waveSize() == 64 && chip.has(target::Feature::Wave32);
  for (const uint32_t index : inspection.reachableInstructions()) {
    if (const char* reason = whyIllegal(inspection, index))
      inspection.report(Finding::Kind::IllegalInstruction, index, reason);
    if (inspection[index].opcode == Opcode::s_clause) checkClause(inspection, index);
    for (const auto& [erratum, reason, triggers] : kErrata)
      if (chip.has(erratum) && triggers(inspection, index, inspection[index]))
        inspection.report(Finding::Kind::Hazard, index, reason);
    if (inspection.isStrict() && runsInHalves) checkWave64Overwrite(inspection, index);
  }
}

}  // namespace wavecc::check
