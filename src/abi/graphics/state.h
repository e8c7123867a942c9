// The pipeline state that a graphics shader's code depends on. include/wavecc/graphics.h explains each field.
#pragma once

#include <array>

#include "ir/graphics.h"

namespace wavecc::abi {

// Formats have Vulkan's numbers, and zero is an attribute or a target that is absent.
struct VertexAttribute {
  uint32_t format = 0;
  uint32_t binding = 0;
  uint32_t offset = 0;
  bool perInstance = false;
  uint32_t divisor = 1;  // With zero, every instance reads the first's.
};

struct ColourTarget {
  uint32_t format = 0;
  uint8_t writeMask = 0xf;
  bool blends = false;
  bool blendReadsAlpha = false;
};

struct GraphicsState {
  std::array<VertexAttribute, ir::kLocations> attributes;  // By location.
  std::array<ColourTarget, ir::kColourTargets> targets;
  ir::Primitive primitive = ir::Primitive::Triangles;  // Of the draw, unless it is of patches.
  uint32_t patchControlPoints = 0;
  uint32_t samples = 1;
  uint32_t rasterisedStream = 0;
  bool vertexProlog = false;
  bool fragmentEpilog = false;
  bool dualSourceBlend = false;
  bool alphaToCoverage = false;
  bool alphaToOne = false;
  bool sampleShading = false;
  bool lastVertexProvokes = false;
  bool lowerLeftDomain = false;
  bool zeroNanColours = false;
  bool multiview = false;
  bool legacyStages = false;
};

}  // namespace wavecc::abi
