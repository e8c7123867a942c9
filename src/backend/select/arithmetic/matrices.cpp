// Matrix products.
#include <algorithm>

#include "backend/select/selection.h"
#include "ir/matrix.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;

// A chip has at most one opcode of each row.
constexpr std::array<isa::Opcode, 2> kProducts[] = {
    {v_wmma_f32_16x16x16_f16, v_wmma_f32_16x16x16_f16_gfx12},
    {v_wmma_f16_16x16x16_f16, v_wmma_f16_16x16x16_f16_gfx12},
    {v_wmma_i32_16x16x16_iu8, v_wmma_i32_16x16x16_iu8_gfx12},
};

isa::Opcode opcodeOf(const Selection& selection, const ir::Instruction& product) {
  const Function& function = selection.function;
  const auto& row = kProducts[std::min(product.immediate, uint32_t(ir::MatrixProduct::UnsignedBytes))];
  const isa::Opcode opcode = row[!isa::hasOpcode(function.chip, row[0])];
  if (!isa::hasOpcode(function.chip, opcode)) failUnsupported(product.origin, "the chip has no matrix instructions");
  for (unsigned i = 0; i < product.operands.size(); ++i) {
    const unsigned dwords = isa::dwords(isa::info(opcode).sources[i], function.waveSize);
    if (ir::dwordsOf(selection[product.operands[i]].type) != dwords)
      failInvalid(product.origin, "operand {} of a MatrixProduct must have {} bits here", i + 1, 32 * dwords);
  }
  return opcode;
}

bool isZero(const Selection& selection, ir::Value value) {
  const std::array<Source, 16> dwords = dwordsOf(selection, value);
  return std::all_of(dwords.begin(), dwords.begin() + selection.use(value).size(),
                     [](const Source& dword) { return dword.isConstant() && dword.bits() == 0; });
}

}  // namespace

Source selectMatrixProduct(Selection& selection, const ir::Instruction& instruction) {
  const isa::Opcode opcode = opcodeOf(selection, instruction);
  const auto inVgprs = [&](ir::Value value) { return selection.inVgprs(vectorData(selection, value)); };
  const auto& [a, b, c] = instruction.operands;
  const Operand first = inVgprs(a);
  const Operand second = inVgprs(b);
  const Operand addend = isZero(selection, c) ? Operand::fixed(isa::Operand::Zero) : inVgprs(c);
  const Operand sums = selection.newVgprs(ir::dwordsOf(instruction.type));

  isa::Modifiers modifiers;
  modifiers.opselHigh = 0b111;
  if (const auto product = ir::MatrixProduct(instruction.immediate); isOfBytes(product)) {
    modifiers.negate = signsOf(product);
    modifiers.clamp = instruction.flags.has(ir::Flag::Saturate);
  }
  selection.append(opcode, {sums}, {first, second, addend}, modifiers);
  uint32_t& widest = selection.function.widestVgprs;
  widest = std::max<uint32_t>(widest, first.size + second.size + 2 * sums.size);
  return sums;
}

}  // namespace wavecc::backend
