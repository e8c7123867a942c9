// What the options for compiling mean to the compiler.
#pragma once

#include "cli/options.h"
#include "formats/state_file.h"
#include "runner/compiler.h"

namespace wavecc::cli {

// An option's value for one input: its only one, or that input's in a list.
std::string valueFor(std::string_view values, size_t input, size_t inputCount, const char* option);

bool choosesLlvm(const TargetOptions& options, size_t input = 0, size_t inputCount = 1);
bool usesCache(const CompilerOptions& options);
runner::Compiler createCompiler(const CompilerOptions& options);

// What --state and the options beside it say.
formats::State stateOf(const CompilerOptions& options);

// A request that has no stage yet.
runner::Request requestFor(const Options& options, const formats::State& state);

}  // namespace wavecc::cli
