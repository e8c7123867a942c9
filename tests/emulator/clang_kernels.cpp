#include "clang_kernels.h"

#include <dlfcn.h>
#include <ucontext.h>

#include <cstring>
#include <fstream>
#include <random>
#include <sstream>
#include <utility>

namespace wavecc::emulator {
namespace {

constexpr uint32_t kGroupLanes = 128, kGroups = 4, kWordCount = 16 * kGroupLanes * kGroups;
constexpr uint32_t kSeed = 0x1234567;

// A quarter of the words are edge cases as integers, halves, floats or the high halves of doubles.
const Words& input() {
  static const Words words = [] {
    const Words edges = {0,          0,          1,          0xffffffff, 0x80000000, 0x7fffffff, 0x7f800000,
                         0xff800000, 0x7fc00000, 0x7f7fffff, 0x00800000, 0x00001234, 0x3f800000, 0x7ff00000,
                         0x7fefffff, 0x000fffff, 0x7c00fc00, 0x7bff0001, 0x80007fff, 0x3c00bc00, 0x477ff000};
    std::mt19937 random(kSeed);  // NOLINT(bugprone-random-generator-seed): tests must be repeatable.
    Words made(kWordCount);
    for (uint32_t& word : made) word = random() % 4 ? random() : edges[random() % edges.size()];
    return made;
  }();
  return words;
}

// As portable.cl declares it.
struct HostLane {
  Extent localId, localSize, groupId, globalSize;
  uint32_t waveSize, generation;
};

struct Coroutine {
  ucontext_t context;
  bool ended;
  std::array<char, 1 << 15> stack;
};

struct HostRun {
  void (*kernel)(uint32_t*, const uint32_t*, uint32_t*, uint32_t);
  Words output = Words(kWordCount);
  Words dynamicLds = Words(kGroupLanes);
  ucontext_t scheduler;
  Coroutine* current;
};

HostRun* hostRun;

void runLane() {
  hostRun->kernel(hostRun->output.data(), input().data(), hostRun->dynamicLds.data(), kSeed);
  hostRun->current->ended = true;
}

void runHostGroup(HostLane& lane) {
  static std::array<Coroutine, kGroupLanes> coroutines;
  for (Coroutine& each : coroutines) {
    each.ended = false;
    getcontext(&each.context);
    each.context.uc_stack = {.ss_sp = each.stack.data(), .ss_size = each.stack.size()};
    each.context.uc_link = &hostRun->scheduler;
    makecontext(&each.context, runLane, 0);
  }
  for (bool more = true; std::exchange(more, false);) {
    for (uint32_t i = 0; i < kGroupLanes; ++i) {
      if (coroutines[i].ended) continue;
      lane.localId = {i % 16, i / 16 % 4, i / 64};
      hostRun->current = &coroutines[i];
      swapcontext(&hostRun->scheduler, &coroutines[i].context);
      more = true;
    }
  }
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void yieldHostLane() {
  swapcontext(&hostRun->current->context, &hostRun->scheduler);
}

Words runOnHost(const std::string& kernel, const Configuration& configuration) {
  static void* const library = dlopen(KERNELS_FOLDER "/host.so", RTLD_NOW);
  if (!library) throw std::runtime_error(dlerror());
  HostRun run = {.kernel = reinterpret_cast<decltype(run.kernel)>(dlsym(library, kernel.c_str()))};
  hostRun = &run;
  HostLane& lane = *static_cast<HostLane*>(dlsym(library, "hostLane"));
  for (uint32_t group = 0; group < kGroups; ++group) {
    lane = {{},
            kKernelGroupSize,
            {group % 2, group / 2, 0},
            kKernelGlobalSize,
            configuration.waveSize,
            uint32_t(std::stoi(configuration.gpu + 3) / 100)};
    runHostGroup(lane);
  }
  return run.output;
}

object::CodeObject readKernels(const Configuration& configuration) {
  std::ostringstream file;
  file << std::ifstream(KERNELS_FOLDER "/" + configuration.name() + ".hsaco", std::ios::binary).rdbuf();
  return object::readCodeObject(std::as_bytes(std::span(file.view())));
}

KernelRun runOnEmulator(const object::CodeObject& object, const std::string& kernel, const Settings& settings) {
  Memory memory;
  const uint64_t output = memory.allocate("output", 4 * kWordCount);
  const KernelLaunch launch = {
      .dimensions = 3,
      .globalSize = kKernelGlobalSize,
      .localSize = kKernelGroupSize,
      .arguments = {ArgumentValue::of(output),
                    ArgumentValue::of(memory.upload("input", std::as_bytes(std::span(input())))),
                    {.localBytes = 4 * kGroupLanes},
                    ArgumentValue::of(kSeed)}};
  KernelRun run = {
      runKernel(memory, object, loadCodeObject(memory, object), *object.findKernel(kernel), launch, settings),
      Words(kWordCount)};
  std::memcpy(run.output.data(), memory.view(output, 4 * kWordCount).data(), 4 * kWordCount);
  return run;
}

}  // namespace wavecc::emulator
