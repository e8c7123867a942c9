#include "abi/graphics/geometry/input_layout.h"

#include <algorithm>

#include "abi/hardware_numbers.h"
#include "abi/resource_arguments.h"
#include "target/graphics_registers.h"

namespace wavecc::abi {
namespace {

constexpr uint8_t kRingTableSgprs = 2;
constexpr unsigned kVertexVgprs = 4;
constexpr unsigned kControlPointVgprs = 2;
constexpr unsigned kSeparatePrimitiveVgprs = 8, kMergedPrimitiveVgprs = 5, kPackedPrimitiveVgprs = 3;

// Two inputs share a register if no shader can have both.
constexpr std::pair<Sgpr, uint8_t> kHullSgprs[] = {
    {Sgpr::OffchipOffset, 2}, {Sgpr::WaveInfo, 3}, {Sgpr::FactorOffset, 4}, {Sgpr::HullWave, 5}};
constexpr std::pair<Sgpr, uint8_t> kGeometrySgprs[] = {{Sgpr::Workgroup, 2},
                                                       {Sgpr::GsVsOffset, 2},
                                                       {Sgpr::WaveInfo, 3},
                                                       {Sgpr::OffchipOffset, 4},
                                                       {Sgpr::AttributeOffset, 5}};

}  // namespace

InputLayout::InputLayout(HardwareStage stage, const ir::Shader* first, const target::Chip& chip)
    : isMerged(abi::isMerged(stage, chip)),
      stage_(stage),
      evaluates_(first && first->stage == ir::Stage::TessellationEvaluation) {
  if (stage == HardwareStage::Vertex && first)
    for (const ir::Varying& output : first->graphics->outputs)
      if (output.feedbackBuffer < ir::kFeedbackBuffers) feedbackBuffers_ |= 1U << output.feedbackBuffer;
  if (isMerged) {
    layOutMerged(chip);
  } else {
    layOutSeparate();
  }
}

void InputLayout::layOutMerged(const target::Chip& chip) {
  using Rows = std::span<const std::pair<Sgpr, uint8_t>>;
  const bool isHull = stage_ == HardwareStage::Hull;
  for (const auto& [which, number] : isHull ? Rows(kHullSgprs) : Rows(kGeometrySgprs))
    numbers_[unsigned(which)] = number;
  count_ = kMergedScratchOffset;
  firstVertexVgpr = isHull                           ? kControlPointVgprs
                    : target::packsStageInputs(chip) ? kPackedPrimitiveVgprs
                                                     : kMergedPrimitiveVgprs;
}

void InputLayout::layOutSeparate() {
  switch (stage_) {
    case HardwareStage::Hull:
      add(Sgpr::OffchipOffset);
      add(Sgpr::FactorOffset);
      break;
    case HardwareStage::Export:
      if (evaluates_) {
        add(Sgpr::OffchipOffset);
        ++count_;
      }
      add(Sgpr::EsGsOffset);
      break;
    case HardwareStage::Geometry:
      add(Sgpr::GsVsOffset);
      add(Sgpr::WaveId);
      break;
    case HardwareStage::Vertex:
      if (feedbackBuffers_ || evaluates_) add(Sgpr::FeedbackConfiguration);
      if (feedbackBuffers_) add(Sgpr::FeedbackIndex);
      for (unsigned rest = feedbackBuffers_; rest; rest &= rest - 1) add(feedbackOffsetOf(std::countr_zero(rest)));
      if (evaluates_) add(Sgpr::OffchipOffset);
      break;
    default: break;
  }
}

unsigned InputLayout::lastFixedVgpr() const {
  if (isMerged) return firstVertexVgpr;
  if (stage_ == HardwareStage::Hull) return kControlPointVgprs - 1;
  return stage_ == HardwareStage::Geometry ? kSeparatePrimitiveVgprs - 1 : 0;
}

void InputLayout::placeArguments(Arguments& arguments) const {
  const unsigned afterUser = placeUserSgprs(arguments, isMerged ? target::kMergedSystemSgprs : kRingTableSgprs);
  const unsigned firstSgpr = isMerged ? 0 : afterUser;
  unsigned nextPartValue = firstVertexVgpr + kVertexVgprs;
  for (Argument& argument : arguments) {
    switch (argument.kind) {
      case ArgumentKind::StageSgpr: argument.firstRegister = uint8_t(firstSgpr + argument.index); break;
      case ArgumentKind::StageVgpr: argument.firstRegister = uint8_t(argument.index); break;
      case ArgumentKind::ScratchOffset: argument.firstRegister = uint8_t(firstSgpr + count_); break;
      case ArgumentKind::PartValue: argument.firstRegister = uint8_t(nextPartValue++); break;
      default: break;
    }
  }
}

// The hardware sets each half's VGPRs up to the last that is asked for.
void InputLayout::enableInputs(HardwareShader& shader) const {
  uint32_t lastOfVertex = 0, lastOfPrimitive = 0;
  for (const Argument& argument : shader.interface.arguments) {
    if (argument.kind != ArgumentKind::StageVgpr) continue;
    const bool isVertex = argument.index >= firstVertexVgpr;
    uint32_t& last = isVertex ? lastOfVertex : lastOfPrimitive;
    last = std::max(last, argument.index - (isVertex ? firstVertexVgpr : 0));
  }
  using namespace target;
  if (stage_ == HardwareStage::Hull) {
    shader.rsrc1 = isMerged ? rsrc1_hs::kVertexVgprs.put(lastOfVertex) : 0;
    shader.rsrc2 = rsrc2_vs::kOffchipEnable.put(!isMerged);
  } else if (isMerged) {
    shader.rsrc1 = rsrc1_gs::kPrimitiveVgprs.put(std::min(lastOfPrimitive, rsrc1_gs::kPrimitiveVgprs.largest()));
    shader.rsrc2 = rsrc2_gs::kVertexVgprs.put(lastOfVertex) | rsrc2_gs::kOffchipEnable.put(evaluates_);
  } else if (stage_ != HardwareStage::Geometry) {
    shader.rsrc1 = rsrc1_vs::kVertexVgprs.put(lastOfVertex);
    shader.rsrc2 = rsrc2_vs::kOffchipEnable.put(evaluates_) | rsrc2_vs::kFeedbackOffsets.put(feedbackBuffers_) |
                   rsrc2_vs::kFeedback.put(feedbackBuffers_ != 0);
  }
}

}  // namespace wavecc::abi
