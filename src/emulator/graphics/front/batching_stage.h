// A stage that gathers primitives, and the vertices that they share, until it has enough for one launch.
#pragma once

#include <vector>

#include "emulator/graphics/front/stage_plan.h"

namespace wavecc::emulator {

constexpr uint32_t kMostPrimitiveVertices = 6;

// The VGPRs with which a vertex is shaded. Of an evaluation shader: u, v, the patch's number in its workgroup, and its
// id. Of a vertex shader: the index, and the instance in the second or the fourth.
struct VertexInputs {
  static VertexInputs ofVertex(const target::Chip& chip, uint32_t index, uint32_t instance);
  bool operator==(const VertexInputs&) const = default;

  // `last` is RSRC's count: one less than the number that are set.
  void set(Wave& wave, uint32_t lane, uint32_t firstVgpr, uint32_t last) const;

  std::array<uint32_t, 4> vgprs;
};

class BatchingStage {
 public:
  virtual ~BatchingStage() = default;

  void setOffchipOffset(uint32_t offset) { offchipOffset_ = offset; }

  void add(std::span<const VertexInputs> vertices, uint32_t id);
  void flush();

 protected:
  enum class Reuse : uint8_t { Always, NotProvoking, Never };

  struct Limits {
    uint32_t vertices = 0;
    uint32_t primitives = 0;
    bool isLate = false;  // The last primitive may take the vertices past their limit.
    Reuse reuse = Reuse::Always;
  };

  struct Primitive {
    std::array<uint32_t, kMostPrimitiveVertices> vertices;
    uint32_t id;
  };

  BatchingStage(DrawContext& context, const StagePlan& plan);

  virtual void runBatch() = 0;

  // Of a geometry shader, for each primitive.
  uint32_t readInvocations() const;
  // Counts the batch's vertices as runs of the vertex shader or the evaluation shader.
  void countVertices();
  // Two of a primitive's vertex numbers, as a merged stage gets them.
  static uint32_t pairOf(const Primitive& primitive, uint32_t first, uint32_t scale);

  DrawContext& context_;
  const StagePlan& plan_;
  Limits limits_;
  uint32_t offchipOffset_ = 0;
  uint32_t primitiveVertices_ = 0;
  std::vector<VertexInputs> vertices_;
  std::vector<Primitive> primitives_;

 private:
  bool tryToAdd(std::span<const VertexInputs> vertices, uint32_t id);

  bool lastProvokes_;
};

}  // namespace wavecc::emulator
