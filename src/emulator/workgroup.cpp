#include "emulator/workgroup.h"

#include <algorithm>

#include "emulator/wave/junk.h"
#include "emulator/wave/trap.h"
#include "target/registers.h"

namespace wavecc::emulator {
namespace {

namespace rsrc1 = target::rsrc1;
namespace rsrc2 = target::rsrc2;

constexpr uint32_t kInstructionsPerTurn = 2000;
constexpr unsigned kLocalIdBits = 10;
constexpr BitField kFirstWave{31, 1};

uint32_t volume(const Extent& size) { return size[0] * size[1] * size[2]; }

// A chip without the two bits acts as if IEEE mode were off and the DX10 clamp on.
uint32_t initialMode(const Dispatch& dispatch) {
  const bool hasBits = dispatch.chip->has(target::Feature::IeeeModeBit);
  return mode::kFloatMode.put(rsrc1::kFloatMode.get(dispatch.rsrc1)) |
         mode::kDx10Clamp.put(!hasBits || rsrc1::kDx10Clamp.get(dispatch.rsrc1)) |
         mode::kIeee.put(hasBits && rsrc1::kIeeeMode.get(dispatch.rsrc1));
}

}  // namespace

uint32_t wavesPerWorkgroup(const Dispatch& dispatch) {
  return divideRoundingUp(volume(dispatch.workgroupSize), dispatch.waveSize);
}

uint64_t scratchBytesPerWorkgroup(const Dispatch& dispatch) {
  return uint64_t{rsrc2::kScratchEnable.get(dispatch.rsrc2)} * dispatch.scratchBytesPerWave *
         wavesPerWorkgroup(dispatch);
}

Workgroup::Workgroup(const Memory& memory, const Dispatch& dispatch, const Settings& settings, Program& program,
                     uint32_t slot)
    : dispatch_(dispatch),
      settings_(settings),
      program_(program),
      lds_(rsrc2::kLdsBlocks.get(dispatch.rsrc2) * rsrc2::ldsBlockBytes(*dispatch.chip)),
      waves_(wavesPerWorkgroup(dispatch)),
      steps_(waves_.size()) {
  const uint64_t scratchPerWave = scratchBytesPerWorkgroup(dispatch) / waves_.size();
  for (size_t i = 0; i < waves_.size(); ++i) {
    Wave& wave = waves_[i];
    wave.chip = dispatch.chip;
    wave.size = dispatch.waveSize;
    wave.number = i;
    wave.vgprCounts = declaredVgprs(dispatch);
    wave.vgprs.resize(wave.vgprCounts.own * wave.halves() + wave.vgprCounts.shared);
    wave.memory = &memory;
    wave.lds = lds_;
    wave.scratchOffset = (slot * waves_.size() + i) * scratchPerWave;
    wave.scratchAddress = dispatch.scratchAddress + wave.scratchOffset;
    if (scratchPerWave) wave.scratch = memory.view(wave.scratchAddress, scratchPerWave);
  }
}

void Workgroup::launch(uint64_t index) {
  Extent size = dispatch_.workgroupSize, id;
  uint64_t rest = index;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const uint32_t count = dispatch_.groupCount[axis], place = rest % count;
    rest /= count;
    id[axis] = dispatch_.firstGroup[axis] + place;
    if (place == count - 1 && dispatch_.lastGroupSize[axis]) size[axis] = dispatch_.lastGroupSize[axis];
  }
  const std::span<Wave> waves = launchBare(index, divideRoundingUp(volume(size), dispatch_.waveSize));
  id_ = id;
  for (Wave& wave : waves) {
    const uint32_t firstLane = wave.number * wave.size;
    wave.writeScalar(isa::Operand::ExecLo, 2, lowBits(std::min(wave.size, volume(size) - firstLane)));
    setSystemSgprs(wave, wave.number);
    setLocalIds(wave, firstLane, size);
  }
}

std::span<Wave> Workgroup::launchBare(uint64_t index, uint32_t waveCount) {
  index_ = index;
  id_ = {uint32_t(index), 0, 0};
  instructions_ = 0;
  fillWithJunk(lds_);
  unfinished_ = waveCount_ = waveCount;
  for (uint32_t i = 0; i < waveCount; ++i) resetWave(i);
  return {waves_.data(), waveCount};
}

void Workgroup::resetWave(uint32_t index) {
  Wave& wave = waves_[index];
  wave.state = Wave::State::Running;
  wave.mode = initialMode(dispatch_);
  wave.scc = true;
  wave.clock = 0;
  wave.barriersSignalled = wave.barriersPassed = 0;
  wave.flatScratch = dispatch_.chip->has(target::Feature::ArchitectedScratch) ? wave.scratchAddress : junkWord(0);
  wave.scoreboard.reset(*dispatch_.chip);
  fillWithJunk(std::as_writable_bytes(std::span(wave.scalars)));
  fillWithJunk(std::as_writable_bytes(std::span(wave.vgprs)));
  fillWithJunk(wave.scratch);
  // Other junk would be a bound that lets most LDS accesses through.
  if (dispatch_.chip->has(target::Feature::LdsBoundInM0)) wave.scalar(isa::Operand::M0) &= ~kLdsBound.put(~0U);
  armTraps(wave, dispatch_, settings_.trapHandler);
  steps_[index] = &program_.at(dispatch_.codeAddress);
}

void Workgroup::setSystemSgprs(Wave& wave, uint32_t index) const {
  uint32_t* next = std::copy_n(dispatch_.userData.data(), rsrc2::kUserSgprs.get(dispatch_.rsrc2), wave.scalars.data());
  if (dispatch_.chip->has(target::Feature::IdsInTrapTemporaries)) {
    setIdsInTrapTemporaries(wave);
  } else {
    for (unsigned axis = 0; axis < 3; ++axis)
      if (rsrc2::kWorkgroupIdEnable.get(dispatch_.rsrc2) >> axis & 1) *next++ = id_[axis];
  }
  if (rsrc2::kWorkgroupInfoEnable.get(dispatch_.rsrc2)) {
    using namespace target::workgroup_info;
    const BitField indexField = dispatch_.chip->has(target::Feature::WaveIndexField) ? kWaveIndex : kOrderedAppendTerm;
    *next++ = kWaveCount.put(waveCount_) | indexField.put(index) | kFirstWave.put(index == 0);
  }
  if (rsrc2::kScratchEnable.get(dispatch_.rsrc2) && !dispatch_.chip->has(target::Feature::ArchitectedScratch))
    *next = wave.scratchOffset;
}

void Workgroup::setIdsInTrapTemporaries(Wave& wave) const {
  using namespace target::trap_temporaries;
  constexpr BitField kHasIdsYz{30, 1};
  const uint32_t enabled = rsrc2::kWorkgroupIdEnable.get(dispatch_.rsrc2);
  if (enabled & 1) wave.scalars[kWorkgroupIdX] = id_[0];
  if (enabled & 6)
    wave.scalars[kWorkgroupIdsYz] = kWorkgroupIdY.put(id_[1]) | kWorkgroupIdZ.put(enabled & 4 ? id_[2] : 0);
  wave.scalars[kWaveInfo] = kWaveIndex.put(wave.number) | kHasIdsYz.put((enabled & 6) != 0);
}

void Workgroup::setLocalIds(Wave& wave, uint32_t firstLane, const Extent& size) const {
  const unsigned count = std::min(rsrc2::kLocalIdCount.get(dispatch_.rsrc2) + 1, 3U);
  const bool packed = dispatch_.chip->has(target::Feature::PackedLocalIds);
  Extent id = {firstLane % size[0], firstLane / size[0] % size[1], firstLane / size[0] / size[1]};
  for (const uint32_t lane : wave.activeLanes()) {
    uint32_t all = 0;
    for (unsigned axis = 0; axis < count; ++axis) {
      all |= id[axis] << axis * kLocalIdBits;
      wave.lane(isa::vgpr(packed ? 0 : axis), lane) = packed ? all : id[axis];
    }
    for (unsigned axis = 0; axis < 3 && ++id[axis] == size[axis]; ++axis) id[axis] = 0;
  }
}

std::optional<Fault> Workgroup::takeTurns() {
  const std::span<Wave> waves(waves_.data(), waveCount_);
  for (uint32_t i = 0; i < waveCount_; ++i) {
    try {
      runWave(waves[i], steps_[i]);
    } catch (WaveFault& thrown) {
      thrown.fault.offset = int64_t(steps_[i]->address - dispatch_.codeAddress);
      thrown.fault.instruction = program_.textOf(*steps_[i]);
      thrown.fault.workgroup = id_;
      thrown.fault.wave = i;
      return std::move(thrown.fault);
    }
  }
  unfinished_ = waveCount_ - std::ranges::count(waves, Wave::State::Ended, &Wave::state);
  releaseBarriers();
  return std::nullopt;
}

// A barrier does not wait for waves that have ended.
void Workgroup::releaseBarriers() {
  const std::span<Wave> waves(waves_.data(), waveCount_);
  uint32_t complete = UINT32_MAX;
  for (const Wave& wave : waves)
    if (wave.state != Wave::State::Ended) complete = std::min(complete, wave.barriersSignalled);
  for (Wave& wave : waves) {
    const bool passes = wave.state == Wave::State::AtBarrier && wave.barriersPassed < complete;
    wave.barriersPassed += passes;
    if (passes || wave.state == Wave::State::Sleeping) wave.state = Wave::State::Running;
  }
}

void Workgroup::runSteps(Wave& wave, Step*& step, uint64_t stop) {
  while (wave.state == Wave::State::Running && wave.clock < stop) {
    wave.pc = step->end;
    if (step->exportWait != isa::Wait::kNoWait) [[unlikely]]
      wave.scoreboard.waitForExports(step->exportWait);
    if (mode::kIndexesVgprs.get(wave.mode) && step->isIndexable) [[unlikely]] {
      runIndexed({dispatch_, settings_, step->decoded->slots[0], 0}, wave);
    } else {
      if (wave.scoreboard.mayConflict(step->touched)) [[unlikely]]
        checkWaits(wave, *step);
      step->action(wave);
    }
    ++wave.clock;
    if (wave.state != Wave::State::Ended) step = &program_.after(*step, wave.pc);
  }
}

void Workgroup::runWave(Wave& wave, Step*& step) {
  const uint64_t start = wave.clock;
  wave.polled = false;
  try {
    runSteps(wave, step, start + std::min<uint64_t>(kInstructionsPerTurn, settings_.instructionBudget - instructions_));
  } catch (const WaveFault& thrown) {
    if (thrown.fault.kind != Fault::Kind::Access || !trapMemoryViolation(wave, step->address)) throw;
    wave.clock = std::max(wave.clock, start + 1);
    step = &program_.at(wave.pc);
  }
  instructions_ += wave.clock - start;
  if (wave.state == Wave::State::Running && instructions_ == settings_.instructionBudget) {
    fault(Fault::Kind::Budget, kWholeWave,
          "the workgroup has used its budget of {} instructions, and may loop for ever", settings_.instructionBudget);
  }
}

void Workgroup::checkWaits(const Wave& wave, const Step& step) const {
  for (const isa::Instruction& instruction : step.decoded->instructions()) {
    const bool anyLane = dispatch_.chip->has(target::Erratum::LoadEndangersInactiveLanes) ||
                         isa::info(instruction.opcode).has(isa::Trait::CrossLane) ||
                         instruction.modifiers.fetchInactive;
    wave.scoreboard.check(instruction, wave.size, anyLane ? ~uint64_t{0} : wave.exec());
  }
}

bool Workgroup::polled() const { return std::ranges::any_of(std::span(waves_.data(), waveCount_), &Wave::polled); }

}  // namespace wavecc::emulator
