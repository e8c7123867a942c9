// Makes scratch memory reachable where the hardware does not do that by itself.
#include "backend/scratch.h"

#include <algorithm>

#include "backend/emit/code.h"
#include "target/registers.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;

// The fields of s_setreg_b32 that name all 32 bits of the two halves of FLAT_SCRATCH.
constexpr int32_t kFlatScratchHalves[] = {31 << 11 | 20, 31 << 11 | 21};

constexpr std::pair<isa::Opcode, isa::Opcode> kBufferForms[] = {
    {scratch_load_b32, buffer_load_b32}, {scratch_store_b32, buffer_store_b32}, {scratch_load_u8, buffer_load_u8},
    {scratch_load_i8, buffer_load_i8},   {scratch_load_u16, buffer_load_u16},   {scratch_load_i16, buffer_load_i16},
    {scratch_store_b8, buffer_store_b8}, {scratch_store_b16, buffer_store_b16},
};

const abi::Argument* findArgument(const abi::Arguments& arguments, abi::ArgumentKind kind) {
  const abi::Argument* argument = std::ranges::find(arguments, kind, &abi::Argument::kind);
  return argument == arguments.end() ? nullptr : argument;
}

void addLiteral(Code& code, isa::Instruction instruction, uint32_t literal) {
  instruction.literal = literal;
  code.add(instruction);
}

void addWaveOffset(Code& code, isa::Operand sum, isa::Operand base, isa::Operand offset) {
  code.add(makeInstruction(s_add_u32, sum, base, offset));
  code.add(makeInstruction(s_addc_u32, sum + 1, base + 1, isa::Operand::Zero));
}

void setUpBuffer(Code& code, isa::Operand base, isa::Operand offset, bool isDescriptor) {
  const isa::Operand buffer = code.scratchSgprs;
  addWaveOffset(code, buffer, base, offset);
  if (isDescriptor) {
    code.add(makeInstruction(s_mov_b64, buffer + 2, base + 2));
    return;
  }
  code.add(makeInstruction(s_mov_b32, buffer + 2, isa::Operand::MinusOne));
  addLiteral(code, makeInstruction(s_mov_b32, buffer + 3, isa::Operand::Literal),
             target::swizzledBufferDescriptor(code.chip, 0, 0, code.waveSize)[3]);
}

void setUpFlatScratch(Code& code, isa::Operand base, isa::Operand offset) {
  code.add(makeInstruction(s_pack_ll_b32_b16, base + 1, base + 1, isa::Operand::Zero));
  if (code.scratchSgprs != isa::Operand::None)
    code.add(makeInstruction(s_mov_b32, code.scratchSgprs, isa::Operand::Zero));
  if (code.chip.has(target::Feature::AllocatedSgprs)) {
    addWaveOffset(code, isa::flatScratch(isa::familyOf(code.chip)), base, offset);
    return;
  }
  addWaveOffset(code, base, base, offset);
  for (unsigned half = 0; half < 2; ++half)
    code.add(makeInstruction(s_setreg_b32, isa::Operand::None, base + half)).instruction.modifiers.immediate =
        kFlatScratchHalves[half];
}

}  // namespace

// The base is the first half of a descriptor. A graphics stage has it in its ring table, and a kernel has the whole.
void setUpScratch(Code& code, const abi::Arguments& arguments) {
  const abi::Argument* table = findArgument(arguments, abi::ArgumentKind::RingTable);
  const abi::Argument* address = table ? table : findArgument(arguments, abi::ArgumentKind::ScratchBase);
  const abi::Argument* offset = findArgument(arguments, abi::ArgumentKind::ScratchOffset);
  if (!address || !offset) failInternal(Origin::Unknown, "the shader has no scratch arguments");
  const isa::Operand base = table ? isa::Operand::VccLo : isa::sgpr(address->firstRegister);
  if (table) code.add(makeInstruction(s_load_b64, base, isa::sgpr(table->firstRegister)));
  if (hasScratchBuffer(code.chip)) {
    setUpBuffer(code, base, isa::sgpr(offset->firstRegister), address->dwords == 4);
  } else {
    setUpFlatScratch(code, base, isa::sgpr(offset->firstRegister));
  }
}

void adaptScratchAccess(const Code& code, isa::Instruction& access) {
  auto& [base, address, scalarOffset, data] = access.sources;
  if (!hasScratchBuffer(code.chip)) {
    if (base == isa::Operand::None && address == isa::Operand::None) base = code.scratchSgprs;
    return;
  }
  const auto* forms = std::ranges::find(kBufferForms, access.opcode, &std::pair<isa::Opcode, isa::Opcode>::first);
  if (forms == std::end(kBufferForms)) return;  // The encoder refuses it.
  access.opcode = forms->second;
  access.encoding = isa::Encoding::Mubuf;
  access.modifiers.offsetEnable = address != isa::Operand::None;
  scalarOffset = base == isa::Operand::None ? isa::Operand::Zero : base;
  base = code.scratchSgprs;
}

}  // namespace wavecc::backend
