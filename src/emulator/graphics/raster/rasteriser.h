// From exported vertices to quads of pixels: clipping, the viewport, culling, polygon modes and depth bias.
#pragma once

#include <optional>
#include <vector>

#include "emulator/graphics/pixel/pixel_stage.h"
#include "emulator/graphics/raster/clipper.h"
#include "target/state_registers.h"

namespace wavecc::emulator {

class Rasteriser {
 public:
  explicit Rasteriser(DrawContext& context);

  // One vertex is a point, two are a line, and three a triangle.
  void draw(std::span<const ExportedVertex* const> vertices);
  void flush() { pixels_.flush(); }

 private:
  struct Viewport {
    std::array<double, 3> scale, offset;
    DepthRange depthRange;
    Box scissor;
    ClipVolume volume;
  };

  Viewport readViewport(uint32_t index) const;
  void beginPrimitive(std::span<const ExportedVertex* const> vertices);
  bool project(std::initializer_list<uint32_t> corners);
  WindowVertex toWindow(const ClipVertex& vertex) const;
  double depthBias(const Shape& triangle) const;

  void drawPolygon();
  void drawLine(uint32_t from, uint32_t to, double bias);
  void drawPoint(uint32_t corner, double bias);
  void drawShape(Shape shape, double bias);

  DrawContext& context_;
  const target::RegisterFile& registers_;
  uint32_t mode_;     // PA_SU_SC_MODE_CNTL.
  uint32_t outputs_;  // PA_CL_VS_OUT_CNTL.
  SamplePattern pattern_;
  PixelStage pixels_;
  std::array<std::optional<Viewport>, target::kViewports> viewports_;

  // Of the primitive in hand.
  RasterPrimitive primitive_{};
  const Viewport* viewport_ = nullptr;
  std::array<ClipVertex, 3> corners_{};
  std::vector<ClipVertex> clipped_;
  std::vector<WindowVertex> projected_;
};

}  // namespace wavecc::emulator
