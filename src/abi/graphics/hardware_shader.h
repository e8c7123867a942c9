// Turns linked graphics stages into the programs that the hardware runs, and gives the registers that launch them.
#pragma once

#include <span>

#include "abi/graphics/state.h"
#include "abi/lower.h"
#include "abi/program_registers.h"

namespace wavecc::target {
struct ProgramRegisters;
}

namespace wavecc::abi {

enum class HardwareStage : uint8_t { Hull, Geometry, Pixel, Local, Export, Vertex };

struct RegisterValue {
  uint32_t address;
  uint32_t value;
};

// What every hardware shader of a pipeline is made for.
struct GraphicsTarget {
  const target::Chip& chip;
  const GraphicsState& state;
  const Layout& layout;  // Each shader marks the bindings that it uses in a copy.
  uint32_t addressHigh;
  ir::Effort effort;
};

struct PartKey;

struct HardwareShader {
  HardwareStage stage;
  EnumSet<ir::Stage> stages;
  ir::Function function;  // As abi::lower leaves one.
  Interface interface;
  Arguments handedOn;                  // The arguments of the part that it jumps to.
  Vector<RegisterValue> registers;     // By their names, until finishRegisters gives them the chip's addresses.
  Vector<uint32_t> parameters;         // The ir::Slot of each.
  Vector<uint32_t> parameterControls;  // A pixel shader's.
  Vector<uint8_t> partKey;             // finishRegisters packs it from the next field.
  PartKey* key = nullptr;              // Of a shader that wants a part, or of a part's shader.
  bool isPart = false;
  uint32_t rsrc1 = 0, rsrc2 = 0;  // The bits that only this hardware stage has.
};

// One with no code, arguments or registers yet.
HardwareShader startHardwareShader(HardwareStage stage, ir::Shader& shader, const Layout& layout, uint32_t addressHigh);

// Null for a stage that the pipeline lacks.
struct GeometryStages {
  const ir::Function* vertex = nullptr;
  const ir::Function* control = nullptr;
  const ir::Function* evaluation = nullptr;
  const ir::Function* geometry = nullptr;
  bool exportsPrimitiveId = false;  // The fragment shader reads it, or may.
};

// The results are in the pipeline's order.
Vector<HardwareShader> lowerGeometryStages(const GeometryStages& stages, const GraphicsTarget& target);
HardwareShader lowerFragmentStage(const ir::Function& function, const GraphicsTarget& target);

// The prolog or the epilog of the shader that gave `key`. The key also knows the chip and the address window.
const target::Chip& chipOfPartKey(std::span<const uint8_t> key);
HardwareShader makePart(std::span<const uint8_t> bytes, const GraphicsState& state, Arena& arena);

// Adds the registers that depend on what the back end made, and completes the part key.
ProgramRegisters finishRegisters(HardwareShader& shader, const Demand& demand, const target::Chip& chip);

const target::ProgramRegisters& registersOf(HardwareStage stage, const target::Chip& chip);
// Whether the stage runs two halves in each wave.
bool isMerged(HardwareStage stage, const target::Chip& chip);
// The address of the register that takes the first dword of a user SGPR argument.
uint32_t userDataRegister(HardwareStage stage, const Argument& argument, const target::Chip& chip);

}  // namespace wavecc::abi
