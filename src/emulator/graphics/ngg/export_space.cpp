#include "emulator/graphics/ngg/export_space.h"

#include <algorithm>
#include <cstring>

#include "emulator/graphics/front/assembly.h"
#include "emulator/wave/junk.h"
#include "isa/graphics.h"
#include "target/state_registers.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using isa::ExportControl;

constexpr BitField kAskedVertices{0, 11}, kAskedPrimitives{12, 11};  // Of M0.

// The attribute ring interleaves the parameters of so many vertices.
constexpr uint32_t kRingRow = 32;

}  // namespace

ExportSpace::ExportSpace(const DrawContext& context, const StagePlan& plan)
    : context_(context), plan_(plan), primitiveVertices_(uint32_t(outputPrimitive(context)) + 1), vertices_(context) {
  requireState(context.registers.get(spi_shader_idx_format::kAddress) == spi_shader_idx_format::kOneComponent,
               "SPI_SHADER_IDX_FORMAT must give a primitive one dword");
  if (vertices_.parameterCount() && context.chip.has(Feature::AttributeRing)) {
    using namespace spi_attribute_ring;
    ring_ = context.memory.view(uint64_t{context.registers.get(kBase)} * kGranule,
                                (kSizeGranules.get(context.registers.get(kSize)) + 1) * kGranule);
  }
}

void ExportSpace::begin(const Group& group) {
  group_ = group;
  allocated_.reset();
  if (plan_.allocatesImplicitly) allocated_ = {group.vertices, group.primitives};
  hasExported_.assign(group.waves, false);
  endedWaves_ = 0;
  hasPrimitive_ = {};
  vertices_.begin(group.waves, group.lanes);
  if (ring_.empty()) return;
  // Where there is room, even the first workgroup has an offset, so that a program that ignores its own goes wrong.
  const uint32_t bytes = roundUp(group.lanes, kRingRow) * vertices_.parameterCount() * sizeof(Dwords4);
  requireState(bytes <= ring_.size(), "the attribute ring is too small for one workgroup");
  ringOffset_ = (group.index + 1) % (ring_.size() / bytes) * bytes;
  markUnwritten(ring_.subspan(ringOffset_, bytes));
}

void ExportSpace::allocateExports(Wave& wave) {
  requireExport(!allocated_, "the workgroup already has its export space");
  requireExport(!hasExported_[wave.number], "the wave asks for export space after it has exported");
  const uint32_t asked = wave.scalar(isa::Operand::M0);
  const Counts counts = {kAskedVertices.get(asked), kAskedPrimitives.get(asked)};
  const uint32_t mostVertices = std::min(context_.registers.get(kGeMaxOutputPerSubgroup), group_.lanes);
  requireExport(counts.vertices <= mostVertices && counts.primitives <= group_.primitives,
                "{} vertices and {} primitives are asked for, and the registers allow this workgroup {} and {}",
                counts.vertices, counts.primitives, mostVertices, group_.primitives);
  requireExport(counts.primitives != 0 || !context_.chip.has(Erratum::EmptyNggGroup),
                "a workgroup that exports no primitive hangs this chip");
  allocated_ = counts;
  checkWithinAllocation();
}

// Another wave may be about to ask for the space, so an export that comes early is checked later.
void ExportSpace::exportValues(Wave& wave, const isa::Instruction& instruction) {
  const ExportControl control = isa::exportControl(instruction);
  checkExporter(wave, instruction, group_.lanes);
  hasExported_[wave.number] = true;

  if (control.target == ExportControl::kPrimitive) {
    requireExport(control.done, "the export of a primitive lacks `done`");
    for (const uint32_t lane : wave.activeLanes()) {
      requireExport(!hasPrimitive_[groupLane(wave, lane)], "primitive {} is exported twice", groupLane(wave, lane));
      hasPrimitive_.set(groupLane(wave, lane));
      primitives_[groupLane(wave, lane)] = exportedBy(wave, instruction, lane)[0];
    }
  } else {
    vertices_.add(wave, instruction);
  }
  checkWithinAllocation();
}

void ExportSpace::checkWithinAllocation() const {
  if (!allocated_) return;
  requireExport(vertices_.areWithin(allocated_->vertices) && (hasPrimitive_ >> allocated_->primitives).none(),
                "more is exported than the {} vertices and {} primitives that were asked for", allocated_->vertices,
                allocated_->primitives);
}

void ExportSpace::takeOrderedTurn(Wave& wave, bool releases) {
  requireExport(plan_.ordersIds, "VGT_SHADER_STAGES_EN does not ask for ordered ids");
  requireExport(uint16_t(wave.scalar(isa::Operand::M0)) == group_.orderedId, "M0 is not the workgroup's ordered id");
  requireExport(orderedTurn_ <= group_.index, "the workgroup has already given up its turn");
  requireExport(orderedTurn_ == group_.index, "workgroup {} never gave up its turn, so this waits for ever",
                orderedTurn_);
  holdsTurn_ = !releases;
  orderedTurn_ += releases;
}

void ExportSpace::end(Wave& wave) {
  vertices_.endWave(wave);
  if (++endedWaves_ == group_.waves) checkComplete();
}

uint32_t ExportSpace::cornerOf(uint32_t primitive, uint32_t corner) const {
  return primitive_word::vertex(context_.chip, corner).get(primitive);
}

void ExportSpace::checkComplete() const {
  requireExport(allocated_.has_value(), "the workgroup ends without having asked for export space");
  requireExport(!holdsTurn_, "the workgroup ends without having given up its ordered turn");
  vertices_.checkComplete(allocated_->vertices);
  requireExport(hasPrimitive_.count() == allocated_->primitives, "the workgroup ends with only {} of {} primitives",
                hasPrimitive_.count(), allocated_->primitives);
  for (uint32_t i = 0; i < allocated_->primitives; ++i) {
    for (uint32_t corner = 0; corner < primitiveVertices_ && !primitive_word::kNull.get(primitives_[i]); ++corner) {
      const uint32_t vertex = cornerOf(primitives_[i], corner);
      requireExport(vertex < allocated_->vertices, "primitive {} names vertex {} of {}", i, vertex,
                    allocated_->vertices);
    }
  }
}

void ExportSpace::readAttributeRing() {
  const uint32_t count = vertices_.parameterCount();
  for (uint32_t vertex = 0; vertex < allocated_->vertices; ++vertex) {
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t element = (vertex / kRingRow * count + i) * kRingRow + vertex % kRingRow;
      std::memcpy(&vertices_.parameter(vertex, i), &ring_[ringOffset_ + element * sizeof(Dwords4)], sizeof(Dwords4));
    }
  }
}

void ExportSpace::forEachPrimitive(const std::function<void(std::span<const ExportedVertex* const>)>& visit) {
  if (!ring_.empty()) readAttributeRing();
  for (const uint32_t primitive : std::span(primitives_).first(allocated_->primitives)) {
    if (primitive_word::kNull.get(primitive)) continue;
    std::array<const ExportedVertex*, 3> corners{};
    for (uint32_t i = 0; i < primitiveVertices_; ++i) corners[i] = &vertices_[cornerOf(primitive, i)];
    visit({corners.data(), primitiveVertices_});
  }
}

}  // namespace wavecc::emulator
