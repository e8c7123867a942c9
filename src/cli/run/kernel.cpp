// Launches a kernel of an AMDHSA code object with the arguments that the command line gives.
#include <algorithm>
#include <numeric>

#include "cli/bytes.h"
#include "cli/failure.h"
#include "cli/output.h"
#include "cli/program.h"
#include "cli/run/data.h"
#include "cli/run/launch.h"
#include "cli/shaders/saved_shader.h"
#include "emulator/kernel_launch.h"
#include "runner/printf.h"

namespace wavecc::cli {
namespace {

constexpr size_t kPrintfBytes = 4 << 20;

emulator::KernelLaunch shapeOf(const object::Kernel& kernel, const RunOptions& run) {
  if (run.globalSize.empty()) failUsage("a kernel needs --global");
  emulator::KernelLaunch launch{.dimensions = uint32_t(std::max(run.globalSize.size(), run.localSize.size())),
                                .globalSize = extentOf(run.globalSize, "--global"),
                                .localSize = extentOf(run.localSize, "--local")};
  if (run.localSize.empty()) {
    const uint32_t width = std::gcd(launch.globalSize[0], kernel.waveSize());
    launch.localSize = kernel.requiredWorkgroupSize.value_or(emulator::Extent{width, 1, 1});
  }
  return launch;
}

class Arguments {
 public:
  Arguments(const object::Kernel& kernel, const std::vector<std::string>& texts, emulator::Memory& memory)
      : memory_(memory) {
    std::vector<object::KernelArgument> declared = kernel.arguments;
    std::erase_if(declared, [](const object::KernelArgument& argument) { return argument.isHidden(); });
    if (declared.size() != texts.size()) {
      failUsage("the kernel {} takes {} arguments, and --arg gives {}", kernel.name, declared.size(), texts.size());
    }
    buffers_.resize(texts.size());
    for (size_t index = 0; index < texts.size(); ++index) values_.push_back(make(index, declared[index], texts[index]));
  }

  const std::vector<emulator::ArgumentValue>& values() const { return values_; }

  std::span<const std::byte> buffer(const std::string& key) const {
    const std::optional<uint64_t> index = parseCount(key);
    if (!index || *index >= buffers_.size() || !buffers_[*index]) {
      failUsage("'{}' is not the index, from 0, of an argument that is a buffer", key);
    }
    return *buffers_[*index];
  }

  std::vector<Contents> contents() const {
    std::vector<Contents> all;
    for (size_t index = 0; index < buffers_.size(); ++index)
      if (buffers_[index]) all.push_back({std::to_string(index), std::string(charactersOf(*buffers_[index]))});
    return all;
  }

 private:
  emulator::ArgumentValue make(size_t index, const object::KernelArgument& declared, const std::string& text) {
    if (declared.isLocalPointer()) {
      const std::optional<uint32_t> bytes = byteCountAfter("local:", text);
      if (!bytes) failUsage("argument {} is a __local pointer, which takes local:BYTES and not '{}'", index, text);
      return {.localBytes = *bytes};
    }
    if (declared.kind == "image" || declared.kind == "sampler")
      failUnsupported(Origin::Unknown, "argument {} is an image or a sampler, which only the OpenCL driver can make",
                      index);
    const std::string data = loadData(text);
    const std::span<const std::byte> bytes = bytesOf(data);
    if (!declared.isBuffer()) return {.bytes = {bytes.begin(), bytes.end()}};
    const bool isShort = declared.size == sizeof(uint32_t);
    const uint64_t address = memory_.upload(fmt::format("argument {}", index), bytes,
                                            isShort ? emulator::Placement::Window : emulator::Placement::Anywhere);
    buffers_[index] = memory_.view(address, bytes.size());
    return isShort ? emulator::ArgumentValue::of(uint32_t(address)) : emulator::ArgumentValue::of(address);
  }

  emulator::Memory& memory_;
  std::vector<emulator::ArgumentValue> values_;
  std::vector<std::optional<std::span<const std::byte>>> buffers_;
};

}  // namespace

std::vector<Contents> runKernel(const object::CodeObject& object, const Options& options) {
  const object::Kernel& kernel = chooseKernel(object, options.compiler.entryPoint);
  requireTarget(options.target, *object.chip, kernel.waveSize());
  emulator::KernelLaunch launch = shapeOf(kernel, options.run);
  emulator::Memory memory(uint32_t(options.compiler.kernels.addressWindow >> 32));
  const Arguments arguments(kernel, options.run.arguments, memory);
  launch.arguments = arguments.values();
  const Results results(options, [&](const std::string& key) { return arguments.buffer(key); });

  std::span<std::byte> printed;
  if (!object.printfFormats.empty()) {
    launch.printfBuffer = memory.allocate("printf buffer", kPrintfBytes);
    runner::resetPrintfBuffer(printed = memory.view(launch.printfBuffer, kPrintfBytes));
  }

  const uint64_t address = emulator::loadCodeObject(memory, object, emulator::Placement::Window);
  const emulator::Result result =
      emulator::runKernel(memory, object, address, kernel, launch, emulatorSettings(options));
  if (!printed.empty() && !options.run.isRepeat) printResult(runner::readPrintfBuffer(printed, object.printfFormats));
  results.deliver(result.instructions, result.fault);
  return options.run.compares ? arguments.contents() : std::vector<Contents>();
}

}  // namespace wavecc::cli
