// Hazards between vector ALU instructions that are too close for a result to be passed on.

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "check/hazards/hazards.h"
#include "check/path_search.h"

namespace wavecc::check {
namespace {

using isa::Encoding;
using isa::Instruction;
using isa::Opcode;
using isa::Operand;
using isa::OperandType;
using isa::Trait;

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

// For each instruction, whether it is the first of a loop's header: a block that a depth-first walk comes back to.
std::vector<bool> loopStarts(const analysis::Program& program) {
  enum class Visit : uint8_t { NotYet, Open, Done };
  const std::span<const analysis::Block> blocks = program.blocks();
  std::vector<bool> starts(program.instructions().size());
  std::vector<Visit> visits(blocks.size());
  std::vector<uint32_t> stack;
  for (uint32_t block = 0; block < blocks.size(); ++block)
    if (blocks[block].isEntry) stack.push_back(block);
  while (!stack.empty()) {
    const uint32_t block = stack.back();
    if (visits[block] != Visit::NotYet) {
      visits[block] = Visit::Done;
      stack.pop_back();
      continue;
    }
    visits[block] = Visit::Open;
    for (const uint32_t next : {blocks[block].target, blocks[block].fallThrough}) {
      if (next == analysis::Block::kNone) continue;
      if (visits[next] == Visit::Open) starts[blocks[next].first] = true;
      if (visits[next] == Visit::NotYet) stack.push_back(next);
    }
  }
  return starts;
}

// Looks back from a reader for one source written after a scalar write of EXEC, and another written before it.
class PartialForwarding {
 public:
  explicit PartialForwarding(Inspection& inspection)
      : inspection_(inspection), search_(inspection), startsLoop_(loopStarts(inspection.program())) {}

  void check(uint32_t reader) {
    collectSources(inspection_[reader]);
    if (sources_.size() < 2 || (startsLoop_[reader] && !inspection_.isStrict())) return;
    search_.from(reader, {}, [&](State& state, uint32_t index) {
      // ACO looks past a loop's header along just one path, and code does not show which.
      const bool mayGoOn = inspection_.isStrict() || !startsLoop_[index];
      return step(state, index, reader) == Path::Continues && mayGoOn ? Path::Continues : Path::Ends;
    });
  }

 private:
  static constexpr unsigned kMostValusBeforeRead = 4;
  static constexpr unsigned kMostValusBetweenWrites = 2;
  static constexpr uint8_t kNoWrite = 0xff;

  struct State {
    uint32_t found = 0;  // The sources whose last write has been passed.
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
  std::vector<bool> startsLoop_;
  std::vector<Halves> sources_;
};

}  // namespace

void checkVcmpxPermlane(Inspection& inspection) {
  const bool noOpCures = !inspection.isStrict() && isa::familyOf(inspection.chip()) >= isa::Family::Gfx11;
  PathSearch<Distance> search(inspection);
  for (const uint32_t compare : inspection.reachableInstructions()) {
    if (!isValu(inspection[compare]) || !info(inspection[compare].opcode).has(Trait::WritesExec)) continue;
    search.from(compare, {}, [&](Distance&, uint32_t index) {
      const Opcode opcode = inspection[index].opcode;
      if (opcode == Opcode::v_permlane16_b32 || opcode == Opcode::v_permlanex16_b32 ||
          opcode == Opcode::v_permlane64_b32)
        inspection.report(
            Finding::Kind::Hazard, index,
            fmt::format("VcmpxPermlane: no VALU instruction lies between it and {}", inspection.describe(compare)));
      const bool cures = isValu(inspection[index]) && (opcode != Opcode::v_nop || noOpCures);
      return cures ? Path::Ends : Path::Continues;
    });
  }
}

void checkMatrixResultUse(Inspection& inspection) {
  PathSearch<Distance> search(inspection);
  for (const uint32_t writer : inspection.reachableInstructions()) {
    if (!isMatrixProduct(inspection[writer].opcode)) continue;
    search.from(writer, {}, [&](Distance&, uint32_t index) {
      const Instruction& next = inspection[index];
      for (unsigned i = 0; i < 2 && isMatrixProduct(next.opcode); ++i)
        if (inspection.writes(writer).overlaps(inspection.source(index, i)))
          inspection.report(
              Finding::Kind::Hazard, index,
              fmt::format("MatrixResultUse: no VALU instruction lies between it and {}", inspection.describe(writer)));
      return isValu(next) ? Path::Ends : Path::Continues;
    });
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
  PathSearch<Since> search(inspection);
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

void checkValuPartialForwarding(Inspection& inspection) {
  PartialForwarding hazard(inspection);
  for (const uint32_t index : inspection.reachableInstructions())
    if (isValu(inspection[index])) hazard.check(index);
}

}  // namespace wavecc::check
