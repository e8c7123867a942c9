// From an input file to its executable, through the C API.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/options.h"
#include "frontend/input.h"
#include "runner/compiler.h"

namespace wavecc::cli {

inline std::span<const std::byte> bytesOf(std::string_view text) { return std::as_bytes(std::span(text)); }

inline std::string_view charactersOf(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

bool usesCache(const CompilerOptions& options);
runner::Compiler createCompiler(const CompilerOptions& options);

// A module that is ready for the compiler, with what the options say about compiling it.
class Shader {
 public:
  // Line information lets a diagnostic or a fault point into GLSL, and costs a little time.
  enum class Lines : bool { Omit, Keep };

  Shader(const frontend::Input& input, const Options& options, const runner::Compiler& compiler, Lines lines);

  // `outputs` is a sum of WAVECC_OUTPUT_*. The request points into this object.
  runner::Request request(uint32_t outputs) const;

  // Throws a Failure if the compilation gave no executable.
  const runner::Executable& executableOf(const runner::Compilation& compilation) const;

  // The lines for what the compilation found, and for each --spec that names nothing.
  std::string diagnostics(const runner::Compilation& compilation) const;

 private:
  std::string path_;
  std::string module_;
  runner::Request request_;
  std::string warnings_;
};

// These matter most when a pass has failed, so they come before any Failure.
void printTraces(const runner::Compilation& compilation);

// For the commands that take one input. It prints the warnings.
runner::Executable compileInput(const frontend::Input& input, const Options& options, uint32_t outputs);

}  // namespace wavecc::cli
