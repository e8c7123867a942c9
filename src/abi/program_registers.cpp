#include "abi/program_registers.h"

#include <algorithm>

#include "abi/compute_arguments.h"
#include "target/occupancy.h"
#include "target/registers.h"

namespace wavecc::abi {
namespace {

using target::Feature;

constexpr uint32_t kMostWorkgroupLanes = 1024;
constexpr uint32_t kScratchSizeRange = 1U << 23;  // What the per-wave size in COMPUTE_TMPRING_SIZE can span.
constexpr uint32_t kPrefetchLineBytes = 128;
constexpr uint32_t kKeepDenormals = 3;
constexpr uint32_t kRoundToZero = 3;

uint32_t scratchBytesPerWave(uint32_t bytesPerLane, uint32_t waveSize, const target::Chip& chip) {
  const uint32_t most = (kScratchSizeRange - chip.limits.scratchGranule) / waveSize;
  if (bytesPerLane > most)
    failUnsupported(Origin::Unknown, "the shader needs {} bytes of scratch memory for each lane, but {} has {}",
                    bytesPerLane, chip.name, most);
  return roundUp(roundUp(bytesPerLane, 4) * waveSize, chip.limits.scratchGranule);
}

// A shader's workgroup stays on one compute unit, which makes its barriers cheaper. A kernel has the modes that LLVM
// sets.
uint32_t makeRsrc1(const ir::Shader& shader, const ProgramRegisters& resources, const target::Chip& chip) {
  using namespace target::rsrc1;
  const bool isKernel = shader.stage == ir::Stage::Kernel;
  uint32_t bits = kVgprBlocks.put(divideRoundingUp(resources.vgprs, vgprBlock(shader.waveSize)) - 1) |
                  kRound32.put(shader.floatMode.roundToZero32 ? kRoundToZero : 0) |
                  kRound16And64.put(shader.floatMode.roundToZero16And64 ? kRoundToZero : 0) |
                  kDenormals32.put(shader.floatMode.keepDenormals32 ? kKeepDenormals : 0) |
                  kDenormals16And64.put(shader.floatMode.keepDenormals16And64 ? kKeepDenormals : 0);
  if (chip.has(Feature::AllocatedSgprs)) bits |= kSgprBlocks.put(resources.allocatedSgprs / kSgprBlock - 1);
  if (chip.has(Feature::IeeeModeBit)) bits |= kDx10Clamp.put(1) | kIeeeMode.put(isKernel);
  if (chip.has(Feature::WorkgroupProcessors))
    bits |= kMemoryOrdered.put(1) | kWgpMode.put(isKernel) | kForwardProgress.put(isKernel);
  return bits;
}

uint32_t makeRsrc2(const Arguments& arguments, uint32_t userSgprs, const ProgramRegisters& resources,
                   const target::Chip& chip) {
  using namespace target::rsrc2;
  uint32_t bits = 0;
  uint32_t lastLocalId = 0;
  for (const Argument& argument : arguments) {
    if (argument.isVgpr()) lastLocalId = argument.index;
    if (argument.kind == ArgumentKind::WorkgroupId) bits |= kWorkgroupIdEnable.put(1U << argument.index);
    if (argument.kind == ArgumentKind::WorkgroupInfo && !chip.has(Feature::IdsInTrapTemporaries))
      bits |= kWorkgroupInfoEnable.put(1);
  }
  return bits | kScratchEnable.put(resources.scratchBytesPerWave != 0) | kUserSgprs.put(userSgprs) |
         kLocalIdCount.put(lastLocalId) | kLdsBlocks.put(resources.ldsBytes / ldsBlockBytes(chip));
}

uint32_t makeRsrc3(const Demand& demand, const target::Chip& chip) {
  using namespace target::rsrc3;
  const BitField lines = prefetchLines(chip);
  return kSharedVgprBlocks.put(divideRoundingUp(demand.sharedVgprs, target::rsrc3::kSharedVgprBlock)) |
         lines.put(std::min(divideRoundingUp(demand.executableBytes, kPrefetchLineBytes), lines.largest()));
}

}  // namespace

void checkLaunchable(const ir::Shader& shader, const target::Chip& chip) {
  if (shader.stage > ir::Stage::Kernel) failUnsupported(Origin::Unknown, "only compute shaders are supported");
  const auto [x, y, z] = shader.workgroupSize;
  if (std::min({x, y, z}) == 0) failInvalid(Origin::Unknown, "a workgroup of {} x {} x {} is empty", x, y, z);
  if (std::max({x, y, z}) > kMostWorkgroupLanes || shader.workgroupLanes() > kMostWorkgroupLanes)
    failUnsupported(Origin::Unknown, "a workgroup of {} x {} x {} is larger than the {} lanes that {} can launch", x, y,
                    z, kMostWorkgroupLanes, chip.name);
  if (shader.sharedBytes > chip.limits.ldsPerWorkgroup)
    failUnsupported(Origin::Unknown, "the shader needs {} bytes of shared memory, but {} has {} bytes of LDS",
                    shader.sharedBytes, chip.name, chip.limits.ldsPerWorkgroup);
}

ProgramRegisters allocateResources(const ir::Shader& shader, const Demand& demand, const target::Chip& chip) {
  ProgramRegisters registers{
      // A granule that does not divide the most that a wave can name would round past it.
      .vgprs = std::min<uint32_t>(target::allocatedVgprs(chip, shader.waveSize, demand.vgprs), chip.limits.vgprs),
      .sharedVgprs = roundUp(demand.sharedVgprs, target::rsrc3::kSharedVgprBlock),
      .ldsBytes = roundUp(shader.sharedBytes, chip.limits.ldsGranule),
      .scratchBytesPerWave = scratchBytesPerWave(demand.scratchBytes, shader.waveSize, chip),
      .allocatedSgprs =
          target::allocatedSgprs(chip, demand.sgprs, demand.scratchBytes && chip.has(Feature::SegmentAddressing))};

  const uint32_t most = target::vgprsForWaves(
      chip, shader.waveSize, target::wavesNeededPerSimd(chip, shader.waveSize, shader.workgroupLanes()));
  if (demand.vgprs > most || registers.vgprs + registers.sharedVgprs > chip.limits.vgprs)
    failInternal(Origin::Unknown, "a workgroup cannot launch with {} VGPRs and {} shared ones", demand.vgprs,
                 demand.sharedVgprs);

  registers.rsrc1 = makeRsrc1(shader, registers, chip);
  return registers;
}

ProgramRegisters computeProgramRegisters(const ir::Shader& shader, const Arguments& arguments, const Demand& demand,
                                         const target::Chip& chip) {
  // The hardware fills the arguments' registers, whether or not the code reads them.
  Demand launched = demand;
  for (const Argument& argument : arguments)
    if (!argument.isVgpr() && argument.firstRegister < chip.limits.sgprs)
      launched.sgprs = std::max<uint32_t>(launched.sgprs, argument.firstRegister + argument.dwords);
  ProgramRegisters registers = allocateResources(shader, launched, chip);
  registers.rsrc2 = makeRsrc2(arguments, userSgprCount(arguments, shader.waveSize, chip), registers, chip);
  if (demand.traps) registers.rsrc2 |= target::rsrc2::trapBits(chip);
  registers.rsrc3 = makeRsrc3(demand, chip);
  return registers;
}

}  // namespace wavecc::abi
