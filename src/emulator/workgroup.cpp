#include "emulator/workgroup.h"

#include <algorithm>

#include "emulator/wave/junk.h"
#include "target/registers.h"

namespace wavecc::emulator {
namespace {

namespace rsrc1 = target::rsrc1;
namespace rsrc2 = target::rsrc2;

constexpr uint32_t kInstructionsPerTurn = 2000;
constexpr unsigned kLocalIdBits = 10;
constexpr BitField kFirstWave{31, 1};

uint32_t volume(const Extent& size) { return size[0] * size[1] * size[2]; }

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
      lds_(rsrc2::kLdsBlocks.get(dispatch.rsrc2) * rsrc2::kLdsBlockBytes),
      waves_(wavesPerWorkgroup(dispatch)),
      steps_(waves_.size()) {
  const uint64_t scratchPerWave = scratchBytesPerWorkgroup(dispatch) / waves_.size();
  for (size_t i = 0; i < waves_.size(); ++i) {
    Wave& wave = waves_[i];
    wave.size = dispatch.waveSize;
    wave.number = i;
    wave.vgprCounts = declaredVgprs(dispatch);
    wave.vgprs.resize(wave.vgprCounts.own * wave.halves() + wave.vgprCounts.shared);
    wave.memory = &memory;
    wave.lds = lds_;
    wave.scratchAddress = dispatch.scratchAddress + (slot * waves_.size() + i) * scratchPerWave;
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
  wave.mode = mode::kFloatMode.put(rsrc1::kFloatMode.get(dispatch_.rsrc1)) |
              mode::kDx10Clamp.put(rsrc1::kDx10Clamp.get(dispatch_.rsrc1)) |
              mode::kIeee.put(rsrc1::kIeeeMode.get(dispatch_.rsrc1));
  wave.scc = true;
  wave.clock = 0;
  wave.flatScratch = dispatch_.chip->has(target::Feature::ArchitectedScratch) ? wave.scratchAddress : junkWord(0);
  wave.scoreboard.clear();
  fillWithJunk(std::as_writable_bytes(std::span(wave.scalars)));
  fillWithJunk(std::as_writable_bytes(std::span(wave.vgprs)));
  fillWithJunk(wave.scratch);
  steps_[index] = &program_.at(dispatch_.codeAddress);
}

void Workgroup::setSystemSgprs(Wave& wave, uint32_t index) const {
  uint32_t* next = std::copy_n(dispatch_.userData.data(), rsrc2::kUserSgprs.get(dispatch_.rsrc2), wave.scalars.data());
  for (unsigned axis = 0; axis < 3; ++axis)
    if (rsrc2::kWorkgroupIdEnable.get(dispatch_.rsrc2) >> axis & 1) *next++ = id_[axis];
  if (rsrc2::kWorkgroupInfoEnable.get(dispatch_.rsrc2)) {
    using namespace target::workgroup_info;
    *next++ = kWaveCount.put(waveCount_) | kWaveIndex.put(index) | kFirstWave.put(index == 0);
  }
  if (rsrc2::kScratchEnable.get(dispatch_.rsrc2) && !dispatch_.chip->has(target::Feature::ArchitectedScratch))
    *next = uint32_t(wave.scratchAddress - dispatch_.scratchAddress);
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

  // A barrier does not wait for waves that have ended.
  unfinished_ = waveCount_ - std::ranges::count(waves, Wave::State::Ended, &Wave::state);
  const bool release = std::ranges::count(waves, Wave::State::AtBarrier, &Wave::state) == unfinished_;
  for (Wave& wave : waves)
    if (wave.state == (release ? Wave::State::AtBarrier : Wave::State::Sleeping)) wave.state = Wave::State::Running;
  return std::nullopt;
}

void Workgroup::runWave(Wave& wave, Step*& step) {
  const uint64_t start = wave.clock;
  const uint64_t stop = start + std::min<uint64_t>(kInstructionsPerTurn, settings_.instructionBudget - instructions_);
  wave.polled = false;
  while (wave.state == Wave::State::Running && wave.clock < stop) {
    if (step->exportWait != isa::Wait::kNoWait) [[unlikely]]
      wave.scoreboard.waitForExports(step->exportWait);
    if (wave.scoreboard.mayConflict(step->touched)) [[unlikely]]
      checkWaits(wave, *step);
    wave.pc = step->end;
    step->action(wave);
    ++wave.clock;
    if (wave.state != Wave::State::Ended) step = &program_.after(*step, wave.pc);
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
