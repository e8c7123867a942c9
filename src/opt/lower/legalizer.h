// A builder that makes only what the back end can select.
//
// Each lowering may use any simpler operation, as whatever it emits is lowered in turn. The builder's rules never turn
// selectable operations into others, which a test checks, so they can tidy up as the lowering goes.
#pragma once

#include <concepts>

#include "ir/builder.h"
#include "target/chip.h"

namespace wavecc::opt {

class Legalizer {
 public:
  // A value, or an integer or float constant of the type that its place calls for.
  struct Operand {
    Operand() = default;
    Operand(ir::Value existing) : value(existing) {}
    Operand(std::integral auto integer) : bits(uint64_t(integer)) {}
    Operand(double real) : number(real) {}

    ir::Value value;
    std::optional<uint64_t> bits;
    std::optional<double> number;
  };

  Legalizer(ir::Builder& destination, const target::Chip& target) : builder(destination), chip(target) {}

  ir::Value emit(const ir::Instruction& instruction);
  ir::Value collect(std::span<const ir::Value> parts);

  // Float arithmetic that is made here is exact: the sequences depend on each rounding.
  ir::Value operator()(ir::Op op, Operand a, Operand b = {}, Operand c = {});
  ir::Value convert(ir::Op op, ir::Type type, ir::Value value);

  ir::Type typeOf(ir::Value value) const { return builder.typeOf(value); }
  ir::Value low(ir::Value pair) { return builder.extract(ir::Type::B32, pair, 0); }
  ir::Value high(ir::Value pair) { return builder.extract(ir::Type::B32, pair, 4); }
  ir::Value join(ir::Value low, ir::Value high) { return builder.collect(low, high); }

  // The same instruction on another first operand, with a result of that operand's type.
  ir::Value repeat(ir::Instruction instruction, ir::Value first) {
    instruction.type = typeOf(first);
    instruction.operands[0] = first;
    return emit(instruction);
  }

  ir::Builder& builder;
  const target::Chip& chip;
};

// The lowerings, a file or less each. Every one takes only instructions that need it.
using Lowering = ir::Value(Legalizer& make, const ir::Instruction& instruction);
Lowering lowerNarrowInteger, lowerWideInteger, lowerExtension, lowerDotProduct, lowerDivision, lowerFloat,
    lowerConversion, lowerSaturatingAdd, lowerHalf, lowerDoubleRounding, lowerLaneMove, lowerReduction, lowerAccess,
    lowerFloatAtomic, lowerPairwise;

// Null if the back end takes the instruction as it is. Not for a Collect.
Lowering* loweringOf(const ir::Function& function, const ir::Instruction& instruction, const target::Chip& chip);

// Of a 64-bit float, to within the last place. Zero and infinity give NaN.
ir::Value refinedReciprocal(Legalizer& make, ir::Value divisor);

// How many bytes of an access one instruction can take.
uint32_t bytesPerAccess(const ir::Instruction& access, ir::Type data, const target::Chip& chip);

// Whether one instruction does an AtomicFAdd, AtomicFMin or AtomicFMax.
bool hasFloatAtomic(const ir::Instruction& atomic, const target::Chip& chip);

// Whether the back end takes a Collect of these.
bool canCollect(const ir::Function& function, std::span<const ir::Value> parts);

}  // namespace wavecc::opt
