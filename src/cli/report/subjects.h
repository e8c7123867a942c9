// From the command's inputs to what it reports on.
#pragma once

#include "cli/options.h"
#include "report/subject.h"
#include "runner/executable.h"

namespace wavecc::cli {

// Without what only the compiler knows.
report::Subject subjectOf(const runner::Executable& executable);

// In these, `first` is the first input, which has been read already.

// Each hardware shader or kernel, for each target that the options name.
std::vector<report::Subject> compileSubjects(const frontend::Input& first, const Options& options,
                                             report::Sources& sources);

bool isCompiled(const frontend::Input& input, const Options& options);

// Of code objects, containers or bare words. Several files stand side by side.
std::vector<report::Subject> readSubjects(const frontend::Input& first, const Options& options,
                                          report::Sources& sources);

}  // namespace wavecc::cli
