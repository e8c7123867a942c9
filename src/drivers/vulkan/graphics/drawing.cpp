// Sets the registers and memory that a pipeline's programs ask for, and draws: the steps of docs/graphics.md.
#include "drivers/vulkan/graphics/drawing.h"

#include <algorithm>
#include <bit>

#include "drivers/vulkan/commands/execution.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/graphics/feedback.h"
#include "drivers/vulkan/graphics/fixed_function.h"
#include "drivers/vulkan/graphics/parts.h"
#include "drivers/vulkan/graphics/rings.h"
#include "drivers/vulkan/images/decoded_views.h"
#include "drivers/vulkan/pipelines/traps.h"
#include "emulator/graphics/draw.h"
#include "support/diagnostic.h"
#include "target/formats/api_formats.h"
#include "target/graphics_registers.h"
#include "target/registers.h"
#include "target/state_registers.h"

namespace wavecc::vulkan {
namespace {

using target::ProgramKind;

// By wavecc_hardware_stage.
constexpr ProgramKind kProgramKinds[] = {ProgramKind::Hull,  ProgramKind::Geometry, ProgramKind::Pixel,
                                         ProgramKind::Local, ProgramKind::Export,   ProgramKind::Vertex};

// `reach` is how far into a record it must lie within the buffer to be read.
BufferDescriptor vertexDescriptor(const target::Chip& chip, const GpuSpan& buffer, uint32_t stride, uint32_t reach) {
  using namespace target::buffer_descriptor;
  const auto size = uint32_t(buffer.bytes.size());
  BufferDescriptor words = target::rawBufferDescriptor(chip, buffer.address, size);
  if (stride == 0) return words;
  words[1] |= kWord1Stride.put(stride);
  words[2] = size < reach ? 0 : (size - reach) / stride + 1;
  if (chip.has(target::Erratum::RecordsInBytes) && words[2])
    words[2] = reach > 1 ? (words[2] - 1) * stride + reach : size;
  words[3] = untypedWord3(chip, BoundsMode::Index);
  return words;
}

void describeVertexBuffers(const Execution& execution) {
  const Device& device = execution.device;
  const Drawing& drawing = execution.drawing;
  std::array<uint32_t, kVertexBindings> reaches;
  reaches.fill(1);
  for (const VertexInput::Attribute& attribute : drawing.state.vertexInput.attributes)
    if (const target::ApiFormat* format = device.robustBuffers ? target::findApiFormat(attribute.format) : nullptr)
      reaches.at(attribute.binding) = std::max(reaches.at(attribute.binding), attribute.offset + format->bytes());
  ShaderTables& tables = execution.tables();
  for (uint32_t i = 0; i < kVertexBindings; ++i)
    tables.vertexBuffers[i] =
        vertexDescriptor(device.chip, drawing.vertexBuffers[i], drawing.state.strides[i], reaches[i]);
}

// A hardware stage's shader, and its prolog or epilog if it has one.
struct Program {
  const runner::GraphicsProgram& graphics() const { return *shader->executable.graphics; }
  ProgramKind kind() const { return kProgramKinds[graphics().stage]; }
  bool hasProlog() const { return part && graphics().stage != WAVECC_HARDWARE_PIXEL; }

  const Shader* shader;
  const Shader* part;
};

class Launch {
 public:
  Launch(Execution& execution, const DrawCall& call)
      : execution_(execution),
        device_(execution.device),
        drawing_(execution.drawing),
        call_(call),
        rings_(ringsOf(device_)),
        registers_(device_.chip) {
    uint32_t scratchBytes = 0;
    for (const Owned<Shader>& shader : drawing_.pipeline->shaders) {
      const Shader* part = device_.parts->find(*shader, *drawing_.pipeline, drawing_.state);
      programs_.push_back({shader.get(), part});
      scratchBytes = std::max({scratchBytes, shader->executable.registers.scratch_bytes_per_wave,
                               part ? part->executable.registers.scratch_bytes_per_wave : 0});
    }
    setFixedFunction(drawing_, registers_);
    for (const Program& program : programs_) setProgram(program);
    rings_.reserveScratch(scratchBytes);
    rings_.setRegisters(registers_);
    routeParameters();
    chooseShadingRate();
  }

  void run(uint32_t view) {
    for (const Program& program : programs_) {
      setArguments(*program.shader, program, view);
      if (program.hasProlog()) setArguments(*program.part, program, view);
    }
    prepareFeedback(execution_, registers_);
    const std::span<std::byte> counters = std::as_writable_bytes(std::span(execution_.tables().feedbackCounters));
    const emulator::Draw packet{.registers = &registers_,
                                .count = call_.count,
                                .instances = call_.instances,
                                .indices = indices(),
                                .globalDataShare = counters.first(
                                    device_.chip.has(target::Feature::GlobalDataShare) ? WAVECC_FEEDBACK_TURN : 0),
                                .scratchAddress = rings_.scratchAddress()};
    const emulator::DrawResult result = device_.gpu.exclusively(
        [&](emulator::Memory& memory) { return emulator::run(memory, packet, emulatorSettings(device_)); });
    // A wave that trapped has ended without its exports, which is a fault of its own.
    checkForTrap(device_, *drawing_.pipeline);
    if (result.fault) loseDevice(device_, *drawing_.pipeline, *result.fault, faultingShader(*result.fault));
    count(result.counters);
    collectFeedback(execution_, result);
  }

 private:
  void setProgram(const Program& program) {
    for (const Shader* shader : {program.shader, program.part}) {
      if (!shader) continue;
      const std::vector<uint32_t>& pairs = shader->executable.graphics->registerValues;
      for (size_t i = 0; i < pairs.size(); i += 2) registers_.set(target::RegisterField{pairs[i]}, pairs[i + 1]);
    }
    registers_.setPointer({program.graphics().programRegister},
                          {programRegisters(device_.chip, program.kind()).codeHigh},
                          (program.hasProlog() ? program.part : program.shader)->code.address);
  }

  // The last two programs lie on either side of the rasteriser.
  void routeParameters() {
    const std::vector<uint32_t>& exported = programs_.end()[-2].graphics().parameters;
    const runner::GraphicsProgram& pixel = programs_.back().graphics();
    for (size_t i = 0; i < pixel.parameters.size(); ++i) {
      const auto found = std::ranges::find(exported, pixel.parameters[i]);
      const uint32_t offset =
          found == exported.end() ? target::spi_ps_input_cntl::kOffsetSpecial : found - exported.begin();
      registers_.set(target::spi_ps_input_cntl::kAddress + 4 * i, pixel.parameterControls[i] | offset);
    }
    const uint32_t outputs = target::addressOn(device_.chip, target::spi_vs_out_config::kAddress);
    if (const BitField count = target::spi_vs_out_config::fieldsOn(device_.chip).pixelParameters; count.width)
      registers_.set({outputs, count}, pixel.parameters.size());
  }

  void chooseShadingRate() {
    using namespace target::spi_baryc_cntl;
    const bool perSample = kPositionLocation.get(registers_.get(kAddress)) == kAtSample;
    const uint32_t samplesLog2 = perSample ? std::countr_zero(drawing_.pipeline->graphics->samples) : 0;
    registers_.set(target::shadedSamplesLog2(device_.chip), samplesLog2);
  }

  uint64_t valueOf(const wavecc_argument& argument, const Program& program, uint32_t view) const {
    const uint64_t tables = execution_.tableMemory.address;
    switch (argument.kind) {
      case WAVECC_ARGUMENT_RING_TABLE: return rings_.tableAddress();
      case WAVECC_ARGUMENT_VERTEX_BUFFERS: return tables + offsetof(ShaderTables, vertexBuffers);
      case WAVECC_ARGUMENT_FEEDBACK_BUFFERS: return tables + offsetof(ShaderTables, feedbackBuffers);
      case WAVECC_ARGUMENT_FEEDBACK_COUNTERS: return tables + offsetof(ShaderTables, feedbackCounters);
      case WAVECC_ARGUMENT_BASE_VERTEX: return call_.baseVertex;
      case WAVECC_ARGUMENT_BASE_INSTANCE: return call_.baseInstance;
      case WAVECC_ARGUMENT_DRAW_INDEX: return call_.index;
      case WAVECC_ARGUMENT_VIEW_INDEX: return view;
      case WAVECC_ARGUMENT_NEXT_PART:
        return (program.part && !program.hasProlog() ? program.part : program.shader)->code.address;
      default: return execution_.resourceArgument(VK_PIPELINE_BIND_POINT_GRAPHICS, argument);
    }
  }

  void setArguments(const Shader& shader, const Program& program, uint32_t view) {
    for (const wavecc_argument& argument : shader.executable.arguments) {
      if (argument.file != WAVECC_USER_SGPR) continue;
      const uint64_t value = valueOf(argument, program, view);
      for (uint32_t i = 0; i < argument.register_count; ++i)
        registers_.set(argument.user_data_register + 4 * i, value >> 32 * i);
    }
  }

  std::optional<emulator::IndexBuffer> indices() const {
    if (!call_.firstIndex) return std::nullopt;
    const uint64_t width = drawing_.indexType == VK_INDEX_TYPE_UINT32   ? 4
                           : drawing_.indexType == VK_INDEX_TYPE_UINT16 ? 2
                                                                        : 1;
    const uint64_t held = drawing_.indexBuffer.bytes.size() / width;
    const uint64_t first = std::min<uint64_t>(*call_.firstIndex, held);
    return emulator::IndexBuffer{drawing_.indexBuffer.address + first * width, uint32_t(held - first)};
  }

  // Null if the fault's offset may be a part's.
  const Shader* faultingShader(const emulator::Fault& fault) const {
    for (const Program& program : programs_)
      if (!program.hasProlog() && fault.cause.starts_with(emulator::stageName(program.kind()))) return program.shader;
    return nullptr;
  }

  void count(const emulator::DrawCounters& counted) {
    Counters& totals = execution_.counters;
    const uint64_t statistics[] = {counted.inputVertices,        counted.inputPrimitives,    counted.vertexInvocations,
                                   counted.geometryInvocations,  counted.geometryPrimitives, counted.clipperInvocations,
                                   counted.clipperPrimitives,    counted.pixelInvocations,   counted.patches,
                                   counted.evaluationInvocations};
    for (size_t i = 0; i < std::size(statistics); ++i) totals[kStatisticCounters + i] += statistics[i];
    totals[kSampleCounter] += counted.passedSamples;
  }

  Execution& execution_;
  Device& device_;
  Drawing& drawing_;
  const DrawCall& call_;
  Rings& rings_;
  std::vector<Program> programs_;
  target::RegisterFile registers_;
};

}  // namespace

void draw(Execution& execution, const DrawCall& call) {
  if (!call.count || !call.instances) return;
  if (!execution.drawing.pipeline) failInvalid(Origin::Unknown, "a draw has no pipeline");
  describeVertexBuffers(execution);
  Launch launch(execution, call);
  execution.device.decodedViews->refresh();
  for (uint32_t views = std::max(execution.drawing.rendering.viewMask, 1U); views; views &= views - 1)
    launch.run(std::countr_zero(views));
}

}  // namespace wavecc::vulkan
