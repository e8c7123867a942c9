#include "emulator/graphics/front/hull_stage.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "emulator/wave/junk.h"
#include "support/diagnostic.h"

namespace wavecc::emulator {
namespace {

using namespace target;

constexpr uint32_t kMostControlPoints = 32;
constexpr BitField kWaveIndex{0, 3};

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

HullStage::HullStage(DrawContext& context, const StagePlan& plan, BatchingStage& next)
    : context_(context),
      next_(next),
      program_(context, {ProgramKind::Hull, plan.hullWaveSize, kMostStageLanes}),
      mode_(modeOf(context.registers)) {
  const RegisterFile& registers = context.registers;
  const uint32_t configuration = registers.get(vgt_ls_hs_config::kAddress);
  mostPatches_ = vgt_ls_hs_config::kPatches.get(configuration);
  inputPoints_ = vgt_ls_hs_config::hasInputPoints(context.chip)
                     ? vgt_ls_hs_config::kInputPoints.get(configuration)
                     : kPrimitiveTypeInputPoints.get(registers.get(kVgtPrimitiveType));
  outputPoints_ = vgt_ls_hs_config::kOutputPoints.get(configuration);
  const uint32_t points = std::max(inputPoints_, outputPoints_);
  requireState(mostPatches_ && inputPoints_ && outputPoints_ && points <= kMostControlPoints &&
                   mostPatches_ * points <= vgt_ls_hs_config::mostLanes(context.chip),
               "VGT_LS_HS_CONFIG describes no workgroup that this chip can run");
  factorRing_ = context.memory.view(factorRing(registers), uint64_t{4} * registers.get(kVgtTfRingSize));
  requireState(controlBytes() + mostPatches_ * factorBytes() <= factorRing_.size(),
               "the factor ring is too small for one workgroup");
  if (!program_.isMerged())
    program_.shareLds(
        localProgram_.emplace(context, StageShape{ProgramKind::Local, plan.hullWaveSize, kMostStageLanes}));
}

void HullStage::add(const InputPrimitive& patch) {
  patches_.push_back({patch.id, patch.instance});
  indices_.insert(indices_.end(), patch.indices.begin(), patch.indices.end());
  if (patches_.size() == mostPatches_) flush();
}

void HullStage::flush() {
  if (patches_.empty()) return;
  placeInRings();
  program_.isMerged() ? runMerged() : runSeparately();
  ++workgroups_;
  context_.result.counters.vertexInvocations += indices_.size();
  context_.result.counters.patches += patches_.size();

  next_.setOffchipOffset(offchipOffset_);
  for (uint32_t patch = 0; patch < patches_.size(); ++patch) evaluate(patch);
  next_.flush();
  patches_.clear();
  indices_.clear();
}

// Where there is room, even the first workgroup has an offset, so that a program that ignores its own goes wrong.
void HullStage::placeInRings() {
  using namespace vgt_hs_offchip_param;
  const Fields fields = fieldsOn(context_.chip);
  const uint32_t offchip = context_.registers.get(kAddress), bytes = controlBytes() + mostPatches_ * factorBytes();
  const uint32_t blocks = fields.blocks.get(offchip) + fields.uncountedBlocks;
  requireState(blocks != 0, "the off-chip ring has no blocks");
  offchipOffset_ = (workgroups_ + 1) % blocks * (kLargestBlockBytes >> fields.granularity.get(offchip));
  factorOffset_ = (workgroups_ + 1) % (factorRing_.size() / bytes) * bytes;
  markUnwritten(factorRing_.subspan(factorOffset_, bytes));
}

void HullStage::runMerged() {
  const uint32_t lanes = std::max<uint32_t>(indices_.size(), controlPoints());
  context_.result.instructions += program_.run(workgroups_, lanes, *this, [&](Wave& wave) {
    wave.scalars[2] = offchipOffset_;
    wave.scalars[3] = wave.scalars[3] << 16 | mergedLaneCounts(wave, indices_.size(), controlPoints());
    wave.scalars[4] = factorOffset_;
    wave.scalars[5] = hullKnowsItsWave(context_.chip) ? (wave.scalars[5] & ~kWaveIndex.put(~0U)) | wave.number
                                                      : program_.scratchOffset(wave).value_or(wave.scalars[5]);
    const bool isShifted = context_.chip.has(Erratum::ShiftedLsVgprs) && groupLane(wave, 0) >= controlPoints();
    setVertexInputs(wave, isShifted ? 0 : 2, rsrc1_hs::kVertexVgprs.get(program_.rsrc1()));
    setControlInputs(wave);
    ++runningWaves_;
  });
}

void HullStage::runSeparately() {
  StagePort port;
  context_.result.instructions += localProgram_->run(workgroups_, indices_.size(), port, [&](Wave& wave) {
    activateLanesBelow(wave, indices_.size());
    localProgram_->setSystemSgprs(wave, {});
    setVertexInputs(wave, 0, rsrc1_vs::kVertexVgprs.get(localProgram_->rsrc1()));
  });
  const uint32_t sgprs[] = {offchipOffset_, factorOffset_};
  context_.result.instructions += program_.run(workgroups_, controlPoints(), *this, [&](Wave& wave) {
    activateLanesBelow(wave, controlPoints());
    program_.setSystemSgprs(wave, std::span(sgprs).last(1 + rsrc2_vs::kOffchipEnable.get(program_.rsrc2())));
    setControlInputs(wave);
    ++runningWaves_;
  });
}

// The vertex's number takes the second place, and an instance that was there moves to the third.
void HullStage::setVertexInputs(Wave& wave, uint32_t firstVgpr, uint32_t last) const {
  for (const uint32_t lane : lanesBelow(wave, indices_.size())) {
    const uint32_t vertex = groupLane(wave, lane);
    VertexInputs inputs =
        VertexInputs::ofVertex(context_.chip, indices_[vertex], patches_[vertex / inputPoints_].instance);
    if (!hullKnowsItsWave(context_.chip)) inputs.vgprs[2] = std::exchange(inputs.vgprs[1], vertex);
    inputs.set(wave, lane, firstVgpr, last);
  }
}

void HullStage::setControlInputs(Wave& wave) const {
  for (const uint32_t lane : lanesBelow(wave, controlPoints())) {
    const uint32_t patch = groupLane(wave, lane) / outputPoints_, point = groupLane(wave, lane) % outputPoints_;
    setInput(wave, 0, lane, patches_[patch].id);
    setInput(wave, 1, lane, patch | point << 8);
  }
}

void HullStage::end(Wave&) {
  if (--runningWaves_ != 0) return;
  requireExport(std::memcmp(&factorRing_[factorOffset_], &kTessellationControlWord, controlBytes()) == 0,
                "the workgroup ends, and the factor ring lacks its control word");
  for (uint32_t patch = 0; patch < patches_.size(); ++patch) {
    const TessellationLevels levels = levelsOf(patch);
    if (std::ranges::any_of(levels, [](float level) { return std::bit_cast<uint32_t>(level) == kUnwritten; }))
      fault(Fault::Kind::Export, kWholeWave, "the workgroup ends, and the factor ring lacks a level of patch {}",
            patch);
  }
}

TessellationLevels HullStage::levelsOf(uint32_t patch) const {
  TessellationLevels levels{};
  std::memcpy(levels.data(), &factorRing_[factorOffset_ + controlBytes() + patch * factorBytes()], factorBytes());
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
    next_.add({vertices.data(), count}, id);
  }
}

}  // namespace wavecc::emulator
