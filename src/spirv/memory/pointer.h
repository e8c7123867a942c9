// What a pointer id stands for. Pointers exist only in the reader: the IR sees the accesses made through them.
#pragma once

#include "ir/instruction.h"
#include "spirv/module/types.h"

namespace wavecc::spirv {

struct Pointer {
  enum class Kind : uint8_t {
    Memory,
    BufferArray,      // The next index chooses a descriptor.
    Variables,        // The builder's, one for each scalar. `immediate` is the first.
    BuiltIn,          // `immediate` is the first component, or the first scalar of the block `declared`.
    Descriptors,      // Images or samplers. `base` counts pointees from the start of the binding.
    Texel,            // `base` is the image, `offset` the address, and `resource` the ir::ImageAccess.
    ProgramVariable,  // A kernel's. `resource` is its number in the linker, and `immediate` the byte.
    Interface,        // A row of graphics/interface.h, in the variable `resource`. `base` is the vertex, once chosen.
  };

  const Type* pointee;
  Kind kind = Kind::Memory;
  ir::Space space = ir::Space::None;
  Marks marks;
  Layout layout;
  uint32_t resource = 0;  // The index of the binding, the built-in, or the constant that a table holds.
  ir::Value base;         // As in ir::Address, but a B32 for a buffer is the element of the binding.
  ir::Value offset;       // None for zero. Outside memory, it chooses one of `choiceCount` scalars.
  uint32_t immediate = 0;
  uint32_t alignment = 1;  // Of base plus offset.
  uint32_t choiceCount = 1;
  uint32_t tableEnd = 0;           // In constant data.
  const Type* declared = nullptr;  // The type of a kernel's Variables or of a block of built-ins.
};

}  // namespace wavecc::spirv
