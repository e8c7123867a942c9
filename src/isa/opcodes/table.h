// Builds the opcode table from its rows while compiling. Only for the files that derive further tables from it.
#pragma once

#include "isa/opcode.h"

namespace wavecc::isa {

// Fills in what follows from the rest of a row.
consteval void completeRow(Opcode opcode, OpcodeInfo& row) {
  if (row.encoding >= Encoding::Vop1 && !row.has(Trait::IgnoresExec)) row.traits |= Trait::ReadsExec;
  if (row.has(Trait::Commutative)) row.swapped = opcode;
  for (unsigned i = 0; i < row.sources.size(); ++i) {
    const OperandType type = row.sources[i];
    if (type != OperandType::None) row.sourceCount = i + 1;
    const bool isAccumulator = i == 2 && row.has(Trait::Accumulates);
    if ((isFloat(type) && !isAccumulator) || (row.has(Trait::SignModifiers) && i < 2)) row.modifiableSources |= 1 << i;
  }
  if (isMatrixProduct(opcode) && !row.has(Trait::SignModifiers)) row.modifiableSources = 0b111;
}

consteval std::array<OpcodeInfo, kOpcodeCount> makeOpcodeTable() {
  using enum OperandType;
  using enum Trait;
  constexpr uint16_t kNo = OpcodeInfo::kNoNumber;
  const auto vop2 = [](uint16_t number) { return uint16_t(number | OpcodeInfo::kAsVop2); };
  const auto vop3 = [](uint16_t number) { return uint16_t(number | OpcodeInfo::kAsVop3); };

#define LIST(...) {__VA_ARGS__}
#define OPCODE(name, native, gfx6, gfx8, gfx9, gfx10, gfx11, gfx12, resultTypes, sourceTypes, traitList, olderName) \
  {.traits = LIST traitList,                                                                                        \
   .numbers = {gfx6, gfx8, gfx9, gfx10, gfx11, gfx12},                                                              \
   .encoding = Encoding::native,                                                                                    \
   .results = LIST resultTypes,                                                                                     \
   .sources = LIST sourceTypes},
  std::array<OpcodeInfo, kOpcodeCount> table = {{
#include "isa/opcodes/all.def"
  }};
#undef LIST

  for (unsigned i = 0; i < kOpcodeCount; ++i) completeRow(Opcode(i), table[i]);

#define SWAPPED(first, second)                             \
  table[unsigned(Opcode::first)].swapped = Opcode::second; \
  table[unsigned(Opcode::second)].swapped = Opcode::first;
#include "isa/opcodes/swapped.def"
#undef SWAPPED

#define DUAL(name, number) table[unsigned(Opcode::name)].dualNumber = number;
#include "isa/opcodes/dual.def"
#undef DUAL

#define NEEDS(name, feature) table[unsigned(Opcode::name)].needs = uint8_t(target::Feature::feature);
#include "isa/opcodes/availability.def"
#undef NEEDS

  return table;
}

}  // namespace wavecc::isa
