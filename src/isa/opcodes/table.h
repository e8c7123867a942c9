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
}

consteval std::array<OpcodeInfo, kOpcodeCount> makeOpcodeTable() {
  using enum OperandType;
  using enum Trait;
  constexpr uint16_t kNo = OpcodeInfo::kNoNumber;

#define LIST(...) {__VA_ARGS__}
#define OPCODE(name, native, gfx10, gfx11, resultTypes, sourceTypes, traitList, olderName) \
  {.traits = LIST traitList,                                                               \
   .numbers = {gfx10, gfx11},                                                              \
   .encoding = Encoding::native,                                                           \
   .results = LIST resultTypes,                                                            \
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

  return table;
}

}  // namespace wavecc::isa
