// What differs between generations in the graphics stages, beyond the chip's features and its registers.
#pragma once

#include "target/chip.h"

namespace wavecc::abi {

enum class StageTrait : uint8_t {
  HullInOneWave,           // A larger workgroup can hang, and its patch ids run on into the next instance.
  UnalignedTypedFetch,     // A typed load needs only the alignment of a channel.
  ViewportBesideLayer,     // In the upper half of the layer's dword, and not in a dword of its own.
  DistributesPatches,      // Between the shader engines, by itself.
  OptionalPixelExport,     // A pixel shader that does not discard may export nothing.
  LateVertexLimit,         // An NGG workgroup's vertices are counted only after a whole primitive has joined it.
  AllocatesAfterLaunch,    // An NGG workgroup may ask for export space only once all of its waves have started.
  DistancesOnSideBus,      // Like the point size, the layer and the viewport index.
  OrdersVertices,          // A pixel shader can have a primitive's vertices in the API's order.
  SplitsAfterTessellator,  // Each instance of a geometry shader can have a workgroup to itself there too.
};

struct StageModel {
  target::Generation since;
  uint8_t instanceVgpr;       // Among a vertex's own,
  uint8_t localInstanceVgpr;  // and the same before tessellation.
  uint8_t orderedStage;       // How ds_ordered_count names the geometry stage.
  uint8_t fewestVertices;     // That an NGG workgroup may be limited to.
  EnumSet<StageTrait> traits;

  bool has(StageTrait trait) const { return traits.has(trait); }
};

const StageModel& stageModelOf(const target::Chip& chip);

}  // namespace wavecc::abi
