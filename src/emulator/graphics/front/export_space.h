// Where one workgroup of the geometry stage puts its vertices and primitives: lane n of the workgroup exports vertex n
// and primitive n. The hardware waits for exactly what was asked for, so anything more or less is a fault.
#pragma once

#include <bitset>
#include <functional>
#include <vector>

#include "emulator/graphics/exported_vertex.h"
#include "emulator/graphics/stage_program.h"

namespace wavecc::emulator {

class ExportSpace : public StagePort {
 public:
  struct Group {
    uint64_t index;
    uint32_t orderedId;
    uint32_t waves;
    uint32_t lanes;
    uint32_t vertices;    // That come in.
    uint32_t primitives;  // The most that may go out.
  };

  static uint32_t packPrimitive(uint32_t a, uint32_t b, uint32_t c) { return a | b << 10 | c << 20; }

  explicit ExportSpace(const DrawContext& context);

  void begin(const Group& group);
  uint32_t ringOffset() const { return ringOffset_; }

  // Once the workgroup has ended. Null primitives are left out.
  void forEachPrimitive(const std::function<void(std::span<const ExportedVertex* const>)>& visit);

 private:
  using LaneSet = std::bitset<kMostStageLanes>;

  struct Counts {
    uint32_t vertices;
    uint32_t primitives;
  };

  struct WaveProgress {
    bool hasExported = false;
    bool hasPositions = false;
    bool positionsAreDone = false;
  };

  void exportValues(Wave& wave, const isa::Instruction& instruction) override;
  void allocateExports(Wave& wave) override;
  void takeOrderedTurn(Wave& wave, bool releases) override;
  void end(Wave& wave) override;

  void readFormats();
  void exportPosition(Wave& wave, const isa::Instruction& instruction, uint32_t index);
  void checkWithinAllocation() const;
  void checkComplete() const;
  void readAttributeRing();

  const DrawContext& context_;
  uint32_t stages_;
  uint32_t primitiveVertices_ = 0;
  uint32_t positionCount_ = 0;
  uint32_t parameterCount_ = 0;
  std::span<std::byte> ring_;

  Group group_{};
  uint32_t ringOffset_ = 0;
  std::optional<Counts> allocated_;
  std::vector<WaveProgress> waves_;
  uint32_t endedWaves_ = 0;
  uint64_t orderedTurn_ = 0;  // The workgroup that may count in order.
  bool holdsTurn_ = false;
  std::array<LaneSet, 4> hasPosition_;
  LaneSet isVertex_;
  LaneSet hasPrimitive_;
  std::vector<ExportedVertex> vertices_;
  std::vector<Dwords4> parameters_;
  std::array<uint32_t, kMostStageLanes> primitives_{};
};

}  // namespace wavecc::emulator
