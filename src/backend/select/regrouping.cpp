// Joining, splitting and extending values. Most of it needs no instruction.
#include "backend/select/selection.h"

namespace wavecc::backend {

using enum isa::Opcode;
using ir::Op;
using ir::Type;
using ir::Value;

namespace {

// clang-format off
constexpr std::pair<isa::Opcode, isa::Opcode> kSignedLoads[] = {
    {buffer_load_u8, buffer_load_i8},   {buffer_load_u16, buffer_load_i16},
    {global_load_u8, global_load_i8},   {global_load_u16, global_load_i16},
    {scratch_load_u8, scratch_load_i8}, {scratch_load_u16, scratch_load_i16},
    {flat_load_u8, flat_load_i8},       {flat_load_u16, flat_load_i16},
    {ds_load_u8, ds_load_i8},           {ds_load_u16, ds_load_i16},
};
// clang-format on

constexpr uint32_t kLoadSearchDistance = 64;

Source shiftRight(Selection& selection, Source dword, unsigned bits, bool isSigned = false) {
  if (selection.isVgpr(dword))
    return selection.vector(isSigned ? v_ashrrev_i32 : v_lshrrev_b32, {constant(bits), dword});
  return selection.scalar(isSigned ? s_ashr_i32 : s_lshr_b32, {dword, constant(bits)});
}

Source selectExtract(Selection& selection, const ir::Instruction& instruction) {
  const unsigned size = ir::dwordsOf(instruction.type);
  const Source part = selection.use(instruction.operands[0]).slice(instruction.immediate / 4, size);
  if (instruction.immediate % 4) return shiftRight(selection, part, instruction.immediate % 4 * 8);
  if (!part.operand.isVirtual()) return part;
  const RegisterInfo& first = selection.function.registers[part.operand.first()];
  return first.indexInGroup % alignmentOf(first.bank, size) ? selection.copy(first.bank, part) : part;
}

Source packByShifting(Selection& selection, Source low, Source high, bool isScalar) {
  if (!isScalar)
    return selection.vector(v_bfi_b32, {constant(0xffff), low, selection.vector(v_lshlrev_b32, {constant(16), high})});
  const Operand shifted = selection.scalar(s_lshl_b32, {high, constant(16)});
  return selection.scalar(s_or_b32, {selection.scalar(s_and_b32, {low, constant(0xffff)}), shifted});
}

Source packHalves(Selection& selection, Value low, Value high, bool isScalar) {
  if (!isa::hasOpcode(selection.function.chip, isScalar ? s_pack_ll_b32_b16 : v_perm_b32))
    return packByShifting(selection, selection.use(low), selection.use(high), isScalar);
  if (isScalar) return selection.scalar(s_pack_ll_b32_b16, {selection.use(low), selection.use(high)});
  if (const Source pair = narrowIntoHighHalf(selection, low, high)) return pair;
  const Selection::Field first = selection.fieldOf(low);
  const Selection::Field second = selection.fieldOf(high);
  const uint32_t bytes = 0x05040100 + first.byte * 0x0101 + second.byte * 0x01010000;
  return selection.vector(v_perm_b32, {second.dword, first.dword, constant(bytes)});
}

// The run of registers that the parts already form, or None.
Operand adjoining(const Selection& selection, std::span<const Source> parts, Bank bank) {
  Operand run = parts[0].operand;
  if (!run.isVirtual()) return {};
  for (const Source& part : parts.subspan(1)) {
    if (!part.operand.isVirtual() || part.operand.value != run.value + run.size) return {};
    run.size += part.size();
  }
  const RegisterInfo& first = selection.function.registers[run.first()];
  const bool fits = first.indexInGroup + run.size <= first.groupSize;
  return fits && first.bank == bank && first.indexInGroup % alignmentOf(bank, run.size) == 0 ? run : Operand();
}

Source selectCollect(Selection& selection, const ir::Instruction& instruction) {
  const std::span<const Value> values = selection.ir.operands(instruction);
  const bool isScalar = selection.hasScalarOperands(instruction);
  if (selection[values[0]].type == Type::B16 && values.size() == 2)
    return packHalves(selection, values[0], values[1], isScalar);

  std::array<Source, 16> parts;
  size_t count = 0;
  for (const Value value : values) {
    if (selection[value].type < Type::B32) failToSelect(instruction);
    parts[count++] = selection.use(value);
  }
  const Bank bank = isScalar ? Bank::Scalar : Bank::Vector;
  if (const Operand run = adjoining(selection, std::span(parts.data(), count), bank)) return run;
  return selection.copy(bank, std::span(parts.data(), count));
}

// Narrow loads are selected as unsigned. This changes one that lies a short way back.
bool makeLoadSigned(Function& function, Operand result) {
  const uint32_t end = function.instructions.size();
  for (uint32_t distance = 1; distance <= end && distance < kLoadSearchDistance; ++distance) {
    Instruction& instruction = function.instructions[end - distance];
    if (!instruction.has(isa::Trait::Load) || !function.results(instruction)[0].sameAs(result)) continue;
    for (const auto& [unsignedLoad, signedLoad] : kSignedLoads) {
      if (instruction.opcode != unsignedLoad) continue;
      instruction.opcode = signedLoad;
      return true;
    }
  }
  return false;
}

Source selectExtension(Selection& selection, const ir::Instruction& instruction) {
  const Value narrow = instruction.operands[0];
  const unsigned width = ir::bitsOf(selection[narrow].type);
  if (instruction.type > Type::B32 || width < 8) failToSelect(instruction);
  if (instruction.op == Op::AnyExtend) return selection.use(narrow);

  const bool isSigned = instruction.op == Op::SignExtend;
  if (selection[narrow].op == Op::Load) {
    const Source loaded = selection.use(narrow);
    if (!isSigned || (selection.isOnlyUsedHere(narrow) && makeLoadSigned(selection.function, loaded.operand)))
      return loaded;
  }

  const auto [dword, byte] = selection.fieldOf(narrow);
  const unsigned offset = 8 * byte;
  if (offset + width == 32) return shiftRight(selection, dword, offset, isSigned);
  if (!selection.isVgpr(dword))
    return selection.scalar(isSigned ? s_bfe_i32 : s_bfe_u32, {dword, constant(width << 16 | offset)});
  return selection.vector(isSigned ? v_bfe_i32 : v_bfe_u32, {dword, constant(offset), constant(width)});
}

}  // namespace

Source selectRegrouping(Selection& selection, const ir::Instruction& instruction) {
  switch (instruction.op) {
    case Op::Collect: return selectCollect(selection, instruction);
    case Op::Extract: return selectExtract(selection, instruction);
    default: return selectExtension(selection, instruction);
  }
}

}  // namespace wavecc::backend
