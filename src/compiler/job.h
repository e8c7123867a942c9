// A pipeline on its way from modules to machine code.
#pragma once

#include <optional>
#include <span>

#include "abi/graphics/hardware_shader.h"
#include "backend/backend.h"
#include "spirv/reader.h"

namespace wavecc::compiler {

constexpr uint32_t kMostStages = 5;

// A module, in exactly one of its two forms.
struct Source {
  bool isText = false;
  std::string_view text;
  std::span<const uint32_t> words;
};

struct StageRequest {
  Source source;
  spirv::ReadOptions reading;
  std::optional<uint32_t> waveSize;
  bool robustBuffers;
  backend::Options backend;
};

struct GraphicsRequest {
  abi::GraphicsState state;
  uint32_t flags = 0;     // WAVECC_GRAPHICS_*.
  uint32_t topology = 0;  // As Vulkan numbers them.
};

// What the caller asked for, checked.
struct Request {
  const target::Chip* chip;
  std::span<const StageRequest> stages;
  std::optional<abi::Layout> layout;
  uint32_t addressHigh;
  uint32_t outputs;  // WAVECC_OUTPUT_*.
  bool validate;
  bool traps = false;
  const GraphicsRequest* graphics = nullptr;  // Null if the caller gave no state.
};

// Hears of a job while it runs.
class Observer : public WarningSink, public backend::PassClock {
 public:
  virtual bool wantsTrace() const = 0;
  virtual void trace(const char* pass, const std::string& text) = 0;
  // Of input that breaks a rule, where `warn` is of slow code.
  virtual void object(Origin origin, const std::string& message) { warn(origin, message); }
  // The work from now on is for `stages`. What has no origin belongs to the request's stage of that index.
  virtual void attend(uint32_t /*index*/, EnumSet<ir::Stage> /*stages*/) {}
};

struct Compiled {
  ir::Function function;  // As the back end received it.
  abi::Interface interface;
  backend::Program program;
  abi::ProgramRegisters registers;
  // Only graphics has these, and a part has no state.
  const abi::HardwareShader* hardware = nullptr;
  const GraphicsRequest* state = nullptr;
};

// The stretches of the pass list. Linking lies between the first two, and the abi folder's work before the third.
enum class Phase : uint8_t { Read, Linked, Lowered };

// Runs passes, and shows or checks the result of each.
struct Job {
  const target::Chip& chip;
  ir::Effort effort;
  bool validate;
  Observer& observer;
  bool traps = false;
  bool usesLlvm = false;  // For the hardware shader at hand; see runLowered.

  ir::Function read(const StageRequest& stage, ir::Shader& shader) const;
  ir::Function run(Phase phase, ir::Function function) const;
  ir::Function runLowered(const ir::Function& function, const backend::Options& options) const;
  void finishPass(const char* name, const ir::Function& function) const;
  backend::Program runBackEnd(const ir::Function& function, const abi::Arguments& arguments,
                              backend::Options options) const;
  abi::Demand demandOf(const backend::Program& program) const;
};

}  // namespace wavecc::compiler
