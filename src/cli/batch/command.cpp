// wavecc batch
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "cli/batch/results.h"
#include "cli/batch/workload.h"

namespace wavecc::cli {
namespace {

// In a container, these may be fewer than the machine has.
uint32_t usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

Status batchCommand(const Options& options) {
  for (const std::string& input : options.inputs)
    if (options.batch.csv) requireUsableOutput(*options.batch.csv, input);
  const Workload workload(options);
  const size_t count = workload.size();
  BatchResults results(options, count);
  std::atomic<size_t> next = 0;
  const auto work = [&](const runner::Compiler& compiler) {
    for (size_t index = next++; index < count; index = next++) results.add(index, workload.process(index, compiler));
  };
  std::vector<std::jthread> threads(std::min<size_t>(options.threads ? options.threads : usableCores(), count));
  for (std::jthread& thread : threads) thread = std::jthread(work, createCompiler(options.compiler));
  threads.clear();
  return results.finish();
}

}  // namespace wavecc::cli
