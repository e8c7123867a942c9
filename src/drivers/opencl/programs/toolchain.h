// The two steps of a build: the front end, and the compiler through its C API. Both add to a log.
#pragma once

#include "drivers/opencl/programs/program.h"
#include "frontend/opencl.h"

namespace wavecc::opencl {

struct LinkOptions {
  bool makesLibrary = false;
  bool passesOptionsOn = false;
  uint32_t flags = 0;  // WAVECC_PROGRAM_*.
};

// Throws an Error for an option that OpenCL does not define.
LinkOptions parseLinkOptions(std::string_view text);

// The WAVECC_PROGRAM_* that the options ask for.
uint32_t flagsOf(const frontend::BuildOptions& options);

// Nothing if the source has errors.
std::optional<Unit> compileSource(const Device& device, frontend::OpenClSource source, std::string& log);

Unit merge(const std::vector<Unit>& units, const LinkOptions& options);

// Null if it fails.
Ref<const Executable> makeExecutable(Device& device, const Unit& unit, std::string& log);

}  // namespace wavecc::opencl
