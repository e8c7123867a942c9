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

using formats::State;

inline std::span<const std::byte> bytesOf(std::string_view text) { return std::as_bytes(std::span(text)); }

inline std::string_view charactersOf(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

bool choosesLlvm(const TargetOptions& options, size_t input = 0, size_t inputCount = 1);
bool usesCache(const CompilerOptions& options);
runner::Compiler createCompiler(const CompilerOptions& options);

// What --state and the options beside it say.
State stateOf(const CompilerOptions& options);

// A request that has no stage yet.
runner::Request requestFor(const Options& options, const State& state);

// A pipeline's modules, ready for the compiler, with what the options say about compiling them.
class Shader {
 public:
  // Line information lets a diagnostic or a fault point into the source, and costs a little time.
  enum class Lines : bool { Omit, Keep };

  Shader(const Options& options, const State& state, Lines lines);

  // These two throw a Failure that names the file.
  void add(const frontend::Input& input, size_t stageCount);
  void addFile(const std::string& path, size_t stageCount);
  // Applies --spec to each stage that has the constant.
  void specialise(const runner::Compiler& compiler);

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

  const CompilerOptions& options_;
  TargetOptions target_;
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
