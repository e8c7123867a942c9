// What the hardware puts in registers when it launches a wave. Every back end reads this one list.
#pragma once

#include <cstdint>

#include "support/vector.h"

namespace wavecc::abi {

enum class ArgumentKind : uint8_t {
  // User SGPRs, which the driver fills.
  ScratchBase,          // A 64-bit address, on chips without architected scratch.
  DescriptorSet,        // The low half of the address of set `index`.
  DescriptorSetTable,   // The low half of the address of an array of those, when they do not all fit.
  PushConstantPointer,  // The low half of the address of the push constants.
  PushConstant,         // Dword `index` of the push constants.
  DynamicDescriptors,   // The low half of the address of the descriptors of dynamic buffers.
  WorkgroupCount,       // In dimension `index`.
  // System SGPRs.
  WorkgroupId,  // In dimension `index`.
  WorkgroupInfo,
  ScratchOffset,  // Of this wave. It comes last, since the hardware provides it only to shaders that use scratch.
  // VGPRs.
  LocalId,         // In dimension `index`.
  PackedLocalIds,  // Those up to dimension `index`.
};

struct Argument {
  ArgumentKind kind;
  uint8_t firstRegister;
  uint8_t dwords;
  uint16_t index;

  bool isUserSgpr() const { return kind < ArgumentKind::WorkgroupId; }
  bool isVgpr() const { return kind >= ArgumentKind::LocalId; }
};

// An ir::Op::Argument's immediate is an index into this.
using Arguments = Vector<Argument>;

}  // namespace wavecc::abi
