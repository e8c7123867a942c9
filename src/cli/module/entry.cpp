// What the module offers. The linker takes from the other files only what these commands need.
#include "cli/module/module.h"

namespace wavecc::cli {
namespace {

Status run(Loaded command, const Options& options) {
  switch (command) {
    case Loaded::Report: return reportCommand(options);
    case Loaded::Disasm: return disasmCommand(options);
    case Loaded::Check: return checkCommand(options);
    case Loaded::Run: return runCommand(options);
    case Loaded::Batch: return batchCommand(options);
    case Loaded::Diff: return diffCommand(options);
  }
  return Status::Failed;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): a C name.
extern "C" [[gnu::visibility("default")]] const CommandModule wavecc_commands = {WAVECC_MODULE_ID, run};

}  // namespace wavecc::cli
