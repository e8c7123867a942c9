// From the machine IR and its allocation to instructions with physical registers.
#include <algorithm>

#include "backend/emit/move_check.h"
#include "backend/scratch.h"
#include "isa/image.h"
#include "support/bits.h"
#include "target/occupancy.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;

// Above the allocated VGPRs lie the whole-wave ones, the lanes for spilled SGPRs, and the spare ones.
struct VgprLayout {
  uint32_t firstWholeWave;
  SpillLayout spills;
  uint32_t end;
};

VgprLayout layOutVgprs(const Function& function, const Allocation& allocation, uint32_t arguments,
                       uint32_t scratchBytes) {
  const auto used = [&](Bank bank) { return allocation.used[unsigned(bank)]; };
  VgprLayout layout{.firstWholeWave = std::max(used(Bank::Vector), arguments)};
  layout.spills.firstSlotVgpr = layout.firstWholeWave + function.wholeWaveVgprs;
  layout.spills.firstSpareVgpr =
      layout.spills.firstSlotVgpr + divideRoundingUp(used(Bank::ScalarSlot), function.waveSize);
  layout.spills.scratchOffset = roundUp(scratchBytes, 4);
  layout.end = layout.spills.firstSpareVgpr + (used(Bank::VectorSlot) ? kSpareVgprs : 0);
  return layout;
}

class Lowering {
 public:
  Lowering(const Function& function, const Allocation& allocation, const VgprLayout& layout, bool validates, Code& code)
      : function_(function),
        allocation_(allocation),
        code_(code),
        mover_(code, allocation, layout.spills),
        firstWholeWave_(layout.firstWholeWave),
        firstShared_(target::allocatedVgprs(function.chip, function.waveSize, layout.end)) {
    if (validates) check_.emplace(code, layout.spills);
  }

  uint32_t copies() const { return mover_.copies(); }

  void lower(const Instruction& instruction) {
    origin_ = instruction.origin;
    switch (instruction.kind) {
      case Kind::Machine:
        if (instruction.opcode == v_div_fmas_f64) return lowerWithVcc(instruction);
        lowerMachine(instruction);
        break;
      case Kind::Copy:
        collectMoves(instruction);
        flushMoves();
        break;
      case Kind::ConstantAddress: lowerConstantAddress(instruction); break;
      case Kind::Fence: add(isa::Instruction{.opcode = Count}, Role::Fence).waitsFor = instruction.waitsFor; break;
      case Kind::Handover: lowerHandover(instruction); break;
      case Kind::Label: addLabel(instruction.label()); break;
      case Kind::LaneEdge: lowerLaneEdge(instruction); break;
      case Kind::Edge:
      case Kind::WaveEdge: lowerBranch(instruction); break;
    }
  }

 private:
  Item& add(const isa::Instruction& instruction, Role role = Role::Plain) {
    return code_.items.push({.instruction = instruction, .origin = origin_, .role = role});
  }
  void addLabel(LabelId label) {
    add(isa::Instruction{.opcode = Count}, Role::Label).label = label;
    code_.spareLiteral.reset();
  }
  void addBranch(isa::Opcode opcode, LabelId target) { add(makeInstruction(opcode), Role::Branch).label = target; }

  Location locationOf(Register each) const { return {function_.registers[each].bank, allocation_.places[each]}; }

  isa::Operand physical(Operand operand) const {
    switch (operand.kind) {
      case Operand::Kind::Virtual: return operandOf(locationOf(operand.first()));
      case Operand::Kind::Fixed: return isa::Operand(operand.value);
      case Operand::Kind::Constant: return isa::Operand::Literal;
      case Operand::Kind::WholeWave: return isa::vgpr(firstWholeWave_ + operand.value);
      case Operand::Kind::Shared: return isa::vgpr(firstShared_ + operand.value);
      default: return isa::Operand::None;
    }
  }

  void lowerMachine(const Instruction& instruction) {
    isa::Instruction machine = makeInstruction(instruction.opcode);
    machine.modifiers = instruction.modifiers;
    // Without DPP, it only told the spiller that every lane of the source is read.
    if (machine.modifiers.extension == isa::Extension::None) machine.modifiers.fetchInactive = false;
    unsigned count = 0;
    for (const Operand result : function_.results(instruction)) machine.results[count++] = physical(result);
    count = 0;
    const std::span<const Operand> sources = function_.sources(instruction);
    for (const Operand source : sources.first(std::min(sources.size(), machine.sources.size()))) {
      machine.sources[count++] = physical(source);
      if (source.kind == Operand::Kind::Constant) machine.literal = source.value;
    }
    if (count < sources.size()) scatterAddress(machine, sources.subspan(count));
    // The encoding leaves unsaid what is taken in place: the zeros of a load that gives a status, or a half to keep.
    if ((machine.encoding == isa::Encoding::Mimg && isa::imageControl(machine).hasStatus) ||
        machine.opcode == v_fma_mixhi_f16)
      machine.sources[3] = isa::Operand::None;
    code_.add(machine, origin_);
  }

  // The last source is a mask that must be in VCC. It prefers that place, and otherwise trades with what lies there.
  void lowerWithVcc(Instruction instruction) {
    const isa::Operand mask = physical(function_.sources(instruction).back());
    const isa::Operand vcc = isa::Operand::VccLo;
    const auto trade = [&] {
      if (mask == vcc) return;
      for (const isa::Operand target : {vcc, mask, vcc})
        add(makeInstruction(function_.waveSize == 64 ? s_xor_b64 : s_xor_b32, target, vcc, mask));
    };
    --instruction.sourceCount;
    trade();
    lowerMachine(instruction);
    trade();
  }

  // An image's address takes a further word, unless its registers happen to form a run.
  void scatterAddress(isa::Instruction& machine, std::span<const Operand> rest) const {
    isa::ImageControl control = isa::imageControl(machine);
    uint32_t numbers = 0;
    for (unsigned i = 0; i < rest.size(); ++i) {
      control.isScattered |= physical(rest[i]) != machine.sources[1] + (i + 1);
      numbers |= isa::vgprIndex(physical(rest[i])) << 8 * i;
    }
    if (control.isScattered) machine.literal = numbers;
    machine.modifiers.immediate = isa::packImageControl(control);
  }

  void lowerConstantAddress(const Instruction& instruction) {
    const isa::Operand address = physical(function_.results(instruction)[0]);
    const int32_t variable = instruction.modifiers.immediate;  // Negative for the constant data.
    add(makeInstruction(s_getpc_b64, address));
    const bool isVariable = variable >= 0;
    add(makeInstruction(s_add_u32, address, address, isa::Operand::Literal),
        isVariable ? Role::DataOffset : Role::ConstantOffset)
        .instruction.literal = isVariable ? uint32_t(variable) : 0;
    if (function_.chip.has(target::Erratum::ShortProgramCounter))
      add(makeInstruction(s_sext_i32_i16, address + 1, address + 1));
    add(makeInstruction(s_addc_u32, address + 1, address + 1, isVariable ? isa::Operand::Literal : isa::Operand::Zero),
        isVariable ? Role::DataOffset : Role::Plain);
  }

  template <typename From>
  void addMove(Location to, From from) {
    mover_.add(to, from);
    if (check_) check_->expect(to, from);
  }

  void flushMoves() {
    const uint32_t first = code_.items.size();
    if (check_ && code_.spareLiteral)
      check_->assume(backend::locationOf(code_.spareSgprs + (kSpareSgprs - 1)), *code_.spareLiteral);
    mover_.flush(origin_);
    if (check_) check_->check(code_.items.slice(first, code_.items.size() - first));
  }

  void collectMove(Location to, Operand source) {
    if (source.isVirtual()) {
      addMove(to, locationOf(source.first()));
    } else if (source.kind == Operand::Kind::Constant) {
      addMove(to, source.value);
    } else if (const isa::Operand from = physical(source); from != isa::Operand::None) {
      addMove(to, backend::locationOf(from));
    }
  }

  void collectMoves(const Instruction& instruction) {
    function_.forEachMove(instruction,
                          [&](Register destination, Operand source) { collectMove(locationOf(destination), source); });
  }

  void lowerHandover(const Instruction& handover) {
    for (unsigned i = 0; i < handover.sourceCount; ++i)
      collectMove(backend::locationOf(physical(function_.results(handover)[i])), function_.sources(handover)[i]);
    flushMoves();
  }

  void lowerLaneEdge(const Instruction& edge) {
    collectMoves(edge);
    if (mover_.empty()) return;
    if (edge.when == When::Always) {
      flushMoves();
      return;
    }
    const bool isWide = function_.waveSize == 64;
    const isa::Operand saved = code_.spareSgpr(0);
    add(makeInstruction(isWide ? s_and_saveexec_b64 : s_and_saveexec_b32, saved, physical(function_.sources(edge)[0])));
    flushMoves();
    add(makeInstruction(isWide ? s_mov_b64 : s_mov_b32, isa::Operand::ExecLo, saved));
  }

  void lowerBranch(const Instruction& edge) {
    collectMoves(edge);
    if (edge.when == When::Always) {
      flushMoves();
      addBranch(s_branch, edge.label());
    } else if (mover_.empty()) {
      addBranch(edge.when == When::ExecZero ? s_cbranch_execz
                : edge.when == When::SccSet ? s_cbranch_scc1
                                            : s_cbranch_scc0,
                edge.label());
    } else {
      const LabelId notTaken(code_.labelCount++);
      addBranch(edge.when == When::SccSet ? s_cbranch_scc0 : s_cbranch_scc1, notTaken);
      flushMoves();
      addBranch(s_branch, edge.label());
      addLabel(notTaken);
    }
  }

  const Function& function_;
  const Allocation& allocation_;
  Code& code_;
  Mover mover_;
  std::optional<MoveCheck> check_;
  uint32_t firstWholeWave_, firstShared_;
  Origin origin_ = Origin::Unknown;
};

}  // namespace

Code lowerToMachine(const Function& function, const Allocation& allocation, const abi::Arguments& arguments,
                    const Options& options, Program& program) {
  const RegisterCounts launched = launchRegisters(arguments);
  const RegisterCounts passed = options.handedOn ? launchRegisters(*options.handedOn) : launched;
  const RegisterCounts fixed{std::max(launched.sgprs, passed.sgprs), std::max(launched.vgprs, passed.vgprs)};
  const VgprLayout layout = layOutVgprs(function, allocation, fixed.vgprs, program.scratchBytes);
  program.vgprs = layout.end;
  program.sharedVgprs = function.sharedVgprs;
  program.scratchBytes = layout.spills.scratchOffset + 4 * allocation.used[unsigned(Bank::VectorSlot)];

  const uint32_t allocated = std::max(allocation.used[unsigned(Bank::Scalar)], fixed.sgprs);
  const uint32_t forScratch = program.scratchBytes ? scratchSgprCount(function.chip) : 0;
  const uint32_t sgprs = forScratch ? roundUp(allocated, forScratch) + forScratch : allocated;
  Code code{function.arena,
            function.chip,
            function.waveSize,
            function.labels.size(),
            Vector<Item>(function.arena),
            isa::sgpr(roundUp(sgprs, 2)),
            sgprs};
  if (forScratch) code.scratchSgprs = isa::sgpr(sgprs - forScratch);
  code.followsPart = std::ranges::count(arguments, abi::ArgumentKind::PartValue, &abi::Argument::kind);
  code.items.reserve(function.instructions.size() + function.instructions.size() / 8 + 16);

  Lowering lowering(function, allocation, layout, options.validate, code);
  if (program.scratchBytes && !function.chip.has(target::Feature::ArchitectedScratch)) setUpScratch(code, arguments);
  for (const Instruction& instruction : function.instructions) lowering.lower(instruction);
  program.copies = lowering.copies();
  return code;
}

}  // namespace wavecc::backend
