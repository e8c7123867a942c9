// The API's geometry shader in any stage model. It reads its vertices from the ES-GS ring, which a merged stage keeps
// in LDS. A subclass says where the vertices that it emits go.
#pragma once

#include "abi/graphics/geometry/stage_copy.h"
#include "abi/graphics/geometry/vertex/vertex_source.h"

namespace wavecc::abi {

// For each stream, the places that are rasterised or captured.
using StreamPlaces = std::array<PlaceSet, ir::kStreams>;
StreamPlaces findStreamPlaces(const ir::Graphics& graphics, const StageUsage& usage, uint32_t rasterisedStream);

// In memory, a wave has all of its vertices' first dwords, then their second ones, and so on.
class EsGsRing {
 public:
  explicit EsGsRing(const PlaceSet& places) : layout(places) {}

  // Runs the first half, and hands over its vertices. In a merged stage, the waves then meet.
  void fill(StageFrame& frame, const VertexSource& source) const;
  ir::Value load(StageFrame& frame, ir::Value vertex, const InterfaceAccess& access) const;

  SlotLayout layout;
  uint32_t ldsStart = 0;
};

// One dword of a ring in memory, at `offset` plus `fixed` bytes. A store's descriptor swizzles, and `start` does not.
void storeToRing(StageFrame& frame, ir::Value ring, ir::Value start, ir::Value offset, uint32_t fixed, ir::Value dword);
ir::Value loadFromRing(StageFrame& frame, ir::Value ring, ir::Value offset, uint32_t fixed, ir::Flags flags = {});

class GeometryStage : public StageCopy {
 public:
  GeometryStage(const ir::Function& function, StageFrame& into, const EsGsRing& ring);

  ir::Value emitted(unsigned stream) { return builder.read(counts_[stream]); }  // Vertices, so far.

 protected:
  // The vertex is in `outputs`, and `count` came before it in its stream.
  virtual void emitVertex(unsigned stream, ir::Value count) = 0;
  virtual void endPrimitive(unsigned stream) = 0;

  const ir::GeometryModes& modes;

 private:
  ir::Value rewrite(ir::Value old, const ir::Instruction& instruction) override;
  ir::Value systemValue(ir::SystemValue which) override;
  ir::Value read(const InterfaceAccess& access) override;

  const EsGsRing& ring_;
  std::array<ir::Variable, ir::kStreams> counts_;
};

}  // namespace wavecc::abi
