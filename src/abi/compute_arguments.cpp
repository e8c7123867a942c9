#include "abi/compute_arguments.h"

#include <bit>

namespace wavecc::abi {
namespace {

using enum ArgumentKind;
using ir::SystemValue;
using target::Feature;

class Chooser {
 public:
  Chooser(const ir::Shader& shader, const Usage& usage, const target::Chip& chip)
      : shader_(shader), usage_(usage), chip_(chip), arguments_(*shader.arena) {}

  Arguments run() {
    // Whether anything spills is known only after the arguments are fixed.
    const bool ownScratchSetUp = !chip_.has(Feature::ArchitectedScratch);
    if (ownScratchSetUp) addSgprs(ScratchBase, 0, 2);
    if (usage_.needsDynamicDescriptors) addSgprs(DynamicDescriptors);
    addSets();
    addEach(WorkgroupCount, dimensionsOf(SystemValue::WorkgroupCountX));
    addPushConstants();

    const uint32_t firstSystem = arguments_.size();
    addEach(WorkgroupId, dimensionsOf(SystemValue::WorkgroupIdX));
    if (usage_.systemValues.has(SystemValue::SubgroupId) && shader_.workgroupLanes() > shader_.waveSize)
      addSgprs(WorkgroupInfo);
    if (ownScratchSetUp) addSgprs(ScratchOffset);
    placeSystemSgprs(firstSystem);

    addLocalIds();
    return arguments_;
  }

 private:
  // One bit for each of the three values from `x` on that the code uses.
  uint32_t dimensionsOf(SystemValue x) const { return (usage_.systemValues.bits() >> unsigned(x)) & 7; }
  int freeUserSgprs() const { return chip_.limits.computeUserSgprs - nextSgpr_; }

  void addSgprs(ArgumentKind kind, unsigned index = 0, uint8_t dwords = 1) {
    arguments_.push({kind, nextSgpr_, dwords, uint16_t(index)});
    nextSgpr_ += dwords;
  }

  // The lowest `most` of the indices whose bits are set.
  void addEach(ArgumentKind kind, uint64_t indices, int most = 64) {
    for (; indices && most > 0; indices &= indices - 1, --most) addSgprs(kind, std::countr_zero(indices));
  }

  void addSets() {
    const bool anyPushConstant = usage_.pushConstantDwords || usage_.needsPushConstantPointer;
    const int reserved = std::popcount(dimensionsOf(SystemValue::WorkgroupCountX)) + int{anyPushConstant};
    if (std::popcount(usage_.sets) + reserved <= freeUserSgprs()) {
      addEach(DescriptorSet, usage_.sets);
    } else {
      addSgprs(DescriptorSetTable);
    }
  }

  // Taking the lowest dwords leaves the rest together, for a few wide loads.
  void addPushConstants() {
    if (usage_.needsPushConstantPointer || std::popcount(usage_.pushConstantDwords) > freeUserSgprs())
      addSgprs(PushConstantPointer);
    addEach(PushConstant, usage_.pushConstantDwords, freeUserSgprs());
  }

  // They follow the user SGPRs, and any padding of those.
  void placeSystemSgprs(uint32_t first) {
    auto sgpr = uint8_t(userSgprCount(arguments_, shader_.waveSize, chip_));
    for (Argument& argument : arguments_.slice(first, arguments_.size() - first)) argument.firstRegister = sgpr++;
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
  uint8_t nextSgpr_ = 0;
};

}  // namespace

Arguments chooseComputeArguments(const ir::Shader& shader, const Usage& usage, const target::Chip& chip) {
  return Chooser(shader, usage, chip).run();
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
