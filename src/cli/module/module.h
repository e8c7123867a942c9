// Builds start `wavecc compile` once for each shader, so the program holds only what that needs. The other commands,
// with the emulator, the checker and the libraries for images and archives, lie in a module that it loads on demand.
#pragma once

#include "cli/options.h"

namespace wavecc::cli {

enum class Loaded : uint8_t { Report, Disasm, Check, Run, Batch, Diff };

// The module exports one, as `wavecc_commands`.
struct CommandModule {
  const char* interfaceId;
  Status (*run)(Loaded command, const Options& options);
};

Status runFromModule(Loaded command, const Options& options);

template <Loaded command>
Status load(const Options& options) {
  return runFromModule(command, options);
}

}  // namespace wavecc::cli
