#include "ir/folding/simplify.h"

#include "ir/builder.h"
#include "ir/folding/regroup.h"
#include "ir/rules/addresses.h"
#include "ir/rules/fields.h"
#include "ir/rules/rules.h"

namespace wavecc::ir {
namespace {

// Bytes past the end read as zero.
Value readConstantData(Builder& builder, Type type, uint64_t offset) {
  if (type > Type::B64) {
    std::array<Value, dwordsOf(Type::B512)> words;
    for (unsigned i = 0; i < dwordsOf(type); ++i) words[i] = readConstantData(builder, Type::B32, offset + 4 * i);
    return builder.collect({words.data(), dwordsOf(type)});
  }
  const Vector<uint8_t>& data = builder.shader().constantData;
  uint64_t bits = 0;
  for (unsigned i = 0; i < bytesOf(type) && offset + i < data.size(); ++i)
    bits |= uint64_t{data[uint32_t(offset + i)]} << 8 * i;
  return builder.constant(type, bits);
}

// Only the low bits of a count matter, and rules and the back end may rely on a constant one having no others.
void reduceCount(Builder& builder, Value& count, Type type) {
  const Instruction& source = builder[count];
  if (source.op == Op::Const && source.constant() >= bitsOf(type))
    count = builder.word(uint32_t(source.constant() % bitsOf(type)));
}

}  // namespace

Value foldPartlyConstant(Builder& builder, Instruction& instruction) {
  std::array<Value, 3>& operands = instruction.operands;
  switch (instruction.op) {
    case Op::Extract: return foldExtract(builder, instruction);
    case Op::Collect: return foldCollect(builder, instruction);
    case Op::ZeroExtend:
    case Op::SignExtend:
    case Op::AnyExtend:
    case Op::FConvert: return builder.typeOf(operands[0]) == instruction.type ? operands[0] : Value();
    case Op::UBitField:
    case Op::SBitField: reduceCount(builder, operands[2], instruction.type); [[fallthrough]];
    case Op::Shl:
    case Op::UShr:
    case Op::SShr: reduceCount(builder, operands[1], instruction.type); return {};
    case Op::Select:
      if (const std::optional<uint64_t> truth = builder.constantOf(operands[0])) return operands[*truth ? 1 : 2];
      return {};
    case Op::Load:
      if (instruction.space != Space::ConstantData) return {};
      if (const std::optional<uint64_t> offset = builder.constantOf(instruction.offset()))
        return readConstantData(builder, instruction.type, uint32_t(*offset + instruction.immediate));
      return {};
    default: return {};
  }
}

Value simplify(Builder& builder, Instruction& instruction) {
  Value simpler;
  if (instruction.op == Op::Extract) {
    simpler = rules::simplifyExtract(builder, instruction);
  } else if (instruction.op >= Op::ZeroExtend && instruction.op <= Op::AnyExtend) {
    simpler = rules::simplifyExtension(builder, instruction);
  } else if (instruction.space != Space::None) {
    rules::simplifyAddress(builder, instruction);
  }
  return simpler ? simpler : rules::applyAny(builder, instruction);
}

}  // namespace wavecc::ir
