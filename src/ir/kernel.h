// What an OpenCL kernel declares, and the data that the kernels of one program share.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ir/image.h"
#include "support/vector.h"

namespace wavecc::ir {

// The code reads its parameters with loads from Space::PushConstant, where they lie as AMDHSA lays them out.
struct KernelParameter {
  // A global or constant pointer is as wide as the module's pointers, and a local one is a 32-bit offset. An image or
  // a sampler is the 64-bit address of its descriptor.
  enum class Kind : uint8_t { Value, GlobalPointer, ConstantPointer, LocalPointer, Image, Sampler };
  enum class Qualifier : uint8_t { Const, Restrict, Volatile, Readable, Writable };  // The last two are for images.

  Kind kind;
  EnumSet<Qualifier, uint8_t> qualifiers;
  Dimension dimension = Dimension::D2;
  uint32_t offset;
  uint32_t bytes;
  uint32_t pointeeAlignment = 1;
  std::string_view name;      // Empty if the module gives none.
  std::string_view typeName;  // As OpenCL C spells it.
};

struct Kernel {
  explicit Kernel(Arena& arena) : parameters(arena) {}

  std::string_view name;
  Vector<KernelParameter> parameters;
  uint32_t parameterBytes = 0;
  uint32_t parameterAlignment = 4;
  uint32_t pointerBits = 64;
  std::array<uint32_t, 3> workgroupSizeHint = {};
  std::string_view vectorTypeHint;
};

// A variable at program scope that some kernel uses. Op::DataAddress names one by its index among its program's.
struct ProgramVariable {
  // The loader writes the address of `variable`, plus `addend`, at `offset`.
  struct Pointer {
    uint32_t offset;
    uint32_t bytes;
    uint32_t variable;
    int64_t addend;
  };

  std::string_view name;  // Empty unless the module exports it.
  uint32_t bytes;
  uint32_t alignment;
  bool writable;
  Vector<uint8_t> contents;  // Zeros follow.
  Vector<Pointer> pointers;
};

}  // namespace wavecc::ir
