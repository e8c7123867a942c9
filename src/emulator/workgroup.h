// A place where one workgroup after another runs: its waves, its LDS and its share of the scratch memory.
#pragma once

#include <vector>

#include "emulator/program.h"

namespace wavecc::emulator {

uint32_t wavesPerWorkgroup(const Dispatch& dispatch);

// Zero unless RSRC2 enables scratch.
uint64_t scratchBytesPerWorkgroup(const Dispatch& dispatch);

class Workgroup {
 public:
  // `slot` picks its share of the scratch memory.
  Workgroup(const Memory& memory, const Dispatch& dispatch, const Settings& settings, Program& program, uint32_t slot);

  // Sets the waves up for the workgroup at this place in the grid, counted along x first.
  void launch(uint64_t index);

  // Sets up waves whose registers, EXEC among them, hold only junk. A graphics stage gives them their inputs.
  std::span<Wave> launchBare(uint64_t index, uint32_t waveCount);

  // Lets each wave run for a short while, so that none can starve another.
  std::optional<Fault> takeTurns();

  uint64_t index() const { return index_; }
  uint64_t instructions() const { return instructions_; }
  bool ended() const { return unfinished_ == 0; }
  bool polled() const;

 private:
  void resetWave(uint32_t index);
  void setSystemSgprs(Wave& wave, uint32_t index) const;
  void setIdsInTrapTemporaries(Wave& wave) const;
  void setLocalIds(Wave& wave, uint32_t firstLane, const Extent& size) const;
  void runWave(Wave& wave, Step*& step);
  void runSteps(Wave& wave, Step*& step, uint64_t stop);
  void releaseBarriers();
  void checkWaits(const Wave& wave, const Step& step) const;

  const Dispatch& dispatch_;
  const Settings& settings_;
  Program& program_;
  std::vector<std::byte> lds_;
  std::vector<Wave> waves_;
  std::vector<Step*> steps_;  // The next of each wave.

  uint64_t index_ = 0;
  Extent id_{};
  uint32_t waveCount_ = 0;
  uint32_t unfinished_ = 0;
  uint64_t instructions_ = 0;
};

}  // namespace wavecc::emulator
