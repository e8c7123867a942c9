// Accesses to buffers that have a stride: vertex buffers, and the rings between stages.
#include "backend/select/graphics/graphics.h"
#include "isa/graphics.h"

namespace wavecc::backend {

using enum isa::Opcode;

namespace {

struct Forms {
  isa::Opcode load, store, typedLoad, typedStore;
};

// From ir::Type::B8 on.
constexpr Forms kForms[] = {
    {buffer_load_u8, buffer_store_b8, Count, Count},
    {buffer_load_u16, buffer_store_b16, Count, Count},
    {buffer_load_b32, buffer_store_b32, tbuffer_load_format_x, tbuffer_store_format_x},
    {buffer_load_b64, buffer_store_b64, tbuffer_load_format_xy, tbuffer_store_format_xy},
    {buffer_load_b96, buffer_store_b96, tbuffer_load_format_xyz, tbuffer_store_format_xyz},
    {buffer_load_b128, buffer_store_b128, tbuffer_load_format_xyzw, tbuffer_store_format_xyzw},
};

bool isGiven(Source source) { return source.operand.kind != Operand::Kind::Undefined; }

}  // namespace

Source selectRecordAccess(Selection& selection, const ir::Instruction& instruction) {
  const bool isLoad = instruction.op == ir::Op::LoadRecord;
  const auto record = std::bit_cast<ir::Record>(instruction.immediate);
  const ir::Type type = isLoad ? instruction.type : selection[instruction.data()].type;
  const Forms& forms = kForms[unsigned(type) - unsigned(ir::Type::B8)];
  const isa::Opcode opcode =
      record.format ? (isLoad ? forms.typedLoad : forms.typedStore) : (isLoad ? forms.load : forms.store);
  if (opcode == Count || record.offset >> isa::kBufferFormatShift) failToSelect(instruction);

  const std::array<Source, 16> address = dwordsOf(selection, instruction.operands[1]);
  const bool hasIndex = isGiven(address[0]), hasOffset = isGiven(address[1]);
  std::array<Operand, 4> sources = {selectDescriptor(selection, instruction.base())};
  if (hasIndex && hasOffset) {
    sources[1] = selection.copy(Bank::Vector, std::span(address).first(2));
  } else if (hasIndex || hasOffset) {
    sources[1] = selection.inVgprs(address[hasOffset]);
  }
  sources[2] = selection.asBufferOffset(isGiven(address[2]) ? address[2] : constant(0));
  if (!isLoad) sources[3] = selection.inVgprs(vectorData(selection, instruction.data()));
  const Operand result = isLoad ? selection.newVgprs(ir::dwordsOf(type)) : Operand();

  Instruction& machine = selection.append(Kind::Machine, std::span(&result, isLoad), sources);
  machine.opcode = opcode;
  machine.modifiers.immediate = record.offset | record.format << isa::kBufferFormatShift;
  machine.modifiers.indexEnable = hasIndex;
  machine.modifiers.offsetEnable = hasOffset;
  describeAccess(selection.function.chip, machine, instruction.flags, Memory::Device);
  // What another unit of the chip reads must not stay in this one's cache.
  if (!isLoad && selection.function.chip.has(target::Feature::ShaderArrayCache))
    machine.modifiers.glc = instruction.flags.has(ir::Flag::Coherent);
  return result;
}

}  // namespace wavecc::backend
