#include "lanes.h"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <map>
#include <random>

#include "frontend/input.h"
#include "harness/chips.h"
#include "harness/scratch_folder.h"

namespace wavecc::test {
namespace {

// As in sources/lanes.cl.
constexpr uint32_t kLanes = 96, kWordsPerLane = 16, kWords = kLanes * kWordsPerLane;
using Words = std::vector<uint32_t>;

Words makeInput() {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): tests must be repeatable.
  Words words(kWords);
  for (uint32_t& word : words) word = uint32_t(random());
  return words;
}

class Host {
 public:
  explicit Host(const std::vector<std::string>& sources) {
    std::vector<std::string> arguments = {"-cl-std=CL2.0", "-w", "-shared", "-fPIC", "-o", folder_.pathOf("host.so")};
    for (const std::string& source : sources)
      arguments.push_back(folder_.write(std::to_string(arguments.size()) + ".cl", source));
    harness::runTool("clang-22", arguments);
    library_ = dlopen(folder_.pathOf("host.so").c_str(), RTLD_NOW);
    if (!library_) throw std::runtime_error(dlerror());
  }

  // Variables of the program keep their values, so each kernel runs only once.
  const Words& outputOf(const std::string& name, const Words& input) {
    const auto [found, isNew] = outputs_.try_emplace(name, kWords);
    const auto kernel = reinterpret_cast<void (*)(uint32_t*, const uint32_t*, uint32_t)>(dlsym(library_, name.c_str()));
    if (!kernel) throw std::runtime_error("the source has no kernel " + name);
    for (uint32_t lane = 0; isNew && lane < kLanes; ++lane) kernel(found->second.data(), input.data(), lane);
    return found->second;
  }

 private:
  harness::ScratchFolder folder_;
  void* library_;
  std::map<std::string, Words> outputs_;
};

void expectOutput(harness::LoadedKernels& kernels, const std::string& name, const Words& input, const Words& expected) {
  const uint64_t output = kernels.upload(Words(kWords));
  kernels.run(name, {.globalSize = {kLanes, 1, 1},
                     .localSize = {kLanes, 1, 1},
                     .arguments = {kernels.pointer(output), kernels.pointer(kernels.upload(input))}});
  const Words found = kernels.download<uint32_t>(output, kWords);
  for (uint32_t i = 0; i < kWords; ++i)
    ASSERT_EQ(found[i], expected[i]) << name << ", lane " << i / kWordsPerLane << ", word " << i % kWordsPerLane;
  EXPECT_NE(expected, Words(kWords)) << name << " writes nothing";
}

}  // namespace

runner::KernelRequest Route::request(const std::vector<std::string>& sources) const {
  runner::KernelRequest made{.chip = chip, .settings = {.flags = flags, .wave_size = waveSize}};
  for (const std::string& source : sources) made.modules.push_back(harness::toSpirv(source, toolchain));
  return made;
}

std::vector<Route> routes(size_t ways) {
  const Route each[] = {{{22, 0, 64}, 32},
                        {{22, 2, 64}, 64},
                        {{15, 0, 32}, 32, WAVECC_PROGRAM_NO_OPTIMISATION},
                        {{15, 2, 64}, 64},
                        {{22, 2, 32}, 32}};
  std::vector<Route> all;
  for (size_t turn = 0; turn < std::max(ways, harness::chipNames().size()); ++turn) {
    Route& route = all.emplace_back(each[turn % ways]);
    const harness::Mode mode = harness::modeInTurn(turn, route.waveSize);
    route.chip = mode.chip;
    route.waveSize = mode.waveSize;
  }
  return all;
}

std::string readSource(const std::string& name) { return frontend::readInput("sources/" + name).bytes; }

void expectSameAsHost(const std::vector<std::string>& sources, size_t ways) {
  std::vector<std::string> whole = sources;
  for (std::string& source : whole) source.insert(0, readSource("lanes.cl") + "#line 1\n");
  Host host(whole);
  const Words input = makeInput();
  for (const Route& route : routes(ways)) {
    SCOPED_TRACE(route.name());
    harness::LoadedKernels kernels(route.request(whole));
    EXPECT_FALSE(kernels.compilation.kernels.empty());
    for (const runner::Kernel& kernel : kernels.compilation.kernels) {
      expectOutput(kernels, kernel.name, input, host.outputOf(kernel.name, input));
      if (kernel.name.starts_with("registers_") && !route.flags) {
        EXPECT_EQ(kernel.scratchBytesPerLane, 0U) << kernel.name;
      }
    }
  }
}

}  // namespace wavecc::test
