#include "runner/executable.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace wavecc::runner {
namespace {

std::string copyOfText(const char* text) { return text ? text : ""; }

GraphicsProgram copyOfGraphics(const wavecc_graphics_executable& program) {
  const auto words = [](const uint32_t* first, uint32_t count) { return std::vector(first, first + count); };
  const auto* key = static_cast<const char*>(program.part_key);
  return {program.stage,
          program.program_register,
          program.program_high_register,
          words(program.register_values, 2 * program.register_count),
          words(program.parameters, program.parameter_count),
          words(program.parameter_controls, program.stage == WAVECC_HARDWARE_PIXEL ? program.parameter_count : 0),
          {key, key + program.part_key_bytes}};
}

}  // namespace

GraphicsState GraphicsState::copyOf(const wavecc_graphics_state& state) {
  GraphicsState copy{.flags = state.flags,
                     .topology = state.topology,
                     .patchControlPoints = state.patch_control_points,
                     .samples = state.samples,
                     .rasterisedStream = state.rasterised_stream};
  for (const auto* each : std::span(state.attributes, state.attribute_count)) copy.attributes.push_back(*each);
  for (const auto* each : std::span(state.targets, state.target_count)) copy.targets.push_back(*each);
  return copy;
}

Location Location::copyOf(const wavecc_location& location) {
  return {location.word_offset, copyOfText(location.file), location.line, location.column};
}

std::string Location::text() const {
  std::string place;
  if (line) place = file.empty() ? fmt::format("line {}", line) : fmt::format("{}:{}", file, line);
  if (line && column) place += fmt::format(":{}", column);
  if (wordOffset) place += fmt::format("{}SPIR-V word {}", line ? ", " : "", wordOffset);
  return place;
}

Executable Executable::copyOf(const wavecc_executable& executable) {
  const auto* words = static_cast<const uint32_t*>(executable.code);
  Executable copy{.name = executable.name,
                  .chip = executable.chip,
                  .code = {words, words + executable.code_bytes / 4},
                  .executableBytes = executable.executable_bytes,
                  .constantDataOffset = executable.constant_data_offset,
                  .waveSize = executable.wave_size,
                  .workgroupSize = std::to_array(executable.workgroup_size),
                  .pushConstantBytes = executable.push_constant_bytes,
                  .addressWindow = executable.address_window,
                  .registers = *executable.registers,
                  .ir = copyOfText(executable.ir),
                  .llvmIr = copyOfText(executable.llvm_ir),
                  .disassembly = copyOfText(executable.disassembly),
                  .stages = executable.stages};
  if (executable.graphics) copy.graphics = copyOfGraphics(*executable.graphics);
  for (const wavecc_binding* binding : std::span(executable.layout->bindings, executable.layout->binding_count))
    copy.bindings.push_back(*binding);
  for (const wavecc_argument* argument : std::span(executable.arguments, executable.argument_count))
    copy.arguments.push_back(*argument);
  copy.statistics.reserve(executable.statistic_count);
  for (const wavecc_statistic* statistic : std::span(executable.statistics, executable.statistic_count))
    copy.statistics.push_back({statistic->name, statistic->value, statistic->description});
  for (const wavecc_code_range* range : std::span(executable.source_map, executable.source_map_count))
    copy.sourceMap.push_back({range->code_offset, Location::copyOf(*range->location)});
  return copy;
}

std::optional<uint64_t> Executable::statistic(std::string_view statisticName) const {
  const auto found = std::ranges::find(statistics, statisticName, &Statistic::name);
  return found == statistics.end() ? std::nullopt : std::optional(found->value);
}

Location Executable::locate(int64_t codeOffset) const {
  if (codeOffset < 0 || codeOffset >= executableBytes) return {};
  const auto after = std::ranges::upper_bound(sourceMap, uint32_t(codeOffset), {}, &CodeRange::codeOffset);
  return after == sourceMap.begin() ? Location() : after[-1].location;
}

}  // namespace wavecc::runner
