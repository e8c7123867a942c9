// Loads of push constants, which are also what a kernel's own arguments are to the IR.
#pragma once

#include <array>

#include "ir/builder.h"

namespace wavecc::abi {

// At a fixed byte, they go by whole dwords, which the scalar unit can load and a later pass merges.
template <typename DwordAt>
ir::Value loadByDwords(ir::Builder& builder, ir::Type type, uint32_t byte, DwordAt dwordAt) {
  if (type < ir::Type::B32) return builder.extract(type, dwordAt(byte / 4), byte % 4);
  std::array<ir::Value, ir::dwordsOf(ir::Type::B512)> dwords;
  for (unsigned i = 0; i < ir::dwordsOf(type); ++i) dwords[i] = dwordAt(byte / 4 + i);
  return builder.collect(std::span(dwords).first(ir::dwordsOf(type)));
}

// What a global access can keep of the load's immediate. Its address does not wrap at 32 bits, as the load's may.
inline uint32_t unwrappedImmediate(const ir::Instruction& load) {
  return load.flags.has(ir::Flag::NoWrap) && load.immediate <= INT32_MAX ? load.immediate : 0;
}

}  // namespace wavecc::abi
