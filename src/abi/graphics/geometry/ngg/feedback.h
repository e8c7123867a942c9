// Transform feedback from the geometry stage. Its vertices are in LDS, and a lane writes out one whole primitive.
//
// Workgroups claim their room in the buffers in the order of their launch, through counters in the global data share,
// or in memory where there is none. A stream's primitive is written only if it fits all of that stream's buffers.
#pragma once

#include "abi/graphics/geometry/captures.h"

namespace wavecc::abi {

class Feedback {
 public:
  static constexpr uint32_t kLdsBytes = 4 * (ir::kFeedbackBuffers + ir::kStreams);

  Feedback(StageFrame& frame, uint32_t verticesPerPrimitive);

  // Takes the workgroup's number of primitives for each stream that it has. Only outside all scopes; the waves meet.
  void claim(const std::array<ir::Value, ir::kStreams>& primitives);

  // Opens an If for those of the `candidates` whose primitive has room, by its `rank` within the workgroup.
  void beginWriting(unsigned stream, ir::Value rank, ir::Value candidates);
  void write(unsigned stream, ir::Value rank, const SlotLayout& layout, std::span<const ir::Address> vertices);

 private:
  uint32_t primitiveBytes(unsigned buffer) const { return verticesPerPrimitive_ * captures_.strideOf(buffer); }
  ir::Address inMemory(uint32_t counter);
  void takeTurn();
  void endTurn();
  ir::Value addToCounter(uint32_t counter, ir::Value amount);
  ir::Address claimed(unsigned dword) { return frame_.lds(ldsStart_ + 4 * dword, builder_.word(0), 0); }
  void claimForStream(unsigned stream, ir::Value primitives);

  StageFrame& frame_;
  ir::Builder& builder_;
  Captures captures_;
  bool hasGds_;
  uint32_t verticesPerPrimitive_;
  uint32_t ldsStart_;
};

}  // namespace wavecc::abi
