// Where a stage before the rasteriser finds what the hardware gives it, and the register bits that ask for that.
//
// A merged stage has eight SGPRs in fixed places before the user's. A separate one has only those that it enables,
// after the user's. An argument's index is its number among the hardware's SGPRs, or its VGPR.
#pragma once

#include <array>

#include "abi/graphics/hardware_shader.h"

namespace wavecc::abi {

enum class Sgpr : uint8_t {
  WaveInfo,
  Workgroup,
  HullWave,
  OffchipOffset,
  FactorOffset,
  AttributeOffset,
  EsGsOffset,
  GsVsOffset,
  WaveId,
  FeedbackConfiguration,
  FeedbackIndex,
  FeedbackOffset0,
  Count = FeedbackOffset0 + ir::kFeedbackBuffers,
};

constexpr Sgpr feedbackOffsetOf(unsigned buffer) { return Sgpr(unsigned(Sgpr::FeedbackOffset0) + buffer); }

class InputLayout {
 public:
  // `first` is the API's stage that the hardware's begins with, if it is given.
  InputLayout(HardwareStage stage, const ir::Shader* first, const target::Chip& chip);

  unsigned numberOf(Sgpr which) const { return numbers_[unsigned(which)]; }
  // The hardware sets it whether or not the code asks, so the wave must have it.
  unsigned lastFixedVgpr() const;

  void placeArguments(Arguments& arguments) const;
  void enableInputs(HardwareShader& shader) const;

  bool isMerged;
  unsigned firstVertexVgpr = 0;  // The first of the four that a vertex or an evaluation has.

 private:
  void add(Sgpr which) { numbers_[unsigned(which)] = count_++; }
  void layOutMerged(const target::Chip& chip);
  void layOutSeparate();

  HardwareStage stage_;
  bool evaluates_;
  uint8_t feedbackBuffers_ = 0;  // One bit each.
  uint8_t count_ = 0;            // The scratch offset comes next.
  std::array<uint8_t, unsigned(Sgpr::Count)> numbers_ = {};
};

}  // namespace wavecc::abi
