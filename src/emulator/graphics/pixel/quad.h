// What the rasteriser hands to the pixel stage.
#pragma once

#include <vector>

#include "emulator/graphics/exported_vertex.h"
#include "emulator/graphics/raster/coverage.h"
#include "emulator/wave/stage_port.h"
#include "target/graphics_registers.h"

namespace wavecc::emulator {

struct DepthRange {
  float lowest, highest;
};

struct PrimitiveFacts {
  target::OutputPrimitive type;
  uint32_t leadingVertex;  // I and J are the weights of the two after it.
  uint32_t layer;
  bool isFront;
  DepthRange depthRange;
};

// Its vertices last only until the geometry stage runs again.
struct RasterPrimitive {
  std::span<const ExportedVertex* const> vertices;
  const ExportedVertex* provoking;
  PrimitiveFacts facts;
};

// All that the pixels of one shape need.
struct Setup {
  PrimitiveFacts facts;
  Interpolants interpolants;
  std::vector<ParameterVertices> parameters;  // Four to an attribute.
  uint32_t unwrittenParameters = 0;           // A bit for each attribute.
};

// Four lanes of a wave. With sample shading, a place has several.
struct Quad {
  const Setup* setup;
  QuadPlace place;
  QuadSamples covered;  // As the shader is told.
  QuadSamples shaded;   // Those that take these lanes' results.
  uint32_t sample;
};

// Where a sample lies in the render targets.
struct SamplePlace {
  uint32_t x, y, layer, sample;
};

}  // namespace wavecc::emulator
