// Loads, stores and copies through a kernel's pointers. What a pointer is declared to point to does not matter here.
#pragma once

#include "spirv/memory/access.h"

namespace wavecc::spirv {

// One scalar at `offset` bytes from the pointer. `options.alignment` is that of the pointer; 0 is that of the scalar.
Value loadScalarAt(Context& context, const Instruction& in, const Pointer& pointer, uint32_t offset, ir::Type type,
                   AccessOptions options = {});
void storeScalarAt(Context& context, const Instruction& in, const Pointer& pointer, uint32_t offset, Value value,
                   AccessOptions options = {});

// A whole value in C's layout. An alignment of 0 is that of its type.
Object loadAs(Context& context, const Instruction& in, const Pointer& pointer, const Type& type,
              AccessOptions options = {});
void storeAs(Context& context, const Instruction& in, const Pointer& pointer, Object value, AccessOptions options = {});

// `bytes` is an integer of any width. An alignment of 0 is 1.
void copyBytes(Context& context, const Instruction& in, const Pointer& target, const Pointer& source, Value bytes,
               AccessOptions targetOptions, AccessOptions sourceOptions, bool mayOverlap = false);

// For an atomic.
ir::Address kernelAddress(Context& context, const Instruction& in, const Pointer& pointer, uint32_t alignment);

// The characters from the pointer up to a zero, if it points into a constant variable.
std::optional<std::string_view> constantString(Context& context, const Pointer& pointer);

// A new private variable.
Pointer makeLocal(Context& context, const Instruction& user, uint32_t bytes, uint32_t alignment);

}  // namespace wavecc::spirv
