#include "emulator/graphics/front/export_space.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "emulator/wave/junk.h"
#include "isa/graphics.h"
#include "support/diagnostic.h"
#include "target/state_registers.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using isa::ExportControl;
namespace stages = vgt_shader_stages_en;

constexpr BitField kAskedVertices{0, 11}, kAskedPrimitives{12, 11};  // Of M0.
constexpr BitField kPrimitiveVertices[] = {{0, 9}, {10, 9}, {20, 9}}, kNullPrimitive{31, 1};

// The attribute ring interleaves the parameters of so many vertices.
constexpr uint32_t kRingRow = 32;

Dwords4 exportedBy(Wave& wave, const isa::Instruction& instruction, uint32_t lane) {
  Dwords4 values;
  for (uint32_t i = 0; i < values.size(); ++i)
    values[i] = instruction.sources[i] == isa::Operand::None ? junkWord(i) : wave.lane(instruction.sources[i], lane);
  return values;
}

}  // namespace

ExportSpace::ExportSpace(const DrawContext& context)
    : context_(context), stages_(context.registers.get(stages::kAddress)), vertices_(kMostStageLanes) {
  requireState(!stages::kPassthroughWithoutMessage.get(stages_) ||
                   (stages::kPassthrough.get(stages_) && context.chip.has(Feature::ImplicitAllocation)),
               "export space must be asked for on this chip, and outside passthrough mode");
  readFormats();
  parameters_.resize(kMostStageLanes * parameterCount_);
  for (uint32_t i = 0; i < kMostStageLanes; ++i)
    vertices_[i].parameters = std::span(parameters_).subspan(i * parameterCount_, parameterCount_);
  if (parameterCount_ && context.chip.has(Feature::AttributeRing)) {
    using namespace spi_attribute_ring;
    ring_ = context.memory.view(uint64_t{context.registers.get(kBase)} * kGranule,
                                (kSizeGranules.get(context.registers.get(kSize)) + 1) * kGranule);
  }
}

void ExportSpace::readFormats() {
  const RegisterFile& registers = context_.registers;
  const uint32_t type = registers.get(vgtGsOutPrimType(context_.chip));
  requireState(type <= uint32_t(OutputPrimitive::Triangles), "VGT_GS_OUT_PRIM_TYPE names no primitive");
  primitiveVertices_ = type + 1;

  using namespace pa_cl_vs_out_cntl;
  const uint32_t outputs = registers.get(kAddress);
  positionCount_ = 1 + kMiscellaneousVector.get(outputs) + std::popcount(kDistanceVectors.get(outputs));
  requireState(registers.get(spi_shader_pos_format::kAddress) ==
                   (0x1111 * spi_shader_pos_format::kFourComponents & lowBits(4 * positionCount_)),
               "SPI_SHADER_POS_FORMAT disagrees with the vectors in PA_CL_VS_OUT_CNTL");
  requireState(positionCount_ == 1 || kSideBus.get(outputs), "several position exports need the side bus");
  requireState(registers.get(spi_shader_idx_format::kAddress) == spi_shader_idx_format::kOneComponent,
               "SPI_SHADER_IDX_FORMAT must give a primitive one dword");

  const uint32_t parameters = registers.get(spi_vs_out_config::kAddress);
  if (spi_vs_out_config::kPrimitiveParameters.get(parameters))
    failUnsupported(Origin::Unknown, "the emulator lacks per-primitive parameters");
  if (!spi_vs_out_config::kNoParameters.get(parameters))
    parameterCount_ = spi_vs_out_config::kParameters.get(parameters) + 1;
}

void ExportSpace::begin(const Group& group) {
  group_ = group;
  allocated_.reset();
  if (stages::kPassthroughWithoutMessage.get(stages_)) allocated_ = {group.vertices, group.primitives};
  waves_.assign(group.waves, {});
  endedWaves_ = 0;
  hasPosition_ = {};
  isVertex_ = hasPrimitive_ = {};
  if (ring_.empty()) {
    markUnwritten(std::as_writable_bytes(std::span(parameters_).first(group.lanes * parameterCount_)));
    return;
  }
  // Where there is room, even the first workgroup has an offset, so that a program that ignores its own goes wrong.
  const uint32_t bytes = roundUp(group.lanes, kRingRow) * parameterCount_ * sizeof(Dwords4);
  requireState(bytes <= ring_.size(), "the attribute ring is too small for one workgroup");
  ringOffset_ = (group.index + 1) % (ring_.size() / bytes) * bytes;
  markUnwritten(ring_.subspan(ringOffset_, bytes));
}

void ExportSpace::allocateExports(Wave& wave) {
  requireExport(!allocated_, "the workgroup already has its export space");
  requireExport(!waves_[wave.number].hasExported, "the wave asks for export space after it has exported");
  const uint32_t asked = wave.scalar(isa::Operand::M0);
  const Counts counts = {kAskedVertices.get(asked), kAskedPrimitives.get(asked)};
  const uint32_t mostVertices = std::min(context_.registers.get(kGeMaxOutputPerSubgroup), group_.lanes);
  requireExport(counts.vertices <= mostVertices && counts.primitives <= group_.primitives,
                "{} vertices and {} primitives are asked for, and the registers allow this workgroup {} and {}",
                counts.vertices, counts.primitives, mostVertices, group_.primitives);
  allocated_ = counts;
  checkWithinAllocation();
}

// Another wave may be about to ask for the space, so an export that comes early is checked later.
void ExportSpace::exportValues(Wave& wave, const isa::Instruction& instruction) {
  const ExportControl control = isa::exportControl(instruction);
  requireExport(wave.exec() != 0, "an export with no active lane can hang the chip");
  requireExport(!control.compressed, "only the pixel stage can compress an export");
  requireExport(groupLane(wave, std::bit_width(wave.exec())) <= group_.lanes, "a lane past the workgroup's {} exports",
                group_.lanes);
  waves_[wave.number].hasExported = true;

  if (control.target == ExportControl::kPrimitive) {
    requireExport(control.done, "the export of a primitive lacks `done`");
    for (const uint32_t lane : wave.activeLanes()) {
      requireExport(!hasPrimitive_[groupLane(wave, lane)], "primitive {} is exported twice", groupLane(wave, lane));
      hasPrimitive_.set(groupLane(wave, lane));
      primitives_[groupLane(wave, lane)] = exportedBy(wave, instruction, lane)[0];
    }
  } else if (control.target >= ExportControl::kParameter0) {
    const uint32_t index = control.target - ExportControl::kParameter0;
    requireExport(index < parameterCount_, "SPI_VS_OUT_CONFIG has room for only {} parameters", parameterCount_);
    for (const uint32_t lane : wave.activeLanes()) {
      isVertex_.set(groupLane(wave, lane));
      parameters_[groupLane(wave, lane) * parameterCount_ + index] = exportedBy(wave, instruction, lane);
    }
  } else {
    exportPosition(wave, instruction, control.target - ExportControl::kPosition0);
  }
  checkWithinAllocation();
}

void ExportSpace::exportPosition(Wave& wave, const isa::Instruction& instruction, uint32_t index) {
  WaveProgress& progress = waves_[wave.number];
  requireExport(index < positionCount_, "the target is none of the {} positions that SPI_SHADER_POS_FORMAT has",
                positionCount_);
  requireExport(!progress.positionsAreDone, "a position is exported after the one with `done`");
  progress.hasPositions = true;
  progress.positionsAreDone = isa::exportControl(instruction).done;
  if (progress.positionsAreDone && context_.chip.has(Erratum::LateAttributeStores))
    wave.scoreboard.checkAttributeStores();
  for (const uint32_t lane : wave.activeLanes()) {
    isVertex_.set(groupLane(wave, lane));
    hasPosition_[index].set(groupLane(wave, lane));
    vertices_[groupLane(wave, lane)].positions[index] = exportedBy(wave, instruction, lane);
  }
}

void ExportSpace::checkWithinAllocation() const {
  if (!allocated_) return;
  requireExport((isVertex_ >> allocated_->vertices).none() && (hasPrimitive_ >> allocated_->primitives).none(),
                "more is exported than the {} vertices and {} primitives that were asked for", allocated_->vertices,
                allocated_->primitives);
}

void ExportSpace::takeOrderedTurn(Wave& wave, bool releases) {
  requireExport(stages::kOrderedIds.get(stages_), "VGT_SHADER_STAGES_EN does not ask for ordered ids");
  requireExport(uint16_t(wave.scalar(isa::Operand::M0)) == group_.orderedId, "M0 is not the workgroup's ordered id");
  requireExport(orderedTurn_ <= group_.index, "the workgroup has already given up its turn");
  requireExport(orderedTurn_ == group_.index, "workgroup {} never gave up its turn, so this waits for ever",
                orderedTurn_);
  holdsTurn_ = !releases;
  orderedTurn_ += releases;
}

void ExportSpace::end(Wave& wave) {
  const WaveProgress& progress = waves_[wave.number];
  requireExport(progress.positionsAreDone == progress.hasPositions, "the wave's last position export lacks `done`");
  if (progress.hasPositions && context_.chip.has(Erratum::LateAttributeStores)) wave.scoreboard.checkAttributeStores();
  if (++endedWaves_ == group_.waves) checkComplete();
}

void ExportSpace::checkComplete() const {
  requireExport(allocated_.has_value(), "the workgroup ends without having asked for export space");
  requireExport(!holdsTurn_, "the workgroup ends without having given up its ordered turn");
  for (uint32_t i = 0; i < positionCount_; ++i) {
    requireExport(hasPosition_[i].count() == allocated_->vertices,
                  "the workgroup ends with position {} of only {} of {} vertices", i, hasPosition_[i].count(),
                  allocated_->vertices);
  }
  requireExport(hasPrimitive_.count() == allocated_->primitives, "the workgroup ends with only {} of {} primitives",
                hasPrimitive_.count(), allocated_->primitives);
  for (uint32_t i = 0; i < allocated_->primitives; ++i) {
    for (uint32_t corner = 0; corner < primitiveVertices_ && !kNullPrimitive.get(primitives_[i]); ++corner) {
      const uint32_t vertex = kPrimitiveVertices[corner].get(primitives_[i]);
      requireExport(vertex < allocated_->vertices, "primitive {} names vertex {} of {}", i, vertex,
                    allocated_->vertices);
    }
  }
}

void ExportSpace::readAttributeRing() {
  for (uint32_t vertex = 0; vertex < allocated_->vertices; ++vertex) {
    for (uint32_t i = 0; i < parameterCount_; ++i) {
      const uint32_t element = (vertex / kRingRow * parameterCount_ + i) * kRingRow + vertex % kRingRow;
      std::memcpy(&parameters_[vertex * parameterCount_ + i], &ring_[ringOffset_ + element * sizeof(Dwords4)],
                  sizeof(Dwords4));
    }
  }
}

void ExportSpace::forEachPrimitive(const std::function<void(std::span<const ExportedVertex* const>)>& visit) {
  if (!ring_.empty()) readAttributeRing();
  for (const uint32_t primitive : std::span(primitives_).first(allocated_->primitives)) {
    if (kNullPrimitive.get(primitive)) continue;
    std::array<const ExportedVertex*, 3> corners{};
    for (uint32_t i = 0; i < primitiveVertices_; ++i) corners[i] = &vertices_[kPrimitiveVertices[i].get(primitive)];
    visit({corners.data(), primitiveVertices_});
  }
}

}  // namespace wavecc::emulator
