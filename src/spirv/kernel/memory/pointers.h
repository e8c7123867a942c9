// A kernel's pointers, and their arithmetic.
//
// While the reader knows what a pointer was made from, it is a Pointer, which names the space that it really points
// into even if its type says Generic. It becomes a value, as ir/kernel.h describes, only where it must: in a phi, a
// select, an integer or memory.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

inline uint32_t alignmentAt(uint32_t alignment, uint32_t offset) { return 1U << std::countr_zero(alignment | offset); }

// What follows from the variable or the parameter that the pointer was made from.
inline uint32_t provenAlignment(const Pointer& pointer) { return alignmentAt(pointer.alignment, pointer.immediate); }

// A constant distance in bytes, which may be negative.
Pointer advance(Context& context, Pointer pointer, int64_t bytes);
// `index` is a signed integer of any width.
Pointer advance(Context& context, Pointer pointer, Value index, uint64_t stride);

// Gives a pointer to a variable of the program its address, which makes the code object hold that variable.
Pointer inMemory(Context& context, Pointer pointer);

Value genericValueOf(Context& context, const Pointer& pointer);
Pointer pointerFromValue(Context& context, ir::Space space, Value value);  // It has no pointee.

// As a value of the pointer type `type`, and back.
Value kernelPointerToValue(Context& context, const Instruction& user, const Type& type, const Pointer& pointer);
Pointer valueToKernelPointer(Context& context, const Instruction& user, const Type& type, Value value);

// Between a value of the pointer type `type`, and the bits that an integer or memory holds for it.
Value pointerToBits(Context& context, const Type& type, Value value);
Value bitsToPointer(Context& context, const Type& type, Value bits);
Value nullPointer(Context& context, const Type& type);

// The result is the generic pointer at `word`, or null if that is not in the result's space.
void readCheckedCast(Context& context, const Instruction& in, uint32_t word);

// The result is one of two numbers, by whether the generic pointer at `word` is into shared memory.
void readFenceQuery(Context& context, const Instruction& in, uint32_t word, uint32_t ifShared, uint32_t otherwise);

// Access chains, casts and comparisons. Gives false for any other instruction.
bool readKernelPointerInstruction(Context& context, const Instruction& in);

}  // namespace wavecc::spirv
