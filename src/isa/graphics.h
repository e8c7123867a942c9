// The immediates of exports, interpolation and typed buffer accesses.
#pragma once

#include <bit>
#include <string>

#include "isa/instruction.h"

namespace wavecc::isa {

struct ExportControl {
  static constexpr uint8_t kDepth = 8, kNull = 9, kPosition0 = 12, kPrimitive = 20, kDualSource0 = 21, kParameter0 = 32;

  uint8_t target = 0;        // Colour targets are 0 to 7.
  bool done = false;         // The last of its kind.
  bool compressed = false;   // Before gfx11: the first two sources hold four 16-bit components.
  bool masksPixels = false;  // Before gfx11, "vm": EXEC says which pixels live. Later chips take that from `done`.
};

// Of v_interp_p1_f32 and its kin, and of lds_param_load.
struct ParameterControl {
  // The last `vertex` that v_interp_mov_f32 can read. The two before are differences from it, unless the input is flat.
  static constexpr uint8_t kP0 = 2;
  static constexpr uint8_t kNoValuWait = 15;

  uint8_t dword = 0;  // Four times the attribute, plus the channel.
  uint8_t vertex = 0;
  uint8_t valuWait = 0;         // Of lds_param_load: how many vector ALU instructions may stay unfinished.
  uint8_t skipsMemoryWait = 0;  // Of gfx12's ds_param_load: 1 if memory instructions may still be reading VGPRs.
};

// The immediate of v_interp_p10_f32 and its kin is a wait for the export counter, and this is none.
constexpr int32_t kNoInterpolationWait = 7;

constexpr int32_t immediateOf(ExportControl control) { return std::bit_cast<int32_t>(control); }
constexpr int32_t immediateOf(ParameterControl control) { return std::bit_cast<int32_t>(control); }
constexpr ExportControl exportControl(const Instruction& instruction) {
  return std::bit_cast<ExportControl>(instruction.modifiers.immediate);
}
constexpr ParameterControl parameterControl(const Instruction& instruction) {
  return std::bit_cast<ParameterControl>(instruction.modifiers.immediate);
}

// The immediate of a typed buffer access has its format above its offset.
constexpr unsigned kBufferFormatShift = 24;
constexpr uint32_t bufferOffset(const Instruction& instruction) {
  return instruction.modifiers.immediate & ((1 << kBufferFormatShift) - 1);
}
constexpr uint32_t bufferFormat(const Instruction& instruction) {
  return uint32_t(instruction.modifiers.immediate) >> kBufferFormatShift;
}

// The immediate of s_sendmsg that asks for room for a group's vertices and primitives.
constexpr int32_t kAllocateExportsMessage = 9;

// As the assembler spells it. Empty if the chip lacks the target.
std::string exportTargetName(const target::Chip& chip, unsigned target);

// For the encodings Vintrp to Exp. Null if it is legal.
const char* whyIllegalGraphics(const target::Chip& chip, const Instruction& instruction);

}  // namespace wavecc::isa
