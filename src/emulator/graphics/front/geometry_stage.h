// The geometry stage: it gathers primitives and their vertices into workgroups, and runs the NGG program on each.
//
// | Input | Holds |
// | --- | --- |
// | s2 | The ordered id, with the workgroup's counts of vertices from bit 12 and of primitives from bit 22 |
// | s3 | The wave's counts of vertices and of primitives, its index from bit 24, and the count of waves from bit 28 |
// | s4 | The offset in the off-chip ring |
// | s5 | The scratch offset; from gfx11, the offset in the attribute ring, in units of 512 bytes |
// | v0, v1, v4 | Two of the primitive's vertex numbers each. In passthrough mode, v0 is ready for export |
// | v2, v3 | The primitive's id, and the invocation |
// | v5 to v8 | VertexInputs |
//
// Each invocation of a geometry shader counts as a primitive, and then s2 counts the vertices that may go out.
#pragma once

#include <vector>

#include "emulator/graphics/front/export_space.h"
#include "emulator/wave/junk.h"

namespace wavecc::emulator {

class Rasteriser;

constexpr uint32_t kMostPrimitiveVertices = 6;

// Of an evaluation shader: u, v, the patch's number in its workgroup, and its id.
struct VertexInputs {
  std::array<uint32_t, 4> vgprs;

  static VertexInputs ofVertex(uint32_t index, uint32_t instance) {
    return {{index, junkWord(1), junkWord(2), instance}};
  }
  bool operator==(const VertexInputs&) const = default;
};

class GeometryStage {
 public:
  // Without a rasteriser, primitives are discarded.
  GeometryStage(DrawContext& context, Rasteriser* rasteriser);

  bool hasShader() const;
  bool lastVertexProvokes() const { return lastProvokes_; }
  void setOffchipOffset(uint32_t offset) { offchipOffset_ = offset; }

  void add(std::span<const VertexInputs> vertices, uint32_t id);
  void flush();

 private:
  struct Primitive {
    std::array<uint32_t, kMostPrimitiveVertices> vertices;
    uint32_t id;
  };

  void readLimits();
  bool tryToAdd(std::span<const VertexInputs> vertices, uint32_t id);
  void runWorkgroup(uint32_t firstInvocation, uint32_t invocations);
  void setVertexInputs(Wave& wave) const;
  void setPrimitiveInputs(Wave& wave, uint32_t firstInvocation, uint32_t invocations) const;
  void handOn();

  DrawContext& context_;
  Rasteriser* rasteriser_;
  uint32_t stages_;  // VGT_SHADER_STAGES_EN.
  StageShape shape_;
  StageProgram program_;
  ExportSpace exports_;

  bool lastProvokes_;
  bool givesPrimitiveIds_ = false;
  bool sharesProvokingVertex_ = true;
  bool splitsInvocations_ = false;
  uint32_t mostVertices_ = 0;
  uint32_t mostPrimitives_ = 0;
  uint32_t invocations_ = 1;
  uint32_t amplification_ = 1;
  uint32_t emittedVertices_ = 0;  // The most, by one invocation.

  uint64_t workgroups_ = 0;
  uint32_t offchipOffset_ = 0;
  uint32_t primitiveVertices_ = 0;
  std::vector<VertexInputs> vertices_;
  std::vector<Primitive> primitives_;
};

}  // namespace wavecc::emulator
