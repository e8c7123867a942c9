// Makes the values of a function visible to a test, through the IR interpreter.
#pragma once

#include <cstring>

#include "harness/ir/interpreter.h"
#include "ir/builder.h"

namespace wavecc::harness {

// Stores `value` where `runProbes` finds it.
inline void probe(ir::Builder& builder, uint32_t index, ir::Value value) {
  if (builder.typeOf(value) == ir::Type::Bool)
    value = builder.emit(ir::Op::Select, value, builder.word(1), builder.word(0));
  builder.store({.space = ir::Space::Shared, .offset = builder.word(8 * index), .alignment = 8}, value);
}

inline std::vector<uint64_t> runProbes(const ir::Function& function, std::vector<uint64_t> arguments, uint32_t count) {
  IrMachine machine = {.arguments = std::move(arguments), .shared = std::vector<uint8_t>(8 * count)};
  interpret(function, machine);
  std::vector<uint64_t> values(count);
  std::memcpy(values.data(), machine.shared.data(), machine.shared.size());
  return values;
}

}  // namespace wavecc::harness
