// Loads and stores through a pointer, one scalar at a time. A later pass merges them.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

// What an instruction's memory operands add to the decorations of its pointer.
struct AccessOptions {
  ir::Flags flags;
  uint32_t alignment = 0;  // Of the pointer, if it is stated.
  bool othersMayWrite = false;
};

// Reads the optional memory operands at `word`, and moves past them.
AccessOptions readMemoryOperands(const Instruction& in, uint32_t& word);

// Those of a copy's target and of its source, from `word` on. One set stands for both.
std::array<AccessOptions, 2> readCopyOperands(const Instruction& in, uint32_t word);

ir::Flags flagsOf(ir::Space space, Marks marks, const AccessOptions& options);

Object load(Context& context, const Instruction& in, const Pointer& pointer, AccessOptions options = {});
// The value must have the shape of the pointee.
void store(Context& context, const Instruction& in, const Pointer& pointer, Object value, AccessOptions options = {});

// For a pointer to a scalar that other invocations can reach.
ir::Address atomicAddress(Context& context, const Instruction& in, const Pointer& pointer, bool writes);

Value descriptorOf(ir::Builder& builder, const Pointer& buffer);
Value deviceAddress(ir::Builder& builder, const Pointer& pointer);

}  // namespace wavecc::spirv
