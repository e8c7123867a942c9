#include "emulator/graphics/stage_program.h"

#include <algorithm>

#include "emulator/wave/junk.h"
#include "support/diagnostic.h"
#include "target/registers.h"
#include "target/state_registers.h"

namespace wavecc::emulator {
namespace {

using namespace target;

// In the order of ProgramKind.
constexpr std::string_view kStageNames[] = {"local", "hull", "export", "geometry", "vertex", "pixel"};

void describeScratch(const DrawContext& context, Dispatch& dispatch) {
  const uint32_t size = context.registers.get(spi_tmpring_size::kAddress);
  requireState(spi_tmpring_size::kWaves.get(size) >= kResidentWaves, "SPI_TMPRING_SIZE has room for too few waves");
  dispatch.scratchBytesPerWave = spi_tmpring_size::kWaveGranules.get(size) * context.chip.limits.scratchGranule;
  dispatch.scratchAddress = context.chip.has(Feature::ArchitectedScratch)
                                ? context.registers.getPointer({kSpiGfxScratchBase}, {kSpiGfxScratchBase + 4})
                                : context.draw.scratchAddress;
}

// The waves of a stage differ from those of a dispatch only in their inputs.
Dispatch describeAsDispatch(const DrawContext& context, const StageShape& shape) {
  const RegisterFile& registers = context.registers;
  const ProgramRegisters& program = programRegisters(context.chip, shape.kind);
  const uint32_t second = registers.get(program.rsrc2);
  const uint32_t shared = context.chip.has(Feature::SharedVgprs) ? rsrc2_graphics::kSharedVgprBlocks.get(second) : 0;
  Dispatch dispatch = {
      .chip = &context.chip,
      .codeAddress = registers.getPointer({program.code}, {program.codeHigh}),
      .rsrc1 = registers.get(program.rsrc1),
      .rsrc2 = (second & (rsrc2::kScratchEnable.put(1) | rsrc2::kTrapPresent.put(1))) |
               rsrc2::kMemoryViolationEnable.put(memoryViolationEnable(context.chip, shape.kind).get(second)),
      .rsrc3 = rsrc3::kSharedVgprBlocks.put(shared),
      .waveSize = shape.waveSize,
      .workgroupSize = {shape.mostLanes, 1, 1}};
  requireState(declaredVgprs(dispatch).total() <= context.chip.limits.vgprs, "a program declares too many VGPRs");
  context.memory.view(dispatch.codeAddress, 4);
  if (rsrc2::kScratchEnable.get(second)) describeScratch(context, dispatch);
  return dispatch;
}

uint32_t lanesInWave(const Wave& wave, uint32_t count) {
  return std::min(count - std::min(count, groupLane(wave, 0)), wave.size);
}

}  // namespace

std::string_view stageName(ProgramKind kind) { return kStageNames[uint32_t(kind)]; }

void requireState(bool condition, std::string_view what) {
  if (!condition) failInvalid(Origin::Unknown, "the hardware cannot draw with these registers: {}", what);
}

uint32_t waveSizeOf(const Chip& chip, bool isNarrow) {
  requireState(!isNarrow || chip.has(Feature::Wave32), "this chip has no wave32");
  return isNarrow ? 32 : 64;
}

StageProgram::StageProgram(const DrawContext& context, const StageShape& shape, uint32_t slot)
    : context_(context),
      shape_(shape),
      registers_(programRegisters(context.chip, shape.kind)),
      rsrc2_(context.registers.get(registers_.rsrc2)),
      userSgprs_(rsrc2::kUserSgprs.get(rsrc2_) | registers_.rsrc2UserSgprsHigh.get(rsrc2_) << rsrc2::kUserSgprs.width),
      dispatch_(describeAsDispatch(context, shape)),
      ownLds_(size_t{registers_.rsrc2LdsBlocks.get(rsrc2_)} * registers_.ldsBlockBytes),
      program_(context.memory, dispatch_, context.settings),
      workgroup_(context.memory, dispatch_, context.settings, program_, slot) {
  requireState(userSgprs_ <= registers_.userSgprs, "a program declares too many user SGPRs");
  requireState(ownLds_.size() <= context.chip.limits.ldsPerWorkgroup, "a program declares too much LDS");

  // A program may have user SGPRs that it never reads, so a missing one is only junk.
  fillWithJunk(std::as_writable_bytes(std::span(initialSgprs_)));
  const auto load = [&](uint32_t sgpr, uint32_t address) {
    if (context.registers.has(address)) initialSgprs_[sgpr] = context.registers.get(address);
  };
  const uint32_t first = isMerged() ? kMergedSystemSgprs : 0;
  for (uint32_t i = 0; i < 2 && isMerged(); ++i) load(i, registers_.pointer + 4 * i);
  for (uint32_t i = 0; i < userSgprs_; ++i) load(first + i, registers_.userData + 4 * i);
}

std::optional<uint32_t> StageProgram::scratchOffset(const Wave& wave) const {
  if (!rsrc2::kScratchEnable.get(dispatch_.rsrc2) || context_.chip.has(Feature::ArchitectedScratch))
    return std::nullopt;
  return uint32_t(wave.scratchAddress - dispatch_.scratchAddress);
}

void StageProgram::setSystemSgprs(Wave& wave, std::span<const uint32_t> values) const {
  uint32_t* next = std::ranges::copy(values, &wave.scalars[userSgprs_]).out;
  *next = scratchOffset(wave).value_or(*next);
}

uint64_t StageProgram::run(uint64_t index, uint32_t lanes, StagePort& port,
                           const std::function<void(Wave&)>& setInputs) {
  fillWithJunk(ownLds_);
  for (Wave& wave : workgroup_.launchBare(index, divideRoundingUp(lanes, shape_.waveSize))) {
    wave.port = &port;
    wave.lds = lds_;
    wave.globalShare = context_.draw.globalDataShare;
    std::ranges::copy(initialSgprs_, wave.scalars.begin());
    setInputs(wave);
  }
  while (!workgroup_.ended()) {
    if (std::optional<Fault> found = workgroup_.takeTurns()) {
      found->cause = fmt::format("{} stage: {}", stageName(shape_.kind), found->cause);
      throw WaveFault(std::move(*found));
    }
  }
  return workgroup_.instructions();
}

uint32_t mergedLaneCounts(const Wave& wave, uint32_t firstHalfLanes, uint32_t secondHalfLanes) {
  return lanesInWave(wave, firstHalfLanes) | lanesInWave(wave, secondHalfLanes) << 8;
}

LanesOf lanesBelow(const Wave& wave, uint32_t count) { return {lowBits(lanesInWave(wave, count))}; }

}  // namespace wavecc::emulator
