// One stage on its way from a module to machine code.
#pragma once

#include <optional>
#include <span>

#include "abi/lower.h"
#include "abi/program_registers.h"
#include "backend/backend.h"
#include "spirv/reader.h"

namespace wavecc::compiler {

// A module, in exactly one of its two forms.
struct Source {
  bool isText = false;
  std::string_view text;
  std::span<const uint32_t> words;
};

// What the caller asked for, checked.
struct Request {
  const target::Chip* chip;
  Source source;
  spirv::ReadOptions reading;
  std::optional<uint32_t> waveSize;
  bool robustBuffers;
  backend::Options backend;
  std::optional<abi::Layout> layout;
  uint32_t addressHigh;
  uint32_t outputs;  // WAVECC_OUTPUT_*.

  ir::Effort effort() const { return reading.effort; }
};

// Hears of a job while it runs.
class Observer : public WarningSink {
 public:
  virtual bool wantsTrace() const = 0;
  virtual void trace(const char* pass, const std::string& text) = 0;
};

struct Compiled {
  ir::Function function;  // As the back end received it.
  abi::Interface interface;
  backend::Program program;
  abi::ProgramRegisters registers;
};

// Runs the pass list. The caller owns `shader` so that it can still find source lines if a pass throws.
Compiled compile(const Request& request, ir::Shader& shader, Observer& observer);

}  // namespace wavecc::compiler
