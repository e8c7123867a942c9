// Copies of what the C API lends to its callbacks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wavecc/graphics.h"

namespace wavecc::runner {

// Zero and empty are unknown.
struct Location {
  uint32_t wordOffset = 0;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;

  static Location copyOf(const wavecc_location& location);

  // As much as is known of "blur.comp:12:5, SPIR-V word 310".
  std::string text() const;
};

struct CodeRange {
  uint32_t codeOffset;
  Location location;
  uint32_t stage = 0;  // Its index in a Request.
};

struct Statistic {
  std::string name;
  uint64_t value;
  std::string description;
};

// As wavecc_graphics_state.
struct GraphicsState {
  uint32_t flags = 0;
  std::vector<wavecc_vertex_attribute> attributes;
  std::vector<wavecc_colour_target> targets;
  uint32_t topology = 0;
  uint32_t patchControlPoints = 0;
  uint32_t samples = 0;
  uint32_t rasterisedStream = 0;

  static GraphicsState copyOf(const wavecc_graphics_state& state);
};

// As wavecc_graphics_executable, without its state.
struct GraphicsProgram {
  wavecc_hardware_stage stage = 0;
  uint32_t programRegister = 0;
  uint32_t programHighRegister = 0;
  std::vector<uint32_t> registerValues;  // Pairs of address and value.
  std::vector<uint32_t> parameters;
  std::vector<uint32_t> parameterControls;  // A pixel shader's.
  std::string partKey;
};

struct Executable {
  static Executable copyOf(const wavecc_executable& executable);

  // These two find nothing unless the compilation was asked for that output.
  std::optional<uint64_t> statistic(std::string_view statisticName) const;
  Location locate(int64_t codeOffset) const;

  std::string name;
  std::string chip;
  std::vector<uint32_t> code;
  uint32_t executableBytes = 0;
  uint32_t constantDataOffset = 0;
  uint32_t waveSize = 0;
  std::array<uint32_t, 3> workgroupSize{};
  uint32_t pushConstantBytes = 0;
  uint64_t addressWindow = 0;
  wavecc_registers registers{};
  std::vector<wavecc_binding> bindings;
  std::vector<wavecc_argument> arguments;
  std::vector<Statistic> statistics;
  std::vector<CodeRange> sourceMap;
  std::string ir;
  std::string llvmIr;
  std::string disassembly;
  wavecc_stage_kind stages = 0;
  std::optional<GraphicsProgram> graphics;
};

}  // namespace wavecc::runner
