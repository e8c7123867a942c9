// Hazards in which a VALU instruction reads SGPRs, and a later write of them is then slow to be seen.

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "check/hazards/hazards.h"
#include "check/path_search.h"
#include "isa/text/print.h"

namespace wavecc::check {
namespace {

using isa::Instruction;
using isa::Opcode;
using isa::Operand;
using isa::OperandType;
using isa::RegisterRange;
using isa::Trait;

constexpr RegisterRange kBelowM0 = {Operand::Sgpr0, uint16_t(Operand::M0)};

// The field of s_waitcnt_depctr that waits for one write of SGPRs.
struct WriteCounter {
  uint8_t isa::DependencyWait::* count;
  const char* name;
};

WriteCounter counterOf(const Instruction& writer, RegisterRange written) {
  if (isSalu(writer)) return {&isa::DependencyWait::saluSgprWrites, "sa_sdst"};
  if (written.overlaps(kVcc)) return {&isa::DependencyWait::valuVccWrites, "va_vcc"};
  return {&isa::DependencyWait::valuSgprWrites, "va_sdst"};
}

// Follows a lane mask from the VALU instruction that reads it, to the writes of it, and from each to the next read.
class MaskWrite {
 public:
  explicit MaskWrite(Inspection& inspection) : inspection_(inspection), toWrite_(inspection), toRead_(inspection) {}

  void check(uint32_t user) {
    const isa::OpcodeInfo& opcode = info(inspection_[user].opcode);
    if (opcode.sources[2] != OperandType::Mask && !opcode.has(Trait::ReadsVcc)) return;
    const RegisterRange mask = opcode.has(Trait::ReadsVcc) ? kVcc : RegisterRange{inspection_[user].sources[2], 2};
    if (mask.first >= Operand::M0) return;
    toWrite_.from(user, {}, [&](Distance&, uint32_t index) {
      if (releasesMask(index)) return Path::Ends;
      const bool isAlu = isValu(inspection_[index]) || isSalu(inspection_[index]);
      for (const RegisterRange written : inspection_.writes(index))
        if (isAlu && written.overlaps(mask)) followWrite(user, index, written);
      // LLVM guards only the first write, even where that is a load's.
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
    const WriteCounter counter = counterOf(inspection_[writer], written);
    toRead_.from(writer, {}, [&](Distance&, uint32_t index) {
      const isa::DependencyWait wait = dependenciesOf(inspection_, index);
      if (wait.*counter.count == 0 || (isValu(inspection_[writer]) && wait.valuVgprWrites == 0)) return Path::Ends;
      if (!inspection_.reads(index).overlaps(written)) return Path::Continues;
      inspection_.report(
          Finding::Kind::Hazard, index,
          fmt::format(
              "ValuMaskWrite: it reads {}, which {} wrote after {} took it as a lane mask; it needs a wait for {}(0)",
              isa::registerName(written.first, written.count), inspection_.describe(writer), inspection_.describe(user),
              counter.name));
      return Path::Ends;
    });
  }

  Inspection& inspection_;
  PathSearch<Distance> toWrite_;
  PathSearch<Distance> toRead_;
};

// A bit for each aligned pair of SGPRs.
using Pairs = uint64_t;

Pairs pairsOf(RegisterRange range) {
  Pairs pairs = 0;
  for (unsigned i = 0; i < range.count; ++i)
    if (kBelowM0.contains(range.first + i)) pairs |= Pairs{1} << (unsigned(range.first + i) / 2);
  return pairs;
}

Pairs pairsReadByValu(const Inspection& inspection, uint32_t index) {
  Pairs pairs = 0;
  if (isValu(inspection[index]))
    for (const RegisterRange range : inspection.reads(index)) pairs |= pairsOf(range);
  return pairs;
}

// For each block, the pairs that a VALU instruction may have read before it. Nothing ever clears one, so this is one
// analysis of the whole program and not a search from each read.
std::vector<Pairs> pairsReadBeforeBlocks(Inspection& inspection) {
  const std::span<const analysis::Block> blocks = inspection.program().blocks();
  std::vector<Pairs> within(blocks.size());
  for (const uint32_t index : inspection.reachableInstructions())
    within[inspection.program().blockOf(index)] |= pairsReadByValu(inspection, index);
  std::vector<Pairs> before(blocks.size());
  for (bool grew = true; grew && inspection.budget().spend(blocks.size());) {
    grew = false;
    for (uint32_t block = 0; block < blocks.size(); ++block) {
      const Pairs old = before[block];
      for (const uint32_t from : blocks[block].predecessors) {
        const bool returns = inspection.program().endsInCall(from) && blocks[from].fallThrough == block;
        before[block] |= returns ? ~Pairs{0} : before[from] | within[from];
      }
      grew |= before[block] != old;
    }
  }
  return before;
}

void followWriteOfReadPair(Inspection& inspection, PathSearch<Distance>& search, uint32_t writer,
                           RegisterRange written) {
  constexpr unsigned kSalusBeforeScalarRead = 10;
  constexpr unsigned kSalusBeforeVectorRead = 11;
  const bool isScalar = isSalu(inspection[writer]);
  const WriteCounter counter = counterOf(inspection[writer], written);
  search.from(writer, {}, [&](Distance& salus, uint32_t index) {
    if (dependenciesOf(inspection, index).*counter.count == 0) return Path::Ends;
    const Instruction& instruction = inspection[index];
    const bool isTooSoon = isValu(instruction) || (isScalar && salus.steps < kSalusBeforeScalarRead);
    const bool reads = isTooSoon && inspection.reads(index).overlaps(written);
    if (reads || inspection.program().leaves(index)) {
      inspection.report(
          Finding::Kind::Hazard, index,
          fmt::format("ValuReadSgpr: it {} {}, which {} wrote after a VALU read it; it needs a wait for {}(0)",
                      reads ? "reads" : "leaves with", isa::registerName(written.first, written.count),
                      inspection.describe(writer), counter.name));
      return Path::Ends;
    }
    salus.steps += isScalar && isSalu(instruction);
    return salus.steps < kSalusBeforeVectorRead ? Path::Continues : Path::Ends;
  });
}

}  // namespace

void checkValuMaskWrite(Inspection& inspection) {
  MaskWrite hazard(inspection);
  for (const uint32_t index : inspection.reachableInstructions())
    if (isValu(inspection[index])) hazard.check(index);
}

void checkValuReadSgpr(Inspection& inspection) {
  std::vector<Pairs> read = pairsReadBeforeBlocks(inspection);
  PathSearch<Distance> search(inspection);
  for (const uint32_t index : inspection.reachableInstructions()) {
    Pairs& readSoFar = read[inspection.program().blockOf(index)];
    readSoFar |= pairsReadByValu(inspection, index);
    if (!isValu(inspection[index]) && !isSalu(inspection[index])) continue;
    for (const RegisterRange written : inspection.writes(index))
      if (pairsOf(written) & readSoFar) followWriteOfReadPair(inspection, search, index, written);
  }
}

}  // namespace wavecc::check
