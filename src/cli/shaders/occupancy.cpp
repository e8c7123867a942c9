#include "cli/shaders/occupancy.h"

#include <algorithm>

#include "analysis/occupancy.h"
#include "support/diagnostic.h"
#include "target/graphics_registers.h"
#include "target/registers.h"

namespace wavecc::cli {
namespace {

constexpr uint32_t kVccSgprs = 2;
constexpr uint32_t kLimitStep = 4;

// Tightens one request's limits after a compilation.
class Limits {
 public:
  Limits(uint32_t waves, uint32_t& sgprs, uint32_t& vgprs)
      : waves_(waves), sgprs_{sgprs, sgprs, WAVECC_FEWEST_SGPRS}, vgprs_{vgprs, vgprs, WAVECC_FEWEST_VGPRS} {}

  bool haveChanged() const { return sgprs_.next != sgprs_.tried || vgprs_.next != vgprs_.tried; }

  void fit(const std::string& name, const target::Chip& chip, const target::WaveResources& resources) {
    if (wavesPerSimd(chip, resources) >= waves_) return;
    const auto giveUp = [&](const std::string& reason) {
      failInvalid(Origin::Unknown, "{} cannot have {} waves on a SIMD of {}: {}", name, waves_, chip.name, reason);
    };
    if (waves_ > chip.limits.wavesPerSimd) giveUp(fmt::format("one holds at most {}", chip.limits.wavesPerSimd));
    const std::optional<target::WaveResources> room = analysis::roomFor(chip, resources, waves_);
    if (!room) giveUp(fmt::format("too few workgroups of {} lanes fit", resources.workgroupSize));
    if (resources.ldsBytes > room->ldsBytes)
      giveUp(fmt::format("it has {} bytes of LDS, and they allow {}", resources.ldsBytes, room->ldsBytes));
    if (resources.vgprs > room->vgprs && !vgprs_.lowerTo(room->vgprs))
      giveUp(fmt::format("it does not fit in {} VGPRs", room->vgprs));
    if (resources.sgprs > room->sgprs && !sgprs_.lowerTo(room->sgprs - kVccSgprs))
      giveUp(fmt::format("it does not fit in {} SGPRs", room->sgprs));
  }

 private:
  struct Limit {
    uint32_t& next;
    uint32_t tried;
    uint32_t fewest;

    // The hardware may add registers of its own, so a limit that ought to have been enough goes lower still.
    bool lowerTo(uint32_t room) {
      const uint32_t wanted = tried && tried <= room ? tried - kLimitStep : room;
      next = next ? std::min(next, wanted) : wanted;
      return wanted >= fewest;
    }
  };

  uint32_t waves_;
  Limit sgprs_;
  Limit vgprs_;
};

}  // namespace

target::WaveResources resourcesOf(const target::Chip& chip, uint32_t waveSize, uint32_t workgroupLanes,
                                  const wavecc_registers& registers, bool isGraphics) {
  target::WaveResources resources{waveSize, workgroupLanes, registers.vgprs, registers.lds_bytes};
  if (chip.has(target::Feature::SharedVgprs) && waveSize == 64) {
    const uint32_t blocks = isGraphics ? target::rsrc2_graphics::kSharedVgprBlocks.get(registers.rsrc2)
                                       : target::rsrc3::kSharedVgprBlocks.get(registers.rsrc3);
    resources.vgprs += blocks * target::rsrc3::kSharedVgprBlock / 2;  // Each takes half the room of a private one.
  }
  const uint32_t sgprs = (target::rsrc1::kSgprBlocks.get(registers.rsrc1) + 1) * target::rsrc1::kSgprBlock;
  resources.sgprs = allocatedSgprs(chip, sgprs - kVccSgprs, false);
  return resources;
}

target::WaveResources resourcesOf(const runner::Executable& executable) {
  const auto [x, y, z] = executable.workgroupSize;
  return resourcesOf(*target::findChip(executable.chip), executable.waveSize, std::max(x * y * z, 1U),
                     executable.registers, executable.graphics.has_value());
}

runner::Compilation compileForOccupancy(const runner::Compiler& compiler, runner::Request& request, uint32_t waves) {
  for (;;) {
    runner::Compilation compilation = compiler.compile(request);
    if (waves == 0) return compilation;
    Limits limits(waves, request.sgprLimit, request.vgprLimit);
    for (const runner::Executable& executable : compilation.executables)
      limits.fit("the " + executable.name, *target::findChip(executable.chip), resourcesOf(executable));
    if (!limits.haveChanged()) return compilation;
  }
}

runner::KernelCompilation compileForOccupancy(const runner::Compiler& compiler, runner::KernelRequest& request,
                                              uint32_t waves) {
  for (;;) {
    runner::KernelCompilation compilation = compileKernels(compiler, request);
    if (waves == 0) return compilation;
    Limits limits(waves, request.settings.sgpr_limit, request.settings.vgpr_limit);
    for (const runner::Kernel& kernel : compilation.kernels) {
      const target::Chip& chip = *target::findChip(compilation.chip);
      limits.fit(kernel.name, chip, resourcesOf(chip, kernel.waveSize, kernel.workgroupLimit, kernel.registers));
    }
    if (!limits.haveChanged()) return compilation;
  }
}

}  // namespace wavecc::cli
