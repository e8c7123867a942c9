// Finished machine code, whichever kind of file it came from.
#pragma once

#include <string>
#include <vector>

#include "cli/options.h"
#include "object/code_object.h"
#include "runner/executable.h"
#include "target/chip.h"

namespace wavecc::cli {

struct Program {
  static Program of(const runner::Executable& executable);

  std::string name;  // Of the symbol or the graphics hardware stage, or empty.
  const target::Chip* chip = nullptr;
  uint32_t waveSize = 0;
  std::vector<uint32_t> words;
  size_t executableWords = SIZE_MAX;  // With the padding. Constant data follows them.
};

Program rawProgram(const std::string& bytes, const TargetOptions& target);

// All of them, or the kernel that --entry names.
std::vector<Program> functionsOf(const object::CodeObject& object, const Options& options);

// The functions of a code object, the hardware shaders of a container or of sources, or raw words.
std::vector<Program> loadPrograms(const Options& options);

// The kernel of that name, or the only one if `name` is empty. Otherwise it throws an Error that lists them.
const object::Kernel& chooseKernel(const object::CodeObject& object, const std::string& name);

// A line of diagnostics for each hazard and missing wait.
std::string findProblems(const Program& program, std::string_view path, bool strict);

}  // namespace wavecc::cli
