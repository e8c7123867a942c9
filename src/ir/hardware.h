// The immediates of the operations that stand for the graphics hardware's own instructions. Only `abi` makes those.
#pragma once

#include <bit>
#include <cstdint>

namespace wavecc::ir {

// Of Op::WholeQuads. A back end widens at the launch before it does anything else, wherever the operation stands.
enum class Since : uint8_t { Launch, Here };

// Of Op::Export, and of Op::KeepLanes for the export that a wave without lanes ends with.
struct Export {
  // As the hardware numbers them.
  enum Target : uint8_t {
    Colour0 = 0,
    Depth = 8,
    Null = 9,
    Position0 = 12,
    Primitive = 20,
    DualSource0 = 21,
    Parameter0 = 32,
  };

  uint8_t target;
  uint8_t dwords;       // One bit for each dword of the operand that is sent.
  bool packed = false;  // The first two dwords each hold two 16-bit components.
  bool done = false;    // The last of its kind. That of a pixel shader also says which lanes live.
};

// An access to one element of a buffer that has a stride. Its address is a B96 Collect of the element's index, a byte
// offset, and a byte offset on which all lanes agree. An Undef index or offset is left out of the instruction.
struct Record {
  uint16_t offset = 0;  // Below 4096.
  uint16_t format = 0;  // The chip's number for the format to convert from. Zero copies the bytes.
};

// One dword of the parameters that the rasteriser gives a pixel shader.
struct Parameter {
  uint16_t dword;
  uint16_t vertex = 0;  // Which of the three that Op::LoadParameter reads.
};

// How Op::PackPair narrows two B32 values. All but the first clamp.
enum class Packing : uint8_t { HalfTowardsZero, Unorm, Snorm, Unsigned, Signed };

template <typename Immediate>
constexpr uint32_t encode(Immediate immediate) {
  return std::bit_cast<uint32_t>(immediate);
}

}  // namespace wavecc::ir
