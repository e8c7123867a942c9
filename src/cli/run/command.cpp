// wavecc run
#include "cli/run/launch.h"

#include <algorithm>
#include <cstring>

#include "cli/failure.h"
#include "cli/kernels/kernel_sources.h"
#include "cli/line/assignment.h"
#include "cli/line/scalar.h"
#include "cli/output.h"
#include "cli/shaders/saved_shader.h"

namespace wavecc::cli {
namespace {

std::vector<Contents> runOnce(const frontend::Input& input, const Options& options) {
  const RunOptions& run = options.run;
  if (const std::optional<object::CodeObject> object = loadCodeObject(input, options)) {
    if (!run.groups.empty() || !run.buffers.empty() || !run.images.empty() || !run.samplers.empty() ||
        !run.pushConstants.empty()) {
      failUsage(
          "--groups, --buffer, --image, --sampler and --push are for shaders; a kernel takes --global, --local and "
          "--arg");
    }
    return runKernel(*object, options);
  }
  runner::Executable executable = loadExecutables(input, options).at(0);
  if (executable.graphics) {
    failUnsupported(Origin::Unknown,
                    "run is for compute shaders and kernels; graphics draws through the Vulkan driver");
  }
  if (!run.globalSize.empty() || !run.localSize.empty() || !run.arguments.empty()) {
    failUsage("--global, --local and --arg are for kernels; a shader takes --groups, --buffer and --push");
  }
  return runShader(std::move(executable), options);
}

// That which --print gives the buffer, or else the bits of a dword, or of a byte.
ScalarType typeOf(const Contents& contents, const RunOptions& run) {
  for (const std::string& text : run.prints)
    if (const Assignment print = Assignment::parse(text, ""); print.key == contents.key)
      if (const std::optional<ScalarType> type = ScalarType::named(print.value)) return *type;
  return ScalarType::named(contents.bytes.size() % 4 ? "x8" : "x32").value();
}

void requireSame(const Contents& native, const Contents& llvm, const Options& options) {
  const auto place = std::ranges::mismatch(native.bytes, llvm.bytes).in1;
  if (place == native.bytes.end()) return;
  const ScalarType type = typeOf(native, options.run);
  const size_t size = type.width / 8;
  const size_t index = size_t(place - native.bytes.begin()) / size;
  const auto valueIn = [&](const Contents& contents) {
    uint64_t bits = 0;
    std::memcpy(&bits, &contents.bytes[index * size], size);
    return type.format(bits);
  };
  throw Failure(diagnosticLine(options.input, "error",
                               fmt::format("the back ends differ at value {} of {}: native gives {}, and llvm {}",
                                           index, native.key, valueIn(native), valueIn(llvm))));
}

void compareBackEnds(const frontend::Input& input, Options options) {
  if (isMachineCode(input)) failUsage("--backend both needs something to compile, and this is machine code");
  options.run.compares = true;
  options.target.backEnd = "native";
  const std::vector<Contents> native = runOnce(input, options);

  Options repeat = options;
  repeat.target.backEnd = "llvm";
  repeat.run.isRepeat = true;
  repeat.run.prints = repeat.run.saves = {};
  const std::vector<Contents> llvm = runOnce(input, repeat);
  for (size_t i = 0; i < native.size(); ++i) requireSame(native[i], llvm.at(i), options);
  printDiagnostics(diagnosticLine(options.input, "note", "the back ends agree"));
}

}  // namespace

Status runCommand(const Options& options) {
  const frontend::Input input = frontend::readInput(options.input);
  if (options.target.backEnd == kBothBackEnds) {
    compareBackEnds(input, options);
  } else {
    runOnce(input, options);
  }
  return Status::Done;
}

}  // namespace wavecc::cli
