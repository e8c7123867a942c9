// Chooses encodings. Selection assumes the long one, which takes any operands; most instructions then fit a short one.
#include <algorithm>
#include <utility>

#include "backend/emit/code.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;
using isa::Encoding;

// A three-source opcode, and its short forms: with the result as the addend, or with a literal addend or factor.
struct AccumulatingForms {
  isa::Opcode general, inPlace, literalAddend, literalFactor;
};

constexpr AccumulatingForms kAccumulating[] = {
    {v_fma_f32, v_fmac_f32, v_fmaak_f32, v_fmamk_f32},
    {v_mad_f32, v_mac_f32, v_madak_f32, v_madmk_f32},
    {v_fma_f16, v_fmac_f16, Count, Count},
    {v_dot2_f32_f16, v_dot2acc_f32_f16, Count, Count},
    {v_dot4_i32_i8, v_dot4c_i32_i8, Count, Count},
};

constexpr std::pair<isa::Opcode, isa::Opcode> kSubtractions[] = {{v_add_f32, v_sub_f32}, {v_add_f16, v_sub_f16}};

bool hasLongModifiers(const isa::Modifiers& modifiers) {
  return modifiers.negate || modifiers.absolute || modifiers.opsel || modifiers.clamp || modifiers.outputModifier;
}

// A short encoding with half registers spends a bit of each field on the half.
bool reachesHalves(const target::Chip& chip, const isa::Instruction& instruction) {
  if (!chip.has(target::Feature::True16)) return true;
  const isa::OpcodeInfo& facts = isa::info(instruction.opcode);
  const auto reaches = [](isa::Operand operand, isa::OperandType type) {
    return !isa::is16Bit(type) || !isa::isVgpr(operand) || isa::vgprIndex(operand) < 128;
  };
  return reaches(instruction.results[0], facts.results[0]) && reaches(instruction.sources[0], facts.sources[0]) &&
         reaches(instruction.sources[1], facts.sources[1]);
}

bool masksAreImplicit(const isa::Instruction& instruction) {
  const isa::OpcodeInfo& facts = isa::info(instruction.opcode);
  const auto isImplicit = [](isa::Operand operand, isa::OperandType type) {
    return type != isa::OperandType::Mask || operand == isa::Operand::VccLo;
  };
  return (facts.has(isa::Trait::WritesExec) || isImplicit(instruction.results[0], facts.results[0])) &&
         isImplicit(instruction.results[1], facts.results[1]) && isImplicit(instruction.sources[2], facts.sources[2]);
}

// a + -b is a - b, which needs no modifier.
void useSubtraction(isa::Instruction& instruction) {
  const unsigned negate = instruction.modifiers.negate;
  if ((negate != 1 && negate != 2) || instruction.modifiers.absolute || instruction.modifiers.opsel) return;
  for (const auto& [add, subtract] : kSubtractions) {
    if (instruction.opcode != add) continue;
    if (negate == 1) std::swap(instruction.sources[0], instruction.sources[1]);
    instruction.opcode = subtract;
    instruction.modifiers.negate = 0;
  }
}

void useAccumulatingForm(const target::Chip& chip, isa::Instruction& instruction) {
  const auto* forms = std::ranges::find(kAccumulating, instruction.opcode, &AccumulatingForms::general);
  if (forms == std::end(kAccumulating) || hasLongModifiers(instruction.modifiers) || !reachesHalves(chip, instruction))
    return;
  auto [a, b, c, unused] = instruction.sources;
  if (!isa::isVgpr(b)) std::swap(a, b);
  if (!isa::isVgpr(b)) return;

  isa::Opcode opcode = Count;
  if (c == instruction.results[0]) {
    opcode = forms->inPlace;
  } else if (c == isa::Operand::Literal && a != isa::Operand::Literal) {
    opcode = forms->literalAddend;
  } else if (a == isa::Operand::Literal && isa::isVgpr(c)) {
    opcode = forms->literalFactor;
    std::swap(a, b);
  }
  if (opcode == Count || !isa::hasOpcode(chip, opcode)) return;
  instruction.opcode = opcode;
  instruction.encoding = Encoding::Vop2;
  instruction.sources = {a, b, c, unused};
  instruction.modifiers.opselHigh = 0;
}

void shortenVector(const target::Chip& chip, isa::Instruction& instruction) {
  // SDWA has room for everything. A third source there only kept the result's other half live.
  if (instruction.modifiers.extension == isa::Extension::Sdwa) {
    instruction.sources[2] = isa::Operand::None;
    return;
  }
  if (instruction.modifiers.negate) useSubtraction(instruction);
  const isa::OpcodeInfo& facts = isa::info(instruction.opcode);
  if (!facts.hasVop3Form(isa::familyOf(chip))) return;
  const bool secondIsVgpr = instruction.encoding == Encoding::Vop1 || isa::isVgpr(instruction.sources[1]);
  const bool canSwap = facts.canSwapSources() && isa::isVgpr(instruction.sources[0]);
  if (hasLongModifiers(instruction.modifiers) || !(secondIsVgpr || canSwap) || !masksAreImplicit(instruction) ||
      !reachesHalves(chip, instruction)) {
    instruction.encoding = Encoding::Vop3;
  } else if (!secondIsVgpr) {
    instruction.opcode = facts.swapped;
    std::swap(instruction.sources[0], instruction.sources[1]);
  }
}

void shortenScalar(isa::Instruction& instruction) {
  const auto literal = int32_t(instruction.literal);
  if (instruction.opcode != s_mov_b32 || instruction.sources[0] != isa::Operand::Literal || literal != int16_t(literal))
    return;
  instruction = makeInstruction(s_movk_i32, instruction.results[0]);
  instruction.modifiers.immediate = literal;
}

void shorten(const target::Chip& chip, isa::Instruction& instruction) {
  instruction.encoding = isa::info(instruction.opcode).encodingIn(isa::familyOf(chip));
  if (isa::isShortVectorAlu(instruction.encoding)) {
    shortenVector(chip, instruction);
  } else if (isa::isVectorAlu(instruction.encoding)) {
    useAccumulatingForm(chip, instruction);
  } else if (instruction.encoding == Encoding::Sop1) {
    shortenScalar(instruction);
  }
}

void passLiteralThroughSgpr(Code& code, isa::Instruction& instruction, Origin origin) {
  const isa::Operand spare = code.spareSgpr(kSpareSgprs - 1);
  const uint32_t literal = std::exchange(instruction.literal, 0);
  std::ranges::replace(instruction.sources, isa::Operand::Literal, spare);
  if (std::exchange(code.spareLiteral, literal) == literal) return;
  isa::Instruction move = makeInstruction(s_mov_b32, spare, isa::Operand::Literal);
  move.literal = literal;
  code.add(move, origin);
}

}  // namespace

Item& Code::add(isa::Instruction instruction, Origin origin) {
  shorten(chip, instruction);
  if (instruction.encoding == Encoding::Scratch) adaptScratchAccess(*this, instruction);
  const bool isLong = instruction.encoding == Encoding::Vop3 || instruction.encoding == Encoding::Vop3p;
  if (isLong && !chip.has(target::Feature::LongLiterals) && isa::hasLiteral(instruction))
    passLiteralThroughSgpr(*this, instruction, origin);
  return items.push({.instruction = instruction, .origin = origin});
}

}  // namespace wavecc::backend
