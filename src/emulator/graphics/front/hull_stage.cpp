#include "emulator/graphics/front/hull_stage.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "emulator/wave/junk.h"
#include "support/diagnostic.h"
#include "target/registers.h"

namespace wavecc::emulator {
namespace {

using namespace target;

constexpr uint32_t kMostControlPoints = 32;
constexpr BitField kWaveIndex{0, 3};

StageShape shapeOf(const DrawContext& context) {
  const uint32_t stages = context.registers.get(vgt_shader_stages_en::kAddress);
  return {.name = "hull",
          .registers = kHullProgram,
          .waveSize = vgt_shader_stages_en::kHullWave32.get(stages) ? 32U : 64U,
          .mostLanes = kMostStageLanes,
          .ldsBytes = rsrc2_hs::kLdsBlocks.get(context.registers.get(kHullProgram.rsrc2)) * rsrc2::kLdsBlockBytes,
          .pointerRegister = hullPointerRegister(context.chip)};
}

TessellatorMode modeOf(const RegisterFile& registers) {
  using namespace vgt_tf_param;
  const uint32_t fields = registers.get(kAddress);
  const TessellatorMode mode = {Domain(kDomain.get(fields)), Spacing(kSpacing.get(fields)),
                                Output(kOutput.get(fields))};
  requireState(
      mode.domain <= Domain::Quads && mode.spacing <= Spacing::FractionalEven && mode.output <= Output::Anticlockwise &&
          (mode.output == Output::Points || (mode.output == Output::Lines) == (mode.domain == Domain::Isolines)),
      "the fields of VGT_TF_PARAM do not fit together");
  if (mode.spacing == Spacing::PowerOfTwo) failUnsupported(Origin::Unknown, "the emulator lacks power-of-two spacing");
  return mode;
}

}  // namespace

HullStage::HullStage(DrawContext& context, GeometryStage& geometry)
    : context_(context), geometry_(geometry), program_(context, shapeOf(context)), mode_(modeOf(context.registers)) {
  const RegisterFile& registers = context.registers;
  const uint32_t configuration = registers.get(vgt_ls_hs_config::kAddress);
  mostPatches_ = vgt_ls_hs_config::kPatches.get(configuration);
  inputPoints_ = vgt_ls_hs_config::kInputPoints.get(configuration);
  outputPoints_ = vgt_ls_hs_config::kOutputPoints.get(configuration);
  const uint32_t points = std::max(inputPoints_, outputPoints_);
  requireState(mostPatches_ && inputPoints_ && outputPoints_ && points <= kMostControlPoints &&
                   mostPatches_ * points <= kMostStageLanes,
               "VGT_LS_HS_CONFIG describes no workgroup of 1 to 256 lanes");
  factorRing_ = context.memory.view(registers.getPointer(kVgtTfMemoryBase, kVgtTfMemoryBaseHi),
                                    uint64_t{4} * registers.get(kVgtTfRingSize));
  requireState(mostPatches_ * factorBytes() <= factorRing_.size(), "the factor ring is too small for one workgroup");
}

void HullStage::add(const InputPrimitive& patch) {
  patches_.push_back({patch.id, patch.instance});
  indices_.insert(indices_.end(), patch.indices.begin(), patch.indices.end());
  if (patches_.size() == mostPatches_) flush();
}

void HullStage::flush() {
  if (patches_.empty()) return;
  placeInRings();
  context_.result.instructions +=
      program_.run(workgroups_++, patches_.size() * std::max(inputPoints_, outputPoints_), *this, [&](Wave& wave) {
        setInputs(wave);
        ++runningWaves_;
      });
  context_.result.counters.vertexInvocations += indices_.size();
  context_.result.counters.patches += patches_.size();

  geometry_.setOffchipOffset(offchipOffset_);
  for (uint32_t patch = 0; patch < patches_.size(); ++patch) evaluate(patch);
  geometry_.flush();
  patches_.clear();
  indices_.clear();
}

// Where there is room, even the first workgroup has an offset, so that a program that ignores its own goes wrong.
void HullStage::placeInRings() {
  using namespace vgt_hs_offchip_param;
  const uint32_t offchip = context_.registers.get(kAddress), bytes = mostPatches_ * factorBytes();
  offchipOffset_ = (workgroups_ + 1) % (kBlocks.get(offchip) + 1) * (kLargestBlockBytes >> kGranularity.get(offchip));
  factorOffset_ = (workgroups_ + 1) % (factorRing_.size() / bytes) * bytes;
  markUnwritten(factorRing_.subspan(factorOffset_, bytes));
}

void HullStage::setInputs(Wave& wave) const {
  const bool knowsWave = hullKnowsItsWave(context_.chip);
  const uint32_t controlPoints = patches_.size() * outputPoints_;
  wave.scalars[2] = offchipOffset_;
  wave.scalars[3] = wave.scalars[3] << 16 | mergedLaneCounts(wave, indices_.size(), controlPoints);
  wave.scalars[4] = factorOffset_;
  wave.scalars[5] = knowsWave ? (wave.scalars[5] & ~kWaveIndex.put(~0U)) | wave.number
                              : program_.scratchOffset(wave).value_or(wave.scalars[5]);

  for (const uint32_t lane : lanesBelow(wave, controlPoints)) {
    const uint32_t patch = groupLane(wave, lane) / outputPoints_, point = groupLane(wave, lane) % outputPoints_;
    setInput(wave, 0, lane, patches_[patch].id);
    setInput(wave, 1, lane, patch | point << 8);
  }
  const uint32_t lastInput = rsrc1_hs::kVertexVgprs.get(context_.registers.get(kHullProgram.rsrc1));
  for (const uint32_t lane : lanesBelow(wave, indices_.size())) {
    const uint32_t vertex = groupLane(wave, lane);
    setInput(wave, 2, lane, indices_[vertex]);
    if (lastInput >= 1 && !knowsWave) setInput(wave, 3, lane, vertex);
    if (lastInput >= 3) setInput(wave, 5, lane, patches_[vertex / inputPoints_].instance);
  }
}

void HullStage::end(Wave&) {
  if (--runningWaves_ != 0) return;
  for (uint32_t patch = 0; patch < patches_.size(); ++patch) {
    const TessellationLevels levels = levelsOf(patch);
    if (std::ranges::any_of(levels, [](float level) { return std::bit_cast<uint32_t>(level) == kUnwritten; }))
      fault(Fault::Kind::Export, kWholeWave, "the workgroup ends, and the factor ring lacks a level of patch {}",
            patch);
  }
}

TessellationLevels HullStage::levelsOf(uint32_t patch) const {
  TessellationLevels levels{};
  std::memcpy(levels.data(), &factorRing_[factorOffset_ + patch * factorBytes()], factorBytes());
  return levels;
}

void HullStage::evaluate(uint32_t patch) {
  const std::vector<DomainPoint> points = tessellate(mode_, levelsOf(patch));
  const uint32_t count = mode_.primitiveVertices(), id = patches_[patch].id;
  for (size_t first = 0; first < points.size(); first += count) {
    std::array<VertexInputs, 3> vertices;
    for (uint32_t i = 0; i < count; ++i) {
      const auto [u, v] = points[first + i];
      vertices[i] = {{std::bit_cast<uint32_t>(u), std::bit_cast<uint32_t>(v), patch, id}};
    }
    geometry_.add({vertices.data(), count}, id);
  }
}

}  // namespace wavecc::emulator
