// What an OpenCL kernel declares, and the data that the kernels of one program share.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ir/image.h"
#include "support/vector.h"

namespace wavecc::ir {

// A pointer to shared or private memory is a B32 offset into Space::Shared or Space::Scratch. Any other is as wide as
// the module's pointers. In a generic pointer, an integer or memory, such an offset has the start of its aperture added
// and is extended with its sign, so that it lies above all global memory and null is zero. Op::ToGeneric does that.
//
// opt::resolvePointers leaves no Op::LocalAddress, Op::ToGeneric or Space::Generic.
constexpr uint32_t kScratchAperture = 0xfe000000;
constexpr uint32_t kSharedAperture = 0xff000000;

// The code reads its parameters with loads from Space::PushConstant, where they lie as AMDHSA lays them out.
struct KernelParameter {
  // A global or constant pointer is as wide as the module's pointers, and a local one is a 32-bit offset. An image or
  // a sampler is the 64-bit address of its descriptor.
  enum class Kind : uint8_t { ByValue, GlobalPointer, ConstantPointer, LocalPointer, Image, Sampler };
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
