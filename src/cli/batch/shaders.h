// Compiles one pipeline of a batch, from files or from a recording.
#pragma once

#include "cli/batch/outcome.h"
#include "cli/settings.h"
#include "formats/fossilize/archive.h"
#include "formats/manifest.h"

namespace wavecc::cli {

// Neither throws: a failure is an outcome too.
Outcome processFiles(const formats::Pipeline& pipeline, const Options& options, const formats::State& state,
                     const runner::Compiler& compiler);
Outcome processRecorded(const formats::fossilize::Archive& archive, const formats::fossilize::Entry& entry,
                        bool robustDevice, const runner::Request& base, const Options& options,
                        const runner::Compiler& compiler);

}  // namespace wavecc::cli
