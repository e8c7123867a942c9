// Where one workgroup of the NGG stage puts its vertices and primitives: lane n of the workgroup exports vertex n
// and primitive n. The hardware waits for exactly what was asked for, so anything more or less is a fault.
#pragma once

#include <functional>
#include <vector>

#include "emulator/graphics/front/stage_plan.h"
#include "emulator/graphics/front/vertex_exports.h"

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

  ExportSpace(const DrawContext& context, const StagePlan& plan);

  void begin(const Group& group);
  uint32_t ringOffset() const { return ringOffset_; }

  // Once the workgroup has ended. Null primitives are left out.
  void forEachPrimitive(const std::function<void(std::span<const ExportedVertex* const>)>& visit);

 private:
  struct Counts {
    uint32_t vertices;
    uint32_t primitives;
  };

  void exportValues(Wave& wave, const isa::Instruction& instruction) override;
  void allocateExports(Wave& wave) override;
  void takeOrderedTurn(Wave& wave, bool releases) override;
  void end(Wave& wave) override;

  uint32_t cornerOf(uint32_t primitive, uint32_t corner) const;
  void checkWithinAllocation() const;
  void checkComplete() const;
  void readAttributeRing();

  const DrawContext& context_;
  const StagePlan& plan_;
  uint32_t primitiveVertices_;
  VertexExports vertices_;
  std::span<std::byte> ring_;

  Group group_{};
  uint32_t ringOffset_ = 0;
  std::optional<Counts> allocated_;
  std::vector<bool> hasExported_;  // For each wave.
  uint32_t endedWaves_ = 0;
  uint64_t orderedTurn_ = 0;  // The workgroup that may count in order.
  bool holdsTurn_ = false;
  LaneSet hasPrimitive_;
  std::array<uint32_t, kMostStageLanes> primitives_{};
};

}  // namespace wavecc::emulator
