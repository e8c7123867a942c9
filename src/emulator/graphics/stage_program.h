// The program of one hardware stage, and a place where its workgroups run one after another.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "emulator/graphics/draw.h"
#include "emulator/wave/stage_port.h"
#include "emulator/workgroup.h"
#include "target/graphics_registers.h"

namespace wavecc::emulator {

constexpr uint32_t kMostStageLanes = 256;

// What all parts of the pipeline share during one draw.
struct DrawContext {
  Memory& memory;
  const Draw& draw;
  const Settings& settings;
  const target::Chip& chip;
  const target::RegisterFile& registers;
  DrawResult result;
};

// Throws the Error for registers that the hardware could not draw with.
void requireState(bool condition, std::string_view what);

// Faults the instruction that is running.
template <typename... Arguments>
void requireExport(bool condition, fmt::format_string<Arguments...> format, Arguments... arguments) {
  if (!condition) throwFault(Fault::Kind::Export, kWholeWave, format, fmt::make_format_args(arguments...));
}

// From a stage's bit that asks for wave32.
uint32_t waveSizeOf(const target::Chip& chip, bool isNarrow);

struct StageShape {
  target::ProgramKind kind;
  uint32_t waveSize;
  uint32_t mostLanes;
};

class StageProgram {
 public:
  // Workgroups that run at the same time need different slots.
  StageProgram(const DrawContext& context, const StageShape& shape, uint32_t slot = 0);
  StageProgram(const StageProgram&) = delete;
  StageProgram& operator=(const StageProgram&) = delete;

  uint32_t rsrc1() const { return dispatch_.rsrc1; }
  uint32_t rsrc2() const { return rsrc2_; }
  bool isMerged() const { return registers_.pointer != 0; }

  // HS goes on with what LS has left there.
  void shareLds(StageProgram& earlier) { lds_ = earlier.ownLds_; }

  // The SGPR with which a wave finds its part of the scratch memory, if the program needs one.
  std::optional<uint32_t> scratchOffset(const Wave& wave) const;
  // Of a stage that is not merged: puts these after the user's, and the scratch offset last.
  void setSystemSgprs(Wave& wave, std::span<const uint32_t> values) const;

  // Runs a workgroup to its end, and gives its number of instructions. `setInputs` gets each wave once that has its
  // user data. Throws a WaveFault that says where.
  uint64_t run(uint64_t index, uint32_t lanes, StagePort& port, const std::function<void(Wave&)>& setInputs);

 private:
  const DrawContext& context_;
  StageShape shape_;
  const target::ProgramRegisters& registers_;
  uint32_t rsrc2_;
  uint32_t userSgprs_;
  Dispatch dispatch_;
  std::vector<std::byte> ownLds_;
  std::span<std::byte> lds_ = ownLds_;
  std::array<uint32_t, target::kMergedSystemSgprs + target::kGraphicsUserSgprs> initialSgprs_{};
  Program program_;
  Workgroup workgroup_;
};

// The SGPR that tells a wave of a merged stage how many lanes each half of its program has.
uint32_t mergedLaneCounts(const Wave& wave, uint32_t firstHalfLanes, uint32_t secondHalfLanes);

// More bits of that SGPR, in a geometry stage of so many waves.
inline uint32_t mergedWavePlace(const Wave& wave, uint32_t waves) { return wave.number << 24 | waves << 28; }

// Those lanes of a wave that are among the workgroup's first `count`.
LanesOf lanesBelow(const Wave& wave, uint32_t count);

// A stage that is not merged starts with just those lanes active.
inline void activateLanesBelow(Wave& wave, uint32_t count) {
  wave.writeScalar(isa::Operand::ExecLo, 2, lanesBelow(wave, count).mask);
}

// A lane's number in its workgroup.
inline uint32_t groupLane(const Wave& wave, uint32_t lane) { return wave.number * wave.size + lane; }

// An input beyond the declared VGPRs is dropped.
inline void setInput(Wave& wave, uint32_t vgpr, uint32_t lane, uint32_t value) {
  if (vgpr < wave.vgprCounts.own) wave.lane(isa::vgpr(vgpr), lane) = value;
}

}  // namespace wavecc::emulator
