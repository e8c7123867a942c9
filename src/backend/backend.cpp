#include "backend/backend.h"

#include <algorithm>

#include "backend/emit/code.h"
#include "backend/fold/fold.h"
#include "backend/registers/spill.h"
#include "backend/schedule/dependences.h"
#include "backend/schedule/schedule.h"
#include "backend/scratch.h"
#include "backend/select/selection.h"
#include "support/bits.h"
#include "target/occupancy.h"

namespace wavecc::backend {
namespace {

// How many more VGPRs than it needs a shader may take to hide latency.
constexpr uint32_t kMostVgprsForLoads = 24;
constexpr uint32_t kMostVgprsForInterleaving = 8;
constexpr uint32_t kFewestAllocatableVgprs = 8;

// A full bank has no free runs for groups.
constexpr uint32_t withSlack(uint32_t registers) { return registers - registers / 8; }

class Compilation {
 public:
  Compilation(const ir::Function& source, const target::Chip& chip, const Options& options, WarningSink& warnings)
      : shader_(*source.shader),
        chip_(chip),
        options_(options),
        warnings_(warnings),
        function_(source.arena(), chip, shader_.waveSize),
        program_(emptyProgram(source.arena())) {
    program_.scratchBytes = shader_.scratchBytes;
  }

  Program run(const ir::Function& source, const abi::Arguments& arguments) {
    selectInstructions(source, arguments, options_.handedOn, function_);
    IdVector<Register, uint32_t> useCounts = removeDeadCode(function_);
    endPass("select");
    if (options_.optimise) {
      foldLaneMoves(function_, useCounts);
      foldFields(function_, useCounts);
      endPass("fold");
    }
    std::optional<Liveness> liveness(std::in_place, function_);
    list("selection");
    endPass("liveness");

    if (options_.optimise) schedule(*liveness, useCounts);

    const Allocation allocation = spillAndAllocate(liveness);
    if (options_.validate) validate(function_, allocation);
    endPass("allocate");

    Code code = lowerToMachine(function_, allocation, arguments, options_, program_);
    simplifyBranches(code);
    if (options_.optimise) pairInstructions(code);
    endPass("machine");
    insertWaits(code);
    if (options_.optimise) mergeWaits(code);
    endPass("waits");
    yieldAfterExports(code);
    avoidHazards(code);
    if (options_.optimise) formClauses(code);
    endPass("hazards");
    code.hintsDelays = options_.optimise && chip_.has(target::Feature::AluDelayHints);
    assemble(code, shader_.constantData, program_);
    endPass("assemble");
    return program_;
  }

 private:
  void list(const char* pass) {
    if (options_.listing) *options_.listing += fmt::format("; after {}\n{}\n", pass, print(function_));
  }

  void endPass(const char* name) const {
    if (options_.clock) options_.clock->endPass(name);
  }

  // All of a workgroup's waves must fit on one compute unit.
  uint32_t hardVgprLimit() const {
    const uint32_t waves = target::wavesNeededPerSimd(chip_, shader_.waveSize, shader_.workgroupLanes());
    const uint32_t limit = target::vgprsForWaves(chip_, shader_.waveSize, waves);
    return function_.sharedVgprs ? limit - target::allocatedVgprs(chip_, shader_.waveSize, function_.sharedVgprs)
                                 : limit;
  }

  // The VGPRs that lie above the allocated ones.
  uint32_t reservedVgprs(uint32_t scalarSlots) const {
    return function_.wholeWaveVgprs + divideRoundingUp(scalarSlots, shader_.waveSize) +
           (program_.spilledVgprs ? kSpareVgprs : 0);
  }

  Demand limits(uint32_t scalarSlots = 0) const {
    const auto within = [](uint32_t asked, uint32_t least, uint32_t most) {
      return asked ? std::min(std::max(asked, least), most) : most;
    };
    const uint32_t reserved = reservedVgprs(scalarSlots);
    const uint32_t fewest = reserved + std::max(kFewestAllocatableVgprs, function_.widestVgprs);
    if (fewest > hardVgprLimit())
      failUnsupported(Origin::Unknown, "{} scalar values are live at once, which is more than the VGPRs can hold",
                      scalarSlots);
    const uint32_t vgprs = std::max(within(options_.vgprLimit, kFewestVgprs, hardVgprLimit()), fewest);
    const uint32_t forScratch = program_.scratchBytes || program_.spilledVgprs ? scratchSgprCount(chip_) : 0;
    const uint32_t sgprs = within(options_.sgprLimit, kFewestSgprs, chip_.limits.sgprs) - kSpareSgprs - forScratch;
    return {roundDown(sgprs, std::max(forScratch, 2U)), vgprs - reserved};
  }

  // As many VGPRs as come free with the occupancy that the shader has anyway.
  Demand schedulingBudget(Demand peak) const {
    const Demand limit = limits();
    const uint32_t reserved = reservedVgprs(0);
    const uint32_t waves =
        target::wavesPerSimd(chip_, {shader_.waveSize, shader_.workgroupLanes(),
                                     std::min(peak.vgprs, limit.vgprs) + reserved, shader_.sharedBytes});
    const uint32_t free = target::vgprsForWaves(chip_, shader_.waveSize, std::max(waves, 1U)) - reserved;
    const uint32_t freeSgprs = target::sgprsForWaves(chip_, std::max(waves, 1U), false);
    return {withSlack(std::min(std::max(freeSgprs, peak.sgprs), limit.sgprs)),
            std::min(withSlack(std::min(free, limit.vgprs)), peak.vgprs + kMostVgprsForLoads)};
  }

  void schedule(Liveness& liveness, const IdVector<Register, uint32_t>& useCounts) {
    std::optional<Dependences> dependences;
    if (options_.validate) dependences.emplace(function_);
    Demand budget = schedulingBudget(liveness.peak());
    hoistLoads(function_, liveness, useCounts, budget);
    if (dependences) dependences->validate(function_);
    liveness.refresh();
    budget.vgprs = std::min(budget.vgprs, liveness.peak().vgprs + kMostVgprsForInterleaving);
    interleave(function_, liveness, budget);
    if (dependences) dependences->validate(function_);
    liveness.refresh();
    list("scheduling");
    endPass("schedule");
  }

  bool spillTo(std::optional<Liveness>& liveness, Bank bank, uint32_t target) {
    if (liveness->peak()[bank] <= target) return false;
    const Spills spills = spill(function_, *liveness, bank, target);
    if (spills.dwords == 0) return false;
    uint32_t& total = bank == Bank::Scalar ? program_.spilledSgprs : program_.spilledVgprs;
    if (total == 0) firstSpills_[unsigned(bank)] = spills.first;
    total += spills.dwords;
    liveness.emplace(function_);
    list("spilling");
    endPass("spill");
    return true;
  }

  // Each failure lowers the bank's target, so that the next attempt has longer free runs.
  Allocation spillAndAllocate(std::optional<Liveness>& liveness) {
    Demand margin;
    uint32_t scalarSlots = 0;
    for (;;) {
      const Demand limit = limits(scalarSlots);
      const auto target = [&](Bank bank) { return limit[bank] - std::min(limit[bank], margin[bank]); };
      if (spillTo(liveness, Bank::Scalar, target(Bank::Scalar)) ||
          spillTo(liveness, Bank::Vector, target(Bank::Vector)))
        continue;

      const uint32_t reserved = reservedVgprs(scalarSlots);
      const uint32_t rounded = target::allocatedVgprs(chip_, shader_.waveSize, liveness->peak().vgprs + reserved);
      const Allocation allocation =
          allocate(function_, *liveness, {limit.sgprs, std::min(rounded - reserved, limit.vgprs)}, limit);
      if (const std::optional<Bank> bank = allocation.exhausted) {
        if (margin[*bank] < limit[*bank]) {
          margin[*bank] = 2 * margin[*bank] + 1;
        } else if (*bank == Bank::Vector && limit.vgprs + reserved < hardVgprLimit()) {
          // Only what cannot be spilled is left: parameters that were hoisted before spills set VGPRs aside.
          function_.widestVgprs = limit.vgprs + 1;
        } else {
          failInternal(Origin::Unknown, "register allocation failed");
        }
      } else if (const uint32_t slots = allocation.used[unsigned(Bank::ScalarSlot)]; reservedVgprs(slots) > reserved) {
        scalarSlots = slots;
      } else {
        warnOfSpills(program_, firstSpills_, warnings_);
        return allocation;
      }
    }
  }

  const ir::Shader& shader_;
  const target::Chip& chip_;
  const Options& options_;
  WarningSink& warnings_;
  Function function_;
  Program program_;
  std::array<Origin, 2> firstSpills_{};
};

}  // namespace

Program compile(const ir::Function& function, const abi::Arguments& arguments, const target::Chip& chip,
                const Options& options, WarningSink& warnings) {
  Options chosen = options;
#ifndef NDEBUG
  chosen.validate = true;
#endif
  return Compilation(function, chip, chosen, warnings).run(function, arguments);
}

}  // namespace wavecc::backend
