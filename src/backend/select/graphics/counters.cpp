// The counters in the global data share, and the turns in which workgroups use them.
#include "abi/hardware_numbers.h"
#include "backend/select/graphics/graphics.h"

namespace wavecc::backend {

using enum isa::Opcode;

namespace {

// In the immediate of ds_ordered_count.
constexpr int32_t kRelease = 1 << 8;
constexpr int32_t kDone = 1 << 9;
constexpr unsigned kStageShift = 10;

Operand access(Selection& selection, isa::Opcode opcode, Source m0, Operand data, int32_t immediate) {
  const std::array sources = {selection.inVgprs(constant(0)), data};
  const isa::OpcodeInfo& facts = isa::info(opcode);
  const Operand result = facts.results[0] == isa::OperandType::None ? Operand() : selection.newVgprs(1);
  selection.scalar(s_mov_b32, {m0}, Operand::fixed(isa::Operand::M0));
  Instruction& machine =
      selection.append(Kind::Machine, std::span(&result, bool(result)), std::span(sources).first(facts.sourceCount));
  machine.opcode = opcode;
  machine.modifiers.immediate = immediate;
  machine.modifiers.gds = true;
  machine.memory = Memory::Ordered;
  return result;
}

// The global data share answers in any order, as scalar memory does, and is waited for in the same queue.
void waitForCounters(Selection& selection) { selection.append(Kind::Fence, {}, {}).waitsFor = Queue::Scalar; }

}  // namespace

Source selectCounter(Selection& selection, const ir::Instruction& instruction) {
  const Source operand = selection.use(instruction.operands[0]);
  if (instruction.op == ir::Op::AddToCounter)
    return access(selection, selection.ir.useCounts[selection.position()] ? ds_add_rtn_u32 : ds_add_u32,
                  constant(abi::kGlobalDataShareBytes), selection.inVgprs(operand), int32_t(instruction.immediate));

  // A turn begins and ends with adding zero to the first counter. Only the second lets the next workgroup in.
  // The immediate is the number by which the chip knows the hardware stage.
  const bool ends = instruction.op == ir::Op::EndTurn;
  if (ends) waitForCounters(selection);
  access(selection, ds_ordered_count, selection.inSgprs(operand), {},
         (ends ? kRelease | kDone : 0) | int32_t(instruction.immediate << kStageShift));
  waitForCounters(selection);
  return {};
}

}  // namespace wavecc::backend
