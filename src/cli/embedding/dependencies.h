// --depfile: tells Make or Ninja which files a compile has read.
#pragma once

#include "cli/options.h"

namespace wavecc::cli {

// The files of -o and --header.
std::vector<std::string> targetsOfRule(const CompileOptions& wanted);

std::string makeDependencyRules(const Options& options, std::vector<std::string> included);

}  // namespace wavecc::cli
