// Threads take workgroups in order. After a fault the earlier workgroups still run to their end, so the fault that is
// reported does not depend on timing.
#include "emulator/dispatch.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "emulator/workgroup.h"
#include "support/diagnostic.h"
#include "support/float_environment.h"
#include "target/registers.h"

namespace wavecc::emulator {
namespace {

constexpr uint32_t kLargestWorkgroup = 1024;
constexpr BitField kRsrc1SaturateHalfOverflow{26, 1};
constexpr BitField kRsrc2DynamicVgprs{6, 1};
constexpr uint32_t kFixedSgprCount = 96;

// A thread takes on another workgroup when all that it has seem to be waiting for one.
constexpr uint32_t kWorkgroupsPerThread = 4;
constexpr uint32_t kPollingTurnsBeforeAnother = 64;

uint64_t groupTotal(const Dispatch& dispatch) {
  uint64_t total = 0;
  if (__builtin_mul_overflow(uint64_t{dispatch.groupCount[0]} * dispatch.groupCount[1], dispatch.groupCount[2], &total))
    failInvalid(Origin::Unknown, "the dispatch has more workgroups than can be counted");
  return total;
}

uint32_t threadCount(const Dispatch& dispatch, const Settings& settings) {
  static const uint32_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  return std::min<uint64_t>(settings.threads ? settings.threads : cores, groupTotal(dispatch));
}

void require(bool condition, std::string_view what) {
  if (!condition) failInvalid(Origin::Unknown, "the hardware cannot launch this dispatch: {}", what);
}

void checkShape(const Dispatch& dispatch) {
  require(dispatch.chip != nullptr, "it names no chip");
  require(dispatch.waveSize == 32 || dispatch.waveSize == 64, "the wave size is neither 32 nor 64");
  require(dispatch.waveSize == 64 || dispatch.chip->has(target::Feature::Wave32), "the chip has no wave32");
  uint64_t lanes = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    lanes *= dispatch.workgroupSize[axis];
    require(lanes >= 1 && lanes <= kLargestWorkgroup, "a workgroup must have from 1 to 1024 lanes");
    require(dispatch.lastGroupSize[axis] <= dispatch.workgroupSize[axis], "the last workgroup is larger than the rest");
  }
}

void checkRegisters(const Memory& memory, const Dispatch& dispatch, const Settings& settings) {
  using namespace target::rsrc2;
  const target::Limits& limits = dispatch.chip->limits;
  require(dispatch.codeAddress % 256 == 0, "the code is not aligned to 256 bytes");
  require(declaredVgprs(dispatch).total() <= limits.vgprs, "it declares too many VGPRs");
  require(kUserSgprs.get(dispatch.rsrc2) <= limits.computeUserSgprs, "it declares too many user SGPRs");
  require(kLdsBlocks.get(dispatch.rsrc2) * ldsBlockBytes(*dispatch.chip) <= limits.ldsPerWorkgroup,
          "it declares too much LDS");
  require(!dispatch.chip->has(target::Erratum::FixedSgprCount) || declaredSgprs(dispatch) == kFixedSgprCount,
          "the chip sets up its SGPRs only if there are 96");
  require((settings.trapHandler.code | settings.trapHandler.memory) % 256 == 0,
          "TBA or TMA is not aligned to 256 bytes");
  if (dispatch.chip->has(target::Feature::IdsInTrapTemporaries) && kRsrc2DynamicVgprs.get(dispatch.rsrc2))
    failUnsupported(Origin::Unknown, "the emulator lacks dynamic VGPRs");
  if (kRsrc1SaturateHalfOverflow.get(dispatch.rsrc1))
    failUnsupported(Origin::Unknown, "the emulator lacks the FP16_OVFL mode");
  memory.view(dispatch.codeAddress, 4);
  if (const uint64_t bytes = scratchBytesNeeded(dispatch, settings)) {
    require(dispatch.scratchBytesPerWave % limits.scratchGranule == 0, "a wave's scratch is not in whole granules");
    require(bytes <= UINT32_MAX, "its scratch is over 4 GiB");
    memory.view(dispatch.scratchAddress, bytes);
  }
}

class Dispatcher {
 public:
  Dispatcher(const Memory& memory, const Dispatch& dispatch, const Settings& settings)
      : memory_(memory), dispatch_(dispatch), settings_(settings), end_(groupTotal(dispatch)) {}

  Result run() {
    std::vector<std::future<uint64_t>> others;
    for (uint32_t i = 1; i < threadCount(dispatch_, settings_); ++i)
      others.push_back(std::async(std::launch::async, &Dispatcher::work, this));
    uint64_t instructions = work();
    for (std::future<uint64_t>& other : others) instructions += other.get();
    return {instructions, std::move(fault_)};
  }

 private:
  // Gives the number of instructions that this thread executed.
  uint64_t work() {
    const DefaultFloatEnvironment environment;
    Program program(memory_, dispatch_, settings_);
    std::deque<Workgroup> places;
    std::vector<Workgroup*> running, idle;
    uint64_t instructions = 0;
    uint32_t pollingTurns = 0;

    while (true) {
      if (running.empty() || (pollingTurns >= kPollingTurnsBeforeAnother && running.size() < kWorkgroupsPerThread)) {
        pollingTurns = 0;
        if (const uint64_t index = next_++; index < end_) {
          if (idle.empty()) idle.push_back(&places.emplace_back(memory_, dispatch_, settings_, program, slots_++));
          running.push_back(idle.back());
          idle.pop_back();
          running.back()->launch(index);
        }
        if (running.empty()) return instructions;
      }
      std::erase_if(running, [&](Workgroup* group) {
        if (advance(*group)) return false;
        instructions += group->instructions();
        idle.push_back(group);
        pollingTurns = 0;
        return true;
      });
      pollingTurns += std::ranges::any_of(running, &Workgroup::polled);
    }
  }

  // Gives whether the workgroup has more to do.
  bool advance(Workgroup& group) {
    std::optional<Fault> found = group.takeTurns();
    if (!found) return !group.ended() && group.index() < end_;
    const std::scoped_lock lock(mutex_);
    if (group.index() < end_) {
      end_ = group.index();
      fault_ = std::move(found);
    }
    return false;
  }

  const Memory& memory_;
  const Dispatch& dispatch_;
  const Settings& settings_;
  std::atomic<uint64_t> next_ = 0;
  std::atomic<uint64_t> end_;  // The number of workgroups, or the index of the first that has faulted.
  std::atomic<uint32_t> slots_ = 0;
  std::mutex mutex_;
  std::optional<Fault> fault_;
};

}  // namespace

std::string Fault::message() const {
  return fmt::format("{} (`{}` at offset {:#x}, workgroup {},{},{}, wave {}{})", cause, instruction, offset,
                     workgroup[0], workgroup[1], workgroup[2], wave, lane ? fmt::format(", lane {}", *lane) : "");
}

uint64_t scratchBytesNeeded(const Dispatch& dispatch, const Settings& settings) {
  checkShape(dispatch);
  const uint64_t resident = uint64_t{threadCount(dispatch, settings)} * kWorkgroupsPerThread;
  return std::min(resident, groupTotal(dispatch)) * scratchBytesPerWorkgroup(dispatch);
}

Result run(Memory& memory, const Dispatch& dispatch, const Settings& settings) {
  checkShape(dispatch);
  checkRegisters(memory, dispatch, settings);
  return Dispatcher(memory, dispatch, settings).run();
}

}  // namespace wavecc::emulator
