// wavecc run
#include "cli/run.h"

#include "cli/failure.h"
#include "cli/kernels/kernel_sources.h"
#include "cli/saved_shader.h"
#include "cli/shader.h"

namespace wavecc::cli {

Status runCommand(const Options& options) {
  const RunOptions& run = options.run;
  const frontend::Input input = frontend::readInput(options.input);
  if (const std::optional<object::CodeObject> object = loadCodeObject(input, options)) {
    if (!run.groups.empty() || !run.buffers.empty() || !run.images.empty() || !run.samplers.empty() ||
        !run.pushConstants.empty()) {
      failUsage(
          "--groups, --buffer, --image, --sampler and --push are for shaders; a kernel takes --global, --local and "
          "--arg");
    }
    runKernel(*object, options);
  } else {
    runner::Executable executable = loadExecutables(input, options).at(0);
    if (executable.graphics) {
      failUnsupported(Origin::Unknown,
                      "run is for compute shaders and kernels; graphics draws through the Vulkan driver");
    }
    if (!run.globalSize.empty() || !run.localSize.empty() || !run.arguments.empty()) {
      failUsage("--global, --local and --arg are for kernels; a shader takes --groups, --buffer and --push");
    }
    runShader(std::move(executable), options);
  }
  return Status::Done;
}

}  // namespace wavecc::cli
