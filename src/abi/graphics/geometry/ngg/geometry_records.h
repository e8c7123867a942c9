// With NGG, a geometry shader emits into LDS.
//
// Each invocation has a record for each vertex that it may emit. Streams count their vertices apart, and share the
// records, since they share no output.
#pragma once

#include "abi/graphics/geometry/geometry_stage.h"

namespace wavecc::abi {

struct GeometryMemory {
  GeometryMemory(const ir::Graphics& graphics, const StageUsage& usage, uint32_t rasterisedStream);

  ir::Address outputRecord(StageFrame& frame, ir::Value vertex) const;
  // A record's last slot holds, for each stream, how many vertices the strip has up to this one. Points need none.
  ir::Address stripLength(ir::Address record, unsigned stream) const;
  uint32_t outputStride() const { return outputs.vertexStride(hasStrips); }

  StreamPlaces streamPlaces;
  EsGsRing inputs;
  SlotLayout outputs;
  bool hasStrips;
  uint32_t outputsStart = 0;
};

// Gives how many vertices the invocation emitted to each stream.
std::array<ir::Value, ir::kStreams> runGeometryStage(StageFrame& frame, const ir::Function& function,
                                                     const GeometryMemory& memory);

}  // namespace wavecc::abi
