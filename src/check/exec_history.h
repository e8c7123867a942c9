// What has happened to the exec mask along one path since a load.
//
// ACO leaves out two kinds of wait that a plain reading of the branches calls for. It takes a wave never to skip both
// sides of an if, and before gfx11 it lets other lanes use a register that is being loaded. This follows the scalar
// mask arithmetic far enough to recognise both.
#pragma once

#include <array>

#include "isa/accesses.h"

namespace wavecc::check {

class ExecHistory {
 public:
  ExecHistory() { at(isa::Operand::ExecLo) = Mask::HasAllLanes; }

  void step(const isa::Instruction& instruction, const isa::RegisterRanges& written);

  // Returns whether a wave with any lanes could take the branch.
  bool take(const isa::Instruction& branch);

  bool areLoadingLanesOff() const { return masks_[unsigned(isa::Operand::ExecLo)] == Mask::HasNoLanes; }

  bool operator==(const ExecHistory&) const = default;

 private:
  // Which of the loading lanes a scalar register has, if it is a lane mask.
  enum class Mask : uint8_t { FromBeforeLoad, HasAllLanes, HasNoLanes, Unknown };
  enum class Skipped : uint8_t { Nothing, ThenSide, ThenSideAndNowAtElse };

  static Mask both(Mask a, Mask b);
  static Mask opposite(Mask mask);
  Mask& at(isa::Operand operand) { return masks_[unsigned(operand)]; }
  Mask valueOf(isa::Operand operand) const;
  Mask resultOf(const isa::Instruction& instruction) const;

  std::array<Mask, unsigned(isa::Operand::Zero)> masks_{};
  Skipped skipped_ = Skipped::Nothing;
};

}  // namespace wavecc::check
