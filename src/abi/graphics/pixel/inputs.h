// What the rasteriser gives a pixel shader: registers at its launch, and the parameters of its primitives.
#pragma once

#include "abi/argument_values.h"
#include "abi/graphics/hardware_shader.h"
#include "target/graphics_registers.h"

namespace wavecc::abi {

class PixelInputs {
 public:
  PixelInputs(ir::Builder& builder, const ir::Function& source, HardwareShader& shader, const GraphicsTarget& target);

  ir::Value systemValue(ir::SystemValue which);
  // These take an instruction whose operands are the builder's.
  ir::Value input(const ir::Instruction& instruction);
  ir::Value interpolate(const ir::Instruction& instruction);
  ir::Value samplePosition(ir::Value sample);

  // Gives the arguments their registers, and adds the values that tell the hardware so.
  void place();

 private:
  // How the rasteriser sets up a parameter.
  enum class Setup : uint8_t { Unused, Differences, Flat, Vertices, VerticesInOrder };

  void chooseParameters(const ir::Function& source);
  ir::Value launchValue(target::PixelInput input, unsigned dword = 0);
  ir::Value weights(target::PixelInput input);
  ir::Value parameter(ir::Op op, ir::Place place, unsigned vertex, ir::Value i = {}, ir::Value j = {});
  bool ordersVertices() const;
  bool runsPerSample() const;
  uint32_t placeVgprs();

  ir::Builder& builder_;
  HardwareShader& shader_;
  const target::Chip& chip_;
  const GraphicsState& state_;
  ArgumentValues arguments_;
  std::array<Setup, unsigned(ir::Slot::Count)> setups_{};
  std::array<uint8_t, unsigned(ir::Slot::Count)> numbers_{};
};

}  // namespace wavecc::abi
