#include "emulator/texture/cube.h"

#include <cmath>

namespace wavecc::emulator {
namespace {

struct SignedAxis {
  uint8_t axis;
  int8_t sign;

  template <typename T>
  T of(const std::array<T, 3>& direction) const {
    return sign * direction[axis];
  }
};

struct Face {
  SignedAxis major, s, t;

  template <typename T>
  std::array<T, 3> direction(T alongMajor, T alongS, T alongT) const {
    std::array<T, 3> result = {};
    result[major.axis] = major.sign * alongMajor;
    result[s.axis] = s.sign * alongS;
    result[t.axis] = t.sign * alongT;
    return result;
  }
};

// Vulkan's table of cube map face and coordinate selection.
constexpr Face kFaces[kCubeFaces] = {
    {{0, +1}, {2, -1}, {1, -1}}, {{0, -1}, {2, +1}, {1, -1}}, {{1, +1}, {0, +1}, {2, +1}},
    {{1, -1}, {0, +1}, {2, -1}}, {{2, +1}, {0, +1}, {1, -1}}, {{2, -1}, {0, -1}, {1, -1}},
};

}  // namespace

// In half texels from the cube's centre, the outermost texels are at side - 1, and the one outside at side + 1.
CubeTexel acrossEdge(CubeTexel outside, int32_t side) {
  const std::array<int32_t, 3> direction =
      kFaces[outside.face].direction(side - 1, 2 * outside.i + 1 - side, 2 * outside.j + 1 - side);
  uint32_t face = 0;
  while (kFaces[face].major.of(direction) <= side) ++face;
  return {face, (kFaces[face].s.of(direction) + side - 1) / 2, (kFaces[face].t.of(direction) + side - 1) / 2};
}

std::array<float, 2> projectOntoFace(uint32_t from, std::array<float, 2> point, uint32_t onto) {
  const std::array<float, 3> direction = kFaces[from].direction(0.5F, point[0] - 0.5F, point[1] - 0.5F);
  const float scale = 0.5F / std::abs(kFaces[onto].major.of(direction));
  return {kFaces[onto].s.of(direction) * scale + 0.5F, kFaces[onto].t.of(direction) * scale + 0.5F};
}

}  // namespace wavecc::emulator
