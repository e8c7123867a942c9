// What the hardware learns from a legacy geometry shader's messages: how many vertices each lane has put in the GS-VS
// ring, and where its strips end. From that it works out where the copy shader finds each vertex.
#pragma once

#include <vector>

#include "emulator/graphics/front/assembly.h"
#include "emulator/graphics/legacy/vertex_stage.h"

namespace wavecc::emulator {

// The legacy geometry shader has no other.
constexpr uint32_t kGeometryWaveSize = 64;

class EmittedStrips : public StagePort {
 public:
  explicit EmittedStrips(const DrawContext& context);

  uint32_t mostVertices() const { return mostVertices_; }

  // The first `lanes` of the launch run the geometry shader.
  void begin(uint32_t lanes);
  // A wave's messages must have this in M0.
  uint32_t idOf(const Wave& wave) const { return uint8_t(earlierWaves_ + wave.number + 1); }
  uint32_t ringOffset(uint32_t wave) const { return (earlierWaves_ + wave + 1) % ringWaves_ * waveBytes_; }

  // Once the launch has ended.
  void handOn(VertexStage& copy) const;

 private:
  // In dwords, for one invocation.
  struct Stream {
    uint32_t offset;
    uint32_t size;
  };

  struct Output {
    uint32_t vertices = 0;
    std::vector<uint32_t> cuts;  // The count of vertices at each.
  };

  void receive(Wave& wave, GeometryMessage message) override;
  void end(Wave& wave) override;
  void handOnStrip(VertexStage& copy, uint32_t firstDword, uint32_t vertices) const;

  Assembly assembly_;
  uint32_t mostVertices_;
  std::array<Stream, target::kStreams> streams_{};
  uint32_t waveBytes_ = 0;
  uint32_t ringWaves_ = 0;

  uint32_t earlierWaves_ = 0;
  std::vector<bool> isDone_;                                   // For each wave.
  std::vector<std::array<Output, target::kStreams>> outputs_;  // For each lane.
};

}  // namespace wavecc::emulator
