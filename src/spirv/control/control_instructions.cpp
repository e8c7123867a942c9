#include "spirv/control/control_instructions.h"

namespace wavecc::spirv {

ir::Hint hintOf(uint32_t control) {
  if (control & uint32_t(spv::LoopControlMask::DontUnroll)) return ir::Hint::Never;
  return control & uint32_t(spv::LoopControlMask::Unroll) ? ir::Hint::Always : ir::Hint::None;
}

void writeResult(Context& context, const Instruction& terminator, const Type& type, ir::Variable first) {
  if (terminator.opcode() == spv::Op::OpReturnValue) {
    const Object value = context.object(terminator, 1, type);
    context.spend(terminator, value.size());
    for (uint32_t i = 0; i < value.size(); ++i) context.builder.write(first + i, value[i]);
  } else if (terminator.opcode() == spv::Op::OpReturn && type.kind != Type::Kind::Void) {
    terminator.invalid("the function must return a value");
  }
}

}  // namespace wavecc::spirv
