// The C API for C++ callers that want to keep what it gives.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "runner/executable.h"

namespace wavecc::runner {

struct Specialisation {
  uint32_t id;
  uint64_t bits;
};

struct Stage {
  std::span<const std::byte> module;
  wavecc_format format = WAVECC_FORMAT_SPIRV;
  std::string entryPoint;  // Empty if the module has only one.
  std::vector<Specialisation> specialisations;
  bool usesLlvm = false;
  uint32_t stageFlags = 0;        // More of WAVECC_STAGE_*.
  uint32_t requiredWaveSize = 0;  // Zero is the request's.
};

// A pipeline. Most have one stage, so the fields of the first lie here. wavecc.h explains each.
struct Request {
  std::span<const std::byte> module;
  wavecc_format format = WAVECC_FORMAT_SPIRV;
  std::string entryPoint;
  std::vector<Specialisation> specialisations;
  bool usesLlvm = false;
  std::string chip = "gfx1030";
  uint32_t waveSize = 64;
  bool optimise = true;
  bool validate = false;
  bool trace = false;
  bool timesPasses = false;
  uint32_t sgprLimit = 0;
  uint32_t vgprLimit = 0;
  uint32_t outputs = 0;  // WAVECC_OUTPUT_*.
  std::optional<std::vector<wavecc_binding>> layout;
  uint64_t addressWindow = 0xffff'8000'0000'0000;  // Where Linux drivers put it.
  std::vector<Stage> otherStages;
  std::optional<GraphicsState> graphics;
  uint32_t stageFlags = 0;
  uint32_t requiredWaveSize = 0;
};

struct Diagnostic {
  wavecc_level level;
  std::string message;
  Location location;
  uint32_t stage = 0;  // Its index in the request, where it is known.
};

struct Trace {
  std::string pass;
  std::string text;
  wavecc_stage_kind stages = 0;
};

struct PassTime {
  std::string pass;
  uint64_t nanoseconds = 0;
};

struct Compilation {
  wavecc_status status = WAVECC_OK;
  std::vector<Diagnostic> diagnostics;
  std::vector<Executable> executables;
  std::vector<Trace> traces;
  std::vector<PassTime> passTimes;           // Each pass once, with the sum of its runs.
  std::optional<GraphicsState> graphics;     // As given or inferred.
  const wavecc_stage* firstStage = nullptr;  // Of the array that locations point into, while the call lasts.

  // Every diagnostic with its location, one a line.
  std::string log() const;
};

// Several threads may use one at once.
class Compiler {
 public:
  explicit Compiler(const wavecc_compiler_options* options = nullptr);

  Compilation compile(const Request& request) const;
  wavecc_compiler* handle() const { return handle_.get(); }

 private:
  std::unique_ptr<wavecc_compiler, void (*)(wavecc_compiler*)> handle_;
};

}  // namespace wavecc::runner
