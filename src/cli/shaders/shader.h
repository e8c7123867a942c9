// From input files to their executables, through the C API.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/options.h"
#include "formats/state_file.h"
#include "frontend/input.h"
#include "runner/compiler.h"

namespace wavecc::cli {

// A pipeline's modules, ready for the compiler, with what the options say about compiling them.
class Shader {
 public:
  // Line information lets a diagnostic or a fault point into the source, and costs a little time.
  enum class Lines : bool { Omit, Keep };

  // `first` is the first of `paths`, which has been read already. A Failure names the file.
  Shader(const frontend::Input& first, std::span<const std::string> paths, const Options& options,
         const formats::State& state, Lines lines, const runner::Compiler& compiler);

  // `outputs` is a sum of WAVECC_OUTPUT_*. The request points into this object.
  runner::Request request(uint32_t outputs) const;

  // Throws a Failure if the compilation gave none.
  const std::vector<runner::Executable>& executablesOf(const runner::Compilation& compilation) const;

  // The lines for what the compilation found, and for each --spec that names nothing.
  std::string diagnostics(const runner::Compilation& compilation) const;

 private:
  struct Module {
    std::string path;
    std::string bytes;
    runner::Stage stage;
  };

  Module translate(const frontend::Input& input, size_t stageCount) const;
  // Applies --spec to each stage that has the constant.
  void specialise(const runner::Compiler& compiler);

  const CompilerOptions& options_;
  Lines lines_;
  std::vector<Module> modules_;
  runner::Request request_;
  std::string warnings_;
};

// And the passes' times. These matter most when a pass has failed, so they come before any Failure.
void printTraces(const runner::Compilation& compilation);

// Compiles the options' inputs, of which `first` has been read. It prints the warnings.
runner::Compilation compileInputs(const frontend::Input& first, const Options& options, uint32_t outputs);

}  // namespace wavecc::cli
