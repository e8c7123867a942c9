// What is special about image instructions: their control bits, and the operand widths that follow from them.
//
// An address is these values, each if the opcode has it: offsets (six bits in each of three bytes), bias, value to
// compare, gradients (all along x, then all along y), coordinates, and the level, level of detail or clamp. The
// coordinates of a cube are s and t, both in [1, 2], and face + 8 * layer.
#pragma once

#include <cstdint>

#include "isa/instruction.h"

namespace wavecc::isa {

enum class ImageDimension : uint8_t { D1, D2, D3, Cube, D1Array, D2Array, Multisampled, MultisampledArray };

struct DimensionInfo {
  char name[14];
  uint8_t coordinates;  // Then the layer or face, then the sample: all are counted.
  uint8_t axes;         // Those that are filtered, and have gradients.
};

constexpr DimensionInfo kDimensions[] = {{"1D", 1, 1},      {"2D", 2, 2},           {"3D", 3, 3},
                                         {"CUBE", 3, 2},    {"1D_ARRAY", 2, 1},     {"2D_ARRAY", 3, 2},
                                         {"2D_MSAA", 3, 2}, {"2D_MSAA_ARRAY", 4, 2}};

constexpr const DimensionInfo& info(ImageDimension dimension) { return kDimensions[unsigned(dimension)]; }

// Without Feature::ScatteredAddresses, an instruction says only this of its dimension. The decoder then gives D1 or
// D1Array, and the descriptor decides how long the address is.
constexpr bool declaresArray(ImageDimension dimension) {
  return dimension >= ImageDimension::Cube && dimension != ImageDimension::Multisampled;
}

// An image instruction has no offset, so Modifiers::immediate holds this.
struct ImageControl {
  // dmask: the components that are moved, in adjacent registers. A gather names one, and gets four values. An atomic
  // has a bit for each dword of its data.
  uint8_t components = 1;
  ImageDimension dimension = ImageDimension::D2;
  bool isUnnormalised = false;  // unorm
  bool hasStatus = false;       // tfe: one more result register.
  bool address16 = false;       // a16: the bias is a half, and coordinates and what follows are packed in pairs.
  bool data16 = false;          // d16
  bool isScattered = false;     // NSA: the bytes of Instruction::literal number the address's further VGPRs.
};

// From gfx11, the last of these is a run that holds the rest of the address. gfx10's longer forms are not in the
// tables. On gfx12 the decoder gives every address of several dwords as scattered, and with a sampler the last must
// follow the one before it.
constexpr unsigned kMostScatteredRanges = 5;

// The longest address whose dwords may each lie anywhere.
constexpr unsigned mostScatteredDwords(const target::Chip& chip, bool withSampler) {
  if (!chip.has(target::Feature::ScatteredAddresses)) return 1;
  return kMostScatteredRanges - (withSampler && familyOf(chip) >= Family::Gfx12);
}

// Whether an access without a sampler has the unorm bit, which must then be set.
constexpr bool storesNeedUnnormalised(const target::Chip& chip) { return familyOf(chip) < Family::Gfx12; }

constexpr int32_t packImageControl(ImageControl control) {
  return control.components | int(control.dimension) << 4 | control.isUnnormalised << 7 | control.hasStatus << 8 |
         control.address16 << 9 | control.data16 << 10 | control.isScattered << 11;
}

constexpr ImageControl imageControl(const Instruction& instruction) {
  const int32_t bits = instruction.modifiers.immediate;
  const auto flag = [bits](unsigned shift) { return (bits >> shift & 1) != 0; };
  return {uint8_t(bits & 0xf), ImageDimension(bits >> 4 & 7), flag(7), flag(8), flag(9), flag(10), flag(11)};
}

// A Query gives the width, height, depth or layers, and levels. A LodQuery gives the level of detail, clamped and not.
enum class ImageKind : uint8_t { Load, Store, Atomic, FloatAtomic, Query, Sample, Gather, LodQuery };

// All but LevelZero are part of the address.
enum class ImagePart : uint8_t { Offset, Bias, Compare, Gradients, Lod, Clamp, LevelZero };
using ImageParts = EnumSet<ImagePart, uint8_t>;

struct ImageInfo {
  ImageKind kind;
  ImageParts parts;
};

const ImageInfo& imageInfo(Opcode opcode);

// Opcode::Count if there is none. Not for atomics.
Opcode findImageOpcode(ImageKind kind, ImageParts parts);

constexpr bool isImageCompareSwap(Opcode opcode) {
  return opcode == Opcode::image_atomic_cmpswap || opcode == Opcode::image_atomic_fcmpswap;
}

constexpr bool usesSampler(const Instruction& instruction) {
  return instruction.encoding == Encoding::Mimg && instruction.sources[2] != Operand::None;
}

constexpr bool hasScatteredAddress(const Instruction& instruction) {
  return instruction.encoding == Encoding::Mimg && imageControl(instruction).isScattered;
}

unsigned imageAddressDwords(Opcode opcode, ImageControl control);
unsigned imageSourceDwords(const Instruction& instruction, unsigned index);
unsigned imageResultDwords(const Instruction& instruction);

// The part of legality.h's rules that concerns the control bits.
const char* whyIllegalImageControl(const target::Chip& chip, const Instruction& instruction);

}  // namespace wavecc::isa
