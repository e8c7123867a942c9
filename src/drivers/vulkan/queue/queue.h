// The one queue is a list of steps, done in order. It has no thread: whichever call lets the first step go on, a
// submission or a signal from the host, runs steps until one has to wait. So a program's runs repeat exactly.
#pragma once

#include <atomic>
#include <condition_variable>
#include <optional>

#include "drivers/vulkan/api/object.h"
#include "drivers/vulkan/commands/execution.h"

namespace wavecc::vulkan {

class CommandBuffer;

// The state of a fence, a timeline semaphore, an event or a query. Any thread may read it; Queue::set writes it.
using Counter = std::atomic<uint64_t>;

struct Step {
  enum class Kind : uint8_t { Wait, Run, Signal };

  Kind kind;
  Counter* counter = nullptr;
  uint64_t value = 0;
  const CommandBuffer* commands = nullptr;
};

class Queue : public Object<Queue, VkQueue> {
 public:
  Queue(const HostMemory& memory, Device& parent);

  // If this throws, it has taken none of the steps.
  VkResult submit(std::span<const Step> steps);
  void set(Counter& counter, uint64_t value);
  bool lost() const { return lost_; }

  // Gives VK_SUCCESS, VK_TIMEOUT or VK_ERROR_DEVICE_LOST.
  template <typename Condition>
  VkResult waitUntil(uint64_t nanoseconds, const Condition& holds) {
    constexpr uint64_t kCentury = uint64_t{1} << 62;  // Any more would overflow the clock.
    std::unique_lock lock(mutex_);
    const bool met = changed_.wait_for(lock, std::chrono::nanoseconds(std::min(nanoseconds, kCentury)),
                                       [&] { return lost_ || holds(); });
    return lost_ ? VK_ERROR_DEVICE_LOST : met ? VK_SUCCESS : VK_TIMEOUT;
  }

  VkResult waitIdle() {
    return waitUntil(UINT64_MAX, [this] { return steps_.empty(); });
  }

  Device& device;

 private:
  void advance(std::unique_lock<std::mutex>& lock);
  bool take(Step step, std::unique_lock<std::mutex>& lock);
  bool resume(const CommandBuffer& commands) noexcept;

  std::mutex mutex_;
  std::condition_variable changed_;
  HostVector<Step> steps_{host};
  uint64_t changes_ = 0;
  bool advancing_ = false;
  std::atomic<bool> lost_ = false;

  // Only the thread that is advancing touches these.
  const GpuAllocation tableMemory_;
  std::optional<Execution> execution_;
  size_t nextCommand_ = 0;
};

}  // namespace wavecc::vulkan
