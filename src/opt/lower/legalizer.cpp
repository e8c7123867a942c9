#include "opt/lower/legalizer.h"

#include <algorithm>

#include "ir/signature.h"
#include "isa/opcode.h"

namespace wavecc::opt {
namespace {

using namespace ir;

Lowering* unless(bool selectable, Lowering* lowering) { return selectable ? nullptr : lowering; }

Lowering* ofInteger(Type type, Lowering* wide) {
  if (type == Type::B8 || type == Type::B16) return lowerNarrowInteger;
  return type == Type::B64 ? wide : nullptr;
}

// Signed bounds are not tracked, so this knows the clamp that the lowering adds by its shape.
bool fitsSixteenBits(const Function& function, Value exponent) {
  const auto fits = [&](Value value) {
    const auto bits = int32_t(function.constantOf(value).value_or(INT32_MAX));
    return bits == int16_t(bits) || function[value].op == Op::SignExtend || function.bounds[value].largest <= INT16_MAX;
  };
  const auto isLimit = [&](Value value, Op op) {
    return function[value].op == op && fits(function[value].operands[1]);
  };
  return fits(exponent) || (isLimit(exponent, Op::SMin) && isLimit(function[exponent].operands[0], Op::SMax));
}

bool hasSaturatingAdd(Op op, const target::Chip& chip) {
  return op == Op::UAddSat ? chip.has(target::Feature::IntegerClamp) : isa::hasOpcode(chip, isa::Opcode::v_add_nc_i32);
}

bool computesOnHalves(const Function& function, const Instruction& instruction) {
  const Op op = instruction.op;
  const bool isArithmetic = op >= Op::FAdd && op <= Op::FLe && op != Op::FNeg && op != Op::FAbs;
  const bool isReduction = op >= Op::Reduce && op <= Op::ExclusiveScan && isFloatOp(instruction.reduction().op);
  return (isArithmetic || isReduction || op == Op::Derivative) && function[instruction.operands[0]].type == Type::B16;
}

// Whether two bytes are one half of a wider value, so that their Collect folds.
bool areNeighbours(const Instruction& low, const Instruction& high) {
  return low.op == Op::Extract && high.op == Op::Extract && low.operands[0] == high.operands[0] &&
         low.immediate % 2 == 0 && high.immediate == low.immediate + 1;
}

}  // namespace

Lowering* loweringOf(const Function& function, const Instruction& instruction, const target::Chip& chip) {
  using enum Op;
  const Type type = instruction.type;
  const auto operandType = [&](unsigned index) { return function[instruction.operands[index]].type; };
  if (!chip.has(target::Feature::HalfArithmetic) && computesOnHalves(function, instruction)) return lowerHalf;
  // clang-format off
  switch (instruction.op) {
    case Add: case Sub: case Shl: case UShr: case SShr:
      return ofInteger(type, nullptr);
    case Eq: case Ne: case ULt: case ULe: case SLt: case SLe:
      return ofInteger(operandType(0), nullptr);
    case And: case Or: case Xor: case Not: case BitSelect: case BitReverse: case Mul: case UMulHigh: case SMulHigh:
    case UMin: case UMax: case SMin: case SMax: case SAbs:
      return ofInteger(type, lowerWideInteger);
    case UAddSat: case SAddSat:
      if (type < Type::B32) return lowerNarrowInteger;
      return unless(type == Type::B32 && hasSaturatingAdd(instruction.op, chip), lowerSaturatingAdd);
    case PopCount: case TrailingZeros: case LeadingZeros:
      return ofInteger(operandType(0), lowerWideInteger);
    case UDiv: case SDiv: case URem: case SRem: case SMod:
      return type < Type::B32 ? lowerNarrowInteger : lowerDivision;
    case ZeroExtend: case SignExtend: case AnyExtend:
      return unless(type == Type::B32, lowerExtension);

    case UDot4: case SDot4: case FDot2:
      return unless(chip.has(target::Feature::DotProducts), lowerDotProduct);
    case Pairwise: case PairwiseFma:
      return unless(isa::hasOpcode(chip, isa::Opcode::v_pk_add_f16), lowerPairwise);
    case SUDot4:   return unless(isa::hasOpcode(chip, isa::Opcode::v_dot4_i32_iu8), lowerDotProduct);
    case UDot2:    return unless(isa::hasOpcode(chip, isa::Opcode::v_dot2_u32_u16), lowerDotProduct);
    case SDot2:    return unless(isa::hasOpcode(chip, isa::Opcode::v_dot2_i32_i16), lowerDotProduct);

    case FDiv:     return unless(type == Type::B64 && function.shader->stage == Stage::Kernel, lowerFloat);
    case FFloor: case FCeil: case FTrunc: case FRoundEven: case FFract:
      return unless(type != Type::B64 || isa::hasOpcode(chip, isa::Opcode::v_trunc_f64), lowerDoubleRounding);
    case FSqrt:    return unless(type != Type::B64, lowerFloat);
    case FLdexp:   return unless(type != Type::B16 || fitsSixteenBits(function, instruction.operands[1]), lowerFloat);
    case FConvert: return unless(type == Type::B32 || operandType(0) == Type::B32, lowerConversion);
    case UToF: case SToF: return unless(operandType(0) == Type::B32 && type != Type::B16, lowerConversion);
    case FToU: case FToS: return unless(type == Type::B32 && operandType(0) != Type::B16, lowerConversion);

    case ReadFirstLane: case ReadLane: case Shuffle:
      return unless(type == Type::B32, lowerLaneMove);
    case AssumeUniform:
      return unless(type >= Type::B32, lowerLaneMove);
    case Reduce: case InclusiveScan: case ExclusiveScan:
      return unless(type == Type::B32 || isFloatOp(instruction.reduction().op), lowerReduction);

    case Load:     return unless(bytesPerAccess(instruction, type, chip) >= bytesOf(type), lowerAccess);
    case Store:    return unless(bytesPerAccess(instruction, operandType(2), chip) >= bytesOf(operandType(2)), lowerAccess);
    case AtomicFAdd: case AtomicFMin: case AtomicFMax:
      return instruction.space == Space::Scratch ? lowerAccess : unless(hasFloatAtomic(instruction, chip), lowerFloatAtomic);
    default:       return unless(instruction.space != Space::Scratch, lowerAccess);
  }
  // clang-format on
}

bool canCollect(const Function& function, std::span<const Value> parts) {
  if (parts.size() == 2 && function[parts[0]].type == Type::B16) return true;
  return std::ranges::all_of(parts, [&](Value part) { return function[part].type >= Type::B32; });
}

Value Legalizer::emit(const Instruction& instruction) {
  Lowering* lowering = loweringOf(builder.function(), instruction, chip);
  return lowering ? lowering(*this, instruction) : builder.emit(instruction);
}

Value Legalizer::operator()(Op op, Operand a, Operand b, Operand c) {
  const std::array operands = {a, b, c};
  const Signature& signature = signatureOf(op);
  Type common = Type::B32;
  for (unsigned i = 0; i < operands.size(); ++i)
    if (operands[i].value && signature.operands[i].empty()) common = typeOf(operands[i].value);

  Instruction instruction = {.op = op,
                             .type = signature.result.empty() ? common : onlyType(signature.result, Type::Void)};
  if (op == Op::FAdd || op == Op::FMul || op == Op::Fma) instruction.flags = Flag::Exact;
  for (unsigned i = 0; i < operands.size(); ++i) {
    const auto& [value, bits, number] = operands[i];
    const Type type = signature.operands[i].empty() ? common : Type::B32;
    instruction.operands[i] = bits ? builder.constant(type, *bits) : number ? builder.floating(type, *number) : value;
  }
  return emit(instruction);
}

Value Legalizer::convert(Op op, Type type, Value value) {
  const bool changesKind = isFloatOp(op) && op != Op::FConvert;
  if (typeOf(value) == type && !changesKind) return value;
  return emit({.op = op, .type = type, .flags = op == Op::FConvert ? Flag::Exact : Flags(), .operands = {value}});
}

Value Legalizer::collect(std::span<const Value> parts) {
  if (canCollect(builder.function(), parts)) return builder.collect(parts);

  // Alignment leaves every byte and half beside another of its size.
  std::array<Value, dwordsOf(Type::B512)> words;
  unsigned count = 0;
  size_t next = 0;
  const auto takeHalf = [&] {
    const Value low = parts[next++];
    if (typeOf(low) == Type::B16) return low;
    if (areNeighbours(builder[low], builder[parts[next]])) return builder.collect(low, parts[next++]);
    const Value high = (*this)(Op::Shl, convert(Op::AnyExtend, Type::B32, parts[next++]), 8);
    return builder.extract(Type::B16, (*this)(Op::Or, high, convert(Op::ZeroExtend, Type::B32, low)));
  };
  while (next < parts.size()) {
    const Value first = typeOf(parts[next]) >= Type::B32 ? parts[next++] : takeHalf();
    words[count++] = typeOf(first) == Type::B16 && next < parts.size() ? builder.collect(first, takeHalf()) : first;
  }
  return builder.collect({words.data(), count});
}

}  // namespace wavecc::opt
