// The positions and parameters that one launch of the last stage before the rasteriser exports: lane n has vertex n.
#pragma once

#include <bitset>
#include <vector>

#include "emulator/graphics/exported_vertex.h"
#include "emulator/graphics/stage_program.h"

namespace wavecc::emulator {

using LaneSet = std::bitset<kMostStageLanes>;

// Faults for what no export before the rasteriser may do, in a launch of so many lanes.
void checkExporter(const Wave& wave, const isa::Instruction& instruction, uint32_t lanes);

Dwords4 exportedBy(Wave& wave, const isa::Instruction& instruction, uint32_t lane);

class VertexExports {
 public:
  explicit VertexExports(const DrawContext& context);

  uint32_t parameterCount() const { return parameterCount_; }

  void begin(uint32_t waves, uint32_t lanes);
  void add(Wave& wave, const isa::Instruction& instruction);
  void endWave(const Wave& wave) const;

  bool areWithin(uint32_t vertices) const { return (isVertex_ >> vertices).none(); }
  void checkComplete(uint32_t vertices) const;

  const ExportedVertex& operator[](uint32_t vertex) const { return vertices_[vertex]; }
  Dwords4& parameter(uint32_t vertex, uint32_t index) { return parameters_[vertex * parameterCount_ + index]; }

 private:
  struct WaveProgress {
    bool hasPositions = false;
    bool positionsAreDone = false;
  };

  void addPosition(Wave& wave, const isa::Instruction& instruction, uint32_t index);

  const target::Chip& chip_;
  uint32_t positionCount_;
  uint32_t parameterCount_;

  std::vector<WaveProgress> waves_;
  std::array<LaneSet, 4> hasPosition_;
  LaneSet isVertex_;
  std::vector<ExportedVertex> vertices_;
  std::vector<Dwords4> parameters_;
};

}  // namespace wavecc::emulator
