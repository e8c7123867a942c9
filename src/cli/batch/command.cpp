// wavecc batch
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "cli/batch/results.h"
#include "cli/batch/workload.h"
#include "cli/settings.h"

namespace wavecc::cli {
namespace {

// In a container, these may be fewer than the machine has.
uint32_t usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

Status batchCommand(const Options& options) {
  if (options.batch.csv) requireUsableOutputs({&*options.batch.csv, 1}, options);
  const Workload workload(options);
  if (options.batch.dumpFolder) makeFolder(*options.batch.dumpFolder);
  const size_t count = workload.size();
  BatchResults results(options, count);
  std::atomic<size_t> next = 0;
  const auto work = [&](const runner::Compiler& compiler) {
    for (size_t index = next++; index < count; index = next++) results.add(index, workload.process(index, compiler));
  };
  // A future hands on what its thread throws, as when memory runs out.
  std::vector<std::future<void>> threads(std::min<size_t>(options.threads ? options.threads : usableCores(), count));
  for (std::future<void>& thread : threads)
    thread = std::async(std::launch::async, work, createCompiler(options.compiler));
  for (std::future<void>& thread : threads) thread.get();
  return results.finish();
}

}  // namespace wavecc::cli
