// Reading the time.
#include "backend/select/selection.h"

namespace wavecc::backend {
namespace {

// The field of s_getreg_b32 that names the 20 bits of SHADER_CYCLES.
constexpr int32_t kShaderCycles = 19 << 11 | 29;

Operand readTime(Selection& selection, isa::Opcode opcode, unsigned size, int32_t immediate = 0) {
  const Operand time = selection.newSgprs(size);
  Instruction& reading = selection.append(opcode, {time}, {});
  reading.modifiers.immediate = immediate;
  reading.memory = Memory::Ordered;
  return time;
}

}  // namespace

Source selectClock(Selection& selection, ir::Op op) {
  using enum isa::Opcode;
  const isa::Opcode load = op == ir::Op::DeviceClock ? s_memrealtime : s_memtime;
  if (isa::hasOpcode(selection.function.chip, load)) return readTime(selection, load, 2);
  if (op == ir::Op::DeviceClock && !isa::hasOpcode(selection.function.chip, s_sendmsg_rtn_b64))
    failUnsupported(selection[selection.position()].origin, "{} has no device clock", selection.function.chip.name);
  if (op == ir::Op::DeviceClock) return readTime(selection, s_sendmsg_rtn_b64, 2, isa::kGetRealTimeMessage);
  const Operand cycles = readTime(selection, s_getreg_b32, 1, kShaderCycles);
  return selection.copy(Bank::Scalar, std::array<Source, 2>{cycles, constant(0)});
}

}  // namespace wavecc::backend
