#include "drivers/vulkan/queue/queue.h"

#include "drivers/vulkan/api/entry_point.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/device/messages.h"

namespace wavecc::vulkan {

Queue::Queue(const HostMemory& memory, Device& parent)
    : Object(memory),
      device(parent),
      tableMemory_(parent.gpu, "push constants", sizeof(ShaderTables), emulator::Placement::Window) {}

VkResult Queue::submit(std::span<const Step> steps) {
  std::unique_lock lock(mutex_);
  if (!lost_) steps_.insert(steps_.end(), steps.begin(), steps.end());
  advance(lock);
  return lost_ ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

void Queue::set(Counter& counter, uint64_t value) {
  std::unique_lock lock(mutex_);
  counter = value;
  ++changes_;
  changed_.notify_all();
  advance(lock);
}

void Queue::advance(std::unique_lock<std::mutex>& lock) {
  if (advancing_) return;
  advancing_ = true;
  size_t done = 0;
  while (!lost_ && done < steps_.size()) {
    const uint64_t changesBefore = changes_;
    if (take(steps_[done], lock)) {
      ++done;
    } else if (changes_ == changesBefore) {
      break;
    }
  }
  steps_.erase(steps_.begin(), steps_.begin() + done);
  advancing_ = false;
  changed_.notify_all();
}

// Gives whether the step is done.
bool Queue::take(Step step, std::unique_lock<std::mutex>& lock) {
  if (step.kind == Step::Kind::Wait) return *step.counter >= step.value;
  if (step.kind == Step::Kind::Signal) {
    *step.counter = step.value;
    changed_.notify_all();
    return true;
  }
  lock.unlock();
  const bool done = resume(*step.commands);
  lock.lock();
  return done;
}

bool Queue::resume(const CommandBuffer& commands) noexcept {
  if (!execution_) {
    execution_.emplace(Execution{device, tableMemory_});
    execution_->tables() = {};  // A set that was never bound then faults.
    nextCommand_ = 0;
  }
  const auto lose = [this](const char* cause) {
    if (cause) report(device.physical.instance, {Severity::Error, "emulator", cause});
    lost_ = true;
  };
  try {
    for (const Command& command : commands.commands().subspan(nextCommand_)) {
      command.run(command.closure, *execution_);
      if (std::exchange(execution_->blocked, false)) return false;
      ++nextCommand_;
    }
  } catch (const Failure& failure) {
    lose(failure.result == VK_ERROR_DEVICE_LOST ? nullptr : "a command could not compile a prolog or an epilog");
  } catch (const OutOfGpuMemory&) {
    lose("a command ran out of device memory");
  } catch (const std::exception& error) {
    lose(error.what());
  }
  execution_.reset();
  return true;
}

}  // namespace wavecc::vulkan
