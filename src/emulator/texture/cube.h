// How the six faces of a cube meet.
#pragma once

#include <array>
#include <cstdint>

namespace wavecc::emulator {

constexpr uint32_t kCubeFaces = 6;

struct CubeTexel {
  uint32_t face;
  int32_t i;
  int32_t j;
};

// The texel of another face that lies where `outside` does, one step past an edge of its own.
CubeTexel acrossEdge(CubeTexel outside, int32_t side);

// The coordinates that a point of face `from` has in the plane of face `onto`. A face runs from 0 to 1.
std::array<float, 2> projectOntoFace(uint32_t from, std::array<float, 2> point, uint32_t onto);

}  // namespace wavecc::emulator
