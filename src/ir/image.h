// What the immediate of an image operation says, and the shape of its address.
//
// An address is a Collect of B32 values in the hardware's order: the offset, the bias, the value to compare with, the
// gradients along x and then along y, the coordinates with the layer and the sample last, and the level of detail or
// its lower limit. Undef pads it to the width of a type.
#pragma once

#include "ir/instruction.h"

namespace wavecc::ir {

// The address of a Cube is already that of a face: s and t in [1, 2], and 8 * layer + face.
enum class Dimension : uint8_t { D1, D2, D3, Cube, D1Array, D2Array, Multisampled, MultisampledArray, Buffer };

struct DimensionInfo {
  uint8_t axes;         // That an offset or a gradient has.
  uint8_t coordinates;  // The layer and the sample too.
  bool hasLevels;       // Only such an image can be sampled.
};

constexpr DimensionInfo infoOf(Dimension dimension) {
  constexpr DimensionInfo kRows[] = {{1, 1, true}, {2, 2, true},  {3, 3, true},  {2, 3, true}, {1, 2, true},
                                     {2, 3, true}, {2, 3, false}, {2, 4, false}, {1, 1, false}};
  return kRows[unsigned(dimension)];
}

struct ImageAccess {
  // What the address holds beside coordinates. Without Lod, Gradients or Implicit, the level of detail is zero.
  enum class Part : uint8_t {
    Offset,  // Six signed bits for each axis, a byte apart.
    Compare,
    Gradients,
    Lod,
    MinLod,
    Implicit,   // The coordinates of the quad's lanes give the gradients. It takes no room.
    Bias,       // With Implicit.
    Residency,  // It takes no room. A dword follows the components, and is zero if every texel had memory.
  };
  using Parts = EnumSet<Part, uint8_t>;

  Dimension dimension;
  Parts parts;
  // One bit for each component that a load or a sample gives, packed together, or that a store takes. A gather names
  // one, and gives it from four texels.
  uint8_t components = 1;
  Op atomic = Op::Nop;  // Which operation on memory an ImageAtomic is like.

  constexpr unsigned addressDwords() const {
    const unsigned gradients = parts.has(Part::Gradients) ? 2 * infoOf(dimension).axes : 0;
    return infoOf(dimension).coordinates + gradients +
           std::popcount((parts - Parts{Part::Gradients, Part::Implicit, Part::Residency}).bits());
  }
  constexpr Type addressType() const {
    const unsigned dwords = addressDwords();
    return typeOfBits(32 * (dwords <= 4 ? dwords : std::bit_ceil(dwords)));
  }
};

// Sizes are those of the first level that the descriptor shows. A cube has six layers.
enum class ImageProperty : uint8_t { Width, Height, Depth, Layers, Levels, Samples };

constexpr bool isImageAccess(Op op) { return op >= Op::ImageSample && op <= Op::ImageAtomic; }
constexpr bool usesSampler(Op op) { return op >= Op::ImageSample && op <= Op::ImageGather; }
constexpr bool isImageAtomic(Op op) { return op >= Op::AtomicExchange && op <= Op::AtomicSMax; }

inline ImageAccess imageAccessOf(const Instruction& instruction) {
  return std::bit_cast<ImageAccess>(instruction.immediate);
}
inline Value imageAddressOf(const Instruction& instruction) {
  return instruction.operands[usesSampler(instruction.op) ? 2 : 1];
}

}  // namespace wavecc::ir
