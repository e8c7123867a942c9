// Prints how many million wave32 instructions the emulator runs in a second of one core's time.
#include <fmt/core.h>

#include <ctime>
#include <fstream>
#include <sstream>

#include "emulator/kernel_launch.h"

namespace {

using namespace wavecc;

constexpr uint32_t kGroups = 16, kGroupLanes = 64, kRounds = 20'000;

double millionsPerSecond(const object::CodeObject& object, const object::Kernel& kernel, bool baselineHost) {
  emulator::Memory memory;
  const uint64_t data = memory.allocate("data", 4 * kGroups * kGroupLanes);
  const emulator::KernelLaunch launch = {
      .globalSize = {kGroups * kGroupLanes, 1, 1},
      .localSize = {kGroupLanes, 1, 1},
      .arguments = {emulator::ArgumentValue::of(data), emulator::ArgumentValue::of(kRounds)}};
  const uint64_t code = emulator::loadCodeObject(memory, object);

  const std::clock_t start = std::clock();
  const emulator::Result result =
      emulator::runKernel(memory, object, code, kernel, launch, {.threads = 1, .baselineHost = baselineHost});
  const double seconds = double(std::clock() - start) / CLOCKS_PER_SEC;
  if (result.fault) throw std::runtime_error(result.fault->message());
  return double(result.instructions) / seconds / 1e6;
}

}  // namespace

int main() try {
  fmt::print("{:8} {:14} {:>9} {:>14}\n", "GPU", "Workload", "This host", "Baseline host");
  for (const std::string gpu : {"gfx1030", "gfx1100"}) {
    std::ostringstream file;
    file << std::ifstream(WORKLOADS_FOLDER "/" + gpu + ".hsaco", std::ios::binary).rdbuf();
    const object::CodeObject object = object::readCodeObject(std::as_bytes(std::span(file.view())));
    for (const object::Kernel& kernel : object.kernels) {
      fmt::print("{:8} {:14} {:9.1f} {:14.1f}\n", gpu, kernel.name, millionsPerSecond(object, kernel, false),
                 millionsPerSecond(object, kernel, true));
    }
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
