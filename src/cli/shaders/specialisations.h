// What --spec asks for, read in the types of the constants that the modules declare.
#pragma once

#include "runner/compiler.h"

namespace wavecc::cli {

struct Specialisations {
  std::vector<runner::Specialisation> values;
  std::string warnings;  // A line for each setting that names nothing.
};

// `path` is for those lines.
Specialisations parseSpecialisations(const std::vector<std::string>& settings,
                                     std::span<const std::span<const std::byte>> modules, std::string_view path,
                                     const runner::Compiler& compiler);

}  // namespace wavecc::cli
