#include "kernels/random/trial.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>

#include "frontend/opencl.h"
#include "harness/chips.h"
#include "harness/scratch_folder.h"
#include "random/dice.h"

namespace wavecc::test {
namespace {

using Bytes = std::vector<uint8_t>;

// The input starts with the structure `Arguments` of sources/random.cl.
constexpr uint32_t kArgumentBytes = 64;
constexpr uint32_t kZeroField = 8;
constexpr uint32_t kMemoryBytes = kRandomLanes * kBytesPerLane;

Bytes makeInput() {
  random::Dice dice(1);
  Bytes input(kInputBytes);
  for (uint32_t i = 0; i < kInputBytes; i += 8) {
    const uint64_t bits = i == kZeroField ? 0 : dice.percent(75) ? dice.bits() : uint64_t(dice.integer(64));
    std::memcpy(&input[i], &bits, 8);
  }
  return input;
}

}  // namespace

std::string Target::name() const {
  return route.name() + (route.flags ? ", not optimised" : "") + (fewestRegisters ? ", fewest registers" : "");
}

Trial::Trial(std::vector<RandomKernel> kernels)
    : kernels_(std::move(kernels)), source_(readSource("random.cl")), input_(makeInput()) {
  for (const RandomKernel& kernel : kernels_) source_ += kernel.text();
  harness::ScratchFolder folder;
  harness::runTool("clang-22", {"-cl-std=CL2.0", "-O0", "-w", "-shared", "-fPIC", "-o", folder.pathOf("host.so"),
                                folder.write("host.cl", source_)});
  void* library = dlopen(folder.pathOf("host.so").c_str(), RTLD_NOW);
  if (!library) throw std::runtime_error(dlerror());
  for (const RandomKernel& kernel : kernels_) {
    using Entry = void(uint8_t*, const uint8_t*, uint32_t, uint8_t*);
    const auto entry = reinterpret_cast<Entry*>(dlsym(library, kernel.name.c_str()));
    Bytes& memory = expected_.emplace_back(kMemoryBytes);
    Bytes shared(kRandomLanes * kSharedPerLane);
    for (uint32_t lane = 0; lane < kRandomLanes; ++lane) entry(memory.data(), input_.data(), lane, shared.data());
  }
  dlclose(library);
}

std::vector<uint32_t> Trial::translate(harness::Toolchain toolchain) const {
  // clang 22 runs through the front end, which steers round its faults.
  if (toolchain.clang == 22) {
    frontend::OpenClModule module = frontend::compileOpenCl(
        {.text = source_,
         .options = {.clangArguments = {"-cl-std=CL2.0", "-w"}, .optimise = toolchain.level > 0},
         .pointerBits = toolchain.pointerBits,
         .useCache = false});
    if (module.words.empty()) throw std::runtime_error(module.log);
    return std::move(module.words);
  }
  try {
    return harness::toSpirv(source_, toolchain);
  } catch (const std::runtime_error&) {
    if (toolchain.level == 0) throw;
    return {};
  }
}

std::string Trial::compare(const runner::KernelRequest& request, size_t kernel) const {
  try {
    harness::LoadedKernels loaded(request);
    const uint64_t memory = loaded.upload(Bytes(kMemoryBytes));
    const auto arguments = std::as_bytes(std::span(input_).first(kArgumentBytes));
    loaded.run(request.kernelName, {.globalSize = {kRandomLanes, 1, 1},
                                    .localSize = {kRandomLanes, 1, 1},
                                    .arguments = {loaded.pointer(memory),
                                                  loaded.pointer(loaded.upload(input_)),
                                                  {.bytes = {arguments.begin(), arguments.end()}},
                                                  {.localBytes = kRandomLanes * kSharedPerLane}}});
    const Bytes found = loaded.download<uint8_t>(memory, kMemoryBytes);
    if (found == expected_[kernel]) return {};
    const auto [ours, theirs] = std::ranges::mismatch(found, expected_[kernel]);
    const size_t place = ours - found.begin();
    return fmt::format("lane {} has {:#x} at byte {}, and the host {:#x}", place / kBytesPerLane, *ours,
                       place % kBytesPerLane, *theirs);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

std::vector<Failure> Trial::run(const std::vector<uint32_t>& module, const Target& target) const {
  runner::KernelRequest request = target.route.request({});
  request.modules = {module};
  if (harness::testsLlvm()) request.settings.flags |= WAVECC_PROGRAM_LLVM;
  if (target.fewestRegisters) {
    request.settings.sgpr_limit = WAVECC_FEWEST_SGPRS;
    request.settings.vgpr_limit = WAVECC_FEWEST_VGPRS;
  }
  std::vector<Failure> failures;
  for (size_t kernel = 0; kernel < kernels_.size(); ++kernel) {
    request.kernelName = kernels_[kernel].name;
    if (std::string text = compare(request, kernel); !text.empty()) failures.push_back({kernel, std::move(text)});
  }
  return failures;
}

RandomKernel shrink(RandomKernel kernel, const Target& target) {
  const auto fails = [&](const RandomKernel& smaller) {
    const Trial trial({smaller});
    const std::vector<uint32_t> module = trial.translate(target.route.toolchain);
    return !module.empty() && !trial.run(module, target).empty();
  };
  for (size_t run = kernel.statements.size() / 3; run > 0; run = run > 1 ? std::max<size_t>(run / 3, 1) : 0) {
    for (size_t first = 0; first < kernel.statements.size();) {
      RandomKernel smaller = kernel;
      const auto start = smaller.statements.begin() + ptrdiff_t(first);
      smaller.statements.erase(start, start + ptrdiff_t(std::min(run, kernel.statements.size() - first)));
      if (fails(smaller)) {
        kernel = smaller;
      } else {
        first += run;
      }
    }
  }
  return kernel;
}

}  // namespace wavecc::test
