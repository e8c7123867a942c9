// A random graphics pipeline, with all that it draws. Its shaders are trees that are spelled in both GLSL and C.
//
// Each triangle, or strip of two, has a cell of 4 by 4 pixels to itself. So no pixel is drawn twice, every weight is a
// multiple of 1/16, and interpolating whole numbers is exact.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <span>
#include <vector>

#include "random/program.h"

namespace wavecc::random {

constexpr uint32_t kPictureSide = 32;
constexpr uint32_t kCells = 64;
constexpr uint32_t kTableWords = 64;  // The first four are also the push constants.
constexpr uint32_t kPixelWords = 8;   // Of the buffer that fragments write. Four totals come first.
constexpr uint32_t kStripsOfAnInvocation = 2;

// Where the model keeps what is no vertex or no colour.
constexpr uint32_t kPatchVertex = 32;
constexpr uint32_t kDepthOutput = 8;
constexpr uint32_t kMaskOutput = 9;

enum Stage : uint8_t { kVertex, kControl, kEvaluation, kGeometry, kFragment, kStages };

struct Format {
  enum class Coding : uint8_t { Unsigned, Signed, Scaled, SignedScaled, Normalised, Float };

  VkFormat name;
  Coding coding;
  std::array<uint32_t, 4> bits;  // Of each channel, from the lowest.

  uint32_t bytes() const { return (bits[0] + bits[1] + bits[2] + bits[3]) / 8; }
  Kind kind() const {
    return coding == Coding::Unsigned ? Kind::Unsigned : coding == Coding::Signed ? Kind::Signed : Kind::Float;
  }
  // A target gets this many bits of a word, which a channel holds exactly.
  uint32_t exactBits(uint32_t channel) const { return coding == Coding::Float ? 10 : bits[channel]; }
};

struct VertexAttribute {
  Format format;
  uint32_t location;
  uint32_t offset;
};

struct VertexStream {
  std::vector<VertexAttribute> attributes;
  uint32_t stride = 0;
  std::vector<uint32_t> words;
};

struct Pipeline {
  uint32_t seed = 0;
  std::array<Node, kStages> shaders;
  bool tessellates = false;
  uint32_t points = 3;  // Of a primitive that is drawn.
  uint32_t controlPoints = 3;
  uint32_t invocations = 0;  // Of the geometry shader, if there is one.
  uint32_t primitives = 1;   // Of an instance.
  uint32_t instances = 1;
  std::array<VertexStream, 2> streams;  // By vertex, and by instance.
  std::vector<Format> targets;
  bool multipliesSources = false;  // The one target blends two outputs into their product.
  bool writesDepth = false;
  bool writesMask = false;
  std::vector<uint32_t> table;

  bool has(Stage stage) const {
    return stage == kGeometry ? invocations > 0 : tessellates || stage == kVertex || stage == kFragment;
  }
};

Pipeline generatePipeline(uint32_t seed);

// In pixels, of corner `place % 4` of cell `place / 4`. Cells face both ways, and leave different lanes as helpers.
std::array<float, 2> cornerAt(uint32_t place);

}  // namespace wavecc::random
