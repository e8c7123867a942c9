#include "compiler/graphics/executable.h"

#include "compiler/graphics/state.h"
#include "compiler/records.h"
#include "target/graphics_registers.h"

namespace wavecc::compiler {
namespace {

using enum ir::Stage;

static_assert(WAVECC_HARDWARE_VERTEX == int(abi::HardwareStage::Vertex));

constexpr std::pair<EnumSet<ir::Stage>, const char*> kNames[] = {
    {Vertex, "Vertex Shader"},
    {TessellationControl, "Tessellation Control Shader"},
    {TessellationEvaluation, "Tessellation Evaluation Shader"},
    {Geometry, "Geometry Shader"},
    {Fragment, "Fragment Shader"},
    {{Vertex, TessellationControl}, "Vertex + Tessellation Control Shaders"},
    {{Vertex, Geometry}, "Vertex + Geometry Shaders"},
    {{TessellationEvaluation, Geometry}, "Tessellation Evaluation + Geometry Shaders"},
};

}  // namespace

const char* nameOfHardwareShader(const Compiled& compiled) {
  const abi::HardwareShader& shader = *compiled.hardware;
  if (!compiled.state) return shader.stage == abi::HardwareStage::Pixel ? "Fragment Epilog" : "Vertex Prolog";
  if (shader.stage == abi::HardwareStage::Vertex && shader.stages.has(Geometry)) return "GS Copy Shader";
  for (const auto& [stages, name] : kNames)
    if (stages == shader.stages) return name;
  failInternal(Origin::Unknown, "no hardware shader runs the stages {:#x}", shader.stages.bits());
}

const wavecc_graphics_executable* describeHardwareShader(const Compiled& compiled, const target::Chip& chip) {
  const abi::HardwareShader& shader = *compiled.hardware;
  Arena& arena = compiled.function.arena();
  const target::ProgramRegisters& program = abi::registersOf(shader.stage, chip);
  Vector<uint32_t> values(arena);
  values.reserve(2 * shader.registers.size());
  for (const auto [address, value] : shader.registers) values.append(std::array{address, value});
  Vector<uint32_t> controls = shader.parameterControls;
  controls.resize(shader.parameters.size());
  return lend(arena,
              wavecc_graphics_executable{.stage = wavecc_hardware_stage(shader.stage),
                                         .register_values = values.data(),
                                         .register_count = shader.registers.size(),
                                         .program_register = program.code,
                                         .program_high_register = program.codeHigh,
                                         .parameters = shader.parameters.data(),
                                         .parameter_controls = controls.data(),
                                         .parameter_count = shader.parameters.size(),
                                         .part_key_bytes = shader.partKey.size(),
                                         .part_key = shader.partKey.data(),
                                         .state = compiled.state ? describeState(*compiled.state, arena) : nullptr});
}

}  // namespace wavecc::compiler
