#include "abi/compute_arguments.h"

#include <bit>

#include "abi/resource_arguments.h"
#include "target/registers.h"

namespace wavecc::abi {
namespace {

using enum ArgumentKind;
using ir::SystemValue;
using target::Feature;

uint8_t trapTemporaryOf(const Argument& argument) {
  using namespace target::trap_temporaries;
  return argument.kind == WorkgroupInfo ? kWaveInfo : argument.index ? kWorkgroupIdsYz : kWorkgroupIdX;
}

class Chooser {
 public:
  Chooser(const ir::Shader& shader, const Usage& usage, const target::Chip& chip)
      : shader_(shader), usage_(usage), chip_(chip), arguments_(*shader.arena) {}

  Arguments forShader() {
    if (ownScratchSetUp_) addArgument(arguments_, ScratchBase);
    const uint32_t counts = dimensionsOf(SystemValue::WorkgroupCountX);
    addResourceArguments(arguments_, usage_,
                         chip_.limits.computeUserSgprs - 2 * ownScratchSetUp_ - std::popcount(counts));
    addArguments(arguments_, WorkgroupCount, counts);
    return finish(dimensionsOf(SystemValue::WorkgroupIdX));
  }

  Arguments forKernel(bool hasArgumentBlock) {
    if (ownScratchSetUp_) arguments_.push({ScratchBase, 0, 4, 0});
    if (hasArgumentBlock) addArgument(arguments_, KernelArguments);
    return finish(dimensionsOf(SystemValue::WorkgroupIdX) | 1);  // LLVM always asks for x.
  }

 private:
  Arguments finish(uint32_t workgroupIds) {
    placeUserSgprs(arguments_, 0);
    const uint32_t firstSystem = arguments_.size();
    addArguments(arguments_, WorkgroupId, workgroupIds);
    if (usage_.systemValues.has(SystemValue::SubgroupId) && shader_.workgroupLanes() > shader_.waveSize)
      addArgument(arguments_, WorkgroupInfo);
    if (ownScratchSetUp_) addArgument(arguments_, ScratchOffset);
    placeSystemSgprs(firstSystem);

    addLocalIds();
    return arguments_;
  }

  // One bit for each of the three values from `x` on that the code uses.
  uint32_t dimensionsOf(SystemValue x) const { return (usage_.systemValues.bits() >> unsigned(x)) & 7; }

  // They follow the user SGPRs, and any padding of those.
  void placeSystemSgprs(uint32_t first) {
    auto sgpr = uint8_t(userSgprCount(arguments_, shader_.waveSize, chip_));
    for (Argument& argument : arguments_.slice(first, arguments_.size() - first))
      argument.firstRegister = chip_.has(Feature::IdsInTrapTemporaries) ? trapTemporaryOf(argument) : sgpr++;
  }

  // The hardware gives x, or x and y, or all three.
  void addLocalIds() {
    uint32_t wanted = usage_.systemValues.has(SystemValue::LocalIndex) ? 7 : dimensionsOf(SystemValue::LocalIdX);
    for (unsigned dimension = 0; dimension < 3; ++dimension)
      if (shader_.workgroupSize[dimension] == 1) wanted &= ~(1U << dimension);
    const auto count = uint8_t(std::bit_width(wanted));
    if (count && chip_.has(Feature::PackedLocalIds)) {
      arguments_.push({PackedLocalIds, 0, 1, uint16_t(count - 1)});
      return;
    }
    for (uint8_t dimension = 0; dimension < count; ++dimension) arguments_.push({LocalId, dimension, 1, dimension});
  }

  const ir::Shader& shader_;
  const Usage& usage_;
  const target::Chip& chip_;
  Arguments arguments_;
  // Whether anything spills is known only after the arguments are fixed.
  bool ownScratchSetUp_ = !chip_.has(Feature::ArchitectedScratch);
};

}  // namespace

Arguments chooseComputeArguments(const ir::Shader& shader, const Usage& usage, const target::Chip& chip) {
  return Chooser(shader, usage, chip).forShader();
}

Arguments chooseKernelArguments(const ir::Shader& shader, const Usage& usage, const target::Chip& chip,
                                bool hasArgumentBlock) {
  return Chooser(shader, usage, chip).forKernel(hasArgumentBlock);
}

uint32_t userSgprCount(const Arguments& arguments, uint32_t waveSize, const target::Chip& chip) {
  uint32_t user = 0;
  uint32_t system = 0;
  for (const Argument& argument : arguments) {
    if (argument.isUserSgpr()) user += argument.dwords;
    if (argument.kind == WorkgroupId || argument.kind == WorkgroupInfo) ++system;
  }
  const uint32_t fewest = waveSize == 32 && chip.has(target::Erratum::SixteenInitialSgprs) ? 16 - system : 0;
  return user < fewest ? fewest : user;
}

}  // namespace wavecc::abi
