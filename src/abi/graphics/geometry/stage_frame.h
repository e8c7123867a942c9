// A hull or a geometry shader while it is built: one function that holds up to two of the API's stages.
//
// The hardware launches a workgroup with lanes enough for either stage, and leaves the exec mask to the code. Each wave
// is told how many lanes of each stage it has.
#pragma once

#include "abi/argument_values.h"
#include "abi/graphics/hardware_shader.h"
#include "support/bits.h"

namespace wavecc::abi {

// What differs between generations, beyond the chip's features.
struct StageModel {
  target::Generation since;
  bool numbersHullWaves;        // In an SGPR. Otherwise each vertex has its number within the workgroup in a VGPR.
  bool sizesInOneRegister;      // GE_CNTL alone says how large a workgroup of the geometry stage is.
  bool splitsAfterTessellator;  // Each instance of a geometry shader can have a workgroup to itself there too.
  uint32_t orderedStage;        // How ds_ordered_count names the geometry stage.
  uint32_t fewestVertices;      // That a workgroup of the geometry stage may be limited to.
};

constexpr uint32_t kMostMergedLanes = 256;
// More would leave a compute unit one workgroup, and no room for the pixel stage.
constexpr uint32_t kPreferredLdsBytes = 32768;

class StageFrame {
 public:
  enum class Half : uint8_t { First, Second };  // Vertices; then control points, or primitives.
  enum class Ring : uint32_t { TessellationFactors = 16, TessellationOffchip = 32, Attributes = 48 };

  // Either function may be null. With neither, it is a prolog, and runs in waves of `waveSize` lanes.
  StageFrame(HardwareStage hardwareStage, const ir::Function* first, const ir::Function* second,
             const GraphicsTarget& graphicsTarget, Arena& arena, uint32_t waveSize = 0);

  ir::Shader& shader() const { return builder.shader(); }
  void setWorkgroupLanes(uint32_t lanes) { shader().workgroupSize[0] = lanes; }
  void setRegister(uint32_t address, uint32_t value) { result.registers.push({address, value}); }

  // Gives the first byte, which is aligned to a slot.
  uint32_t reserveLds(uint32_t bytes);
  ir::Address lds(uint32_t start, ir::Value index, uint32_t stride);
  void meetInLds();  // Only outside all scopes.

  // What the hardware put in the register of that number.
  ir::Value sgpr(unsigned number) { return arguments.require(ArgumentKind::StageSgpr, number); }
  ir::Value vgpr(unsigned number, ir::Bounds bounds = {}) {
    return arguments.require(ArgumentKind::StageVgpr, number, bounds);
  }
  ir::Value ringOffset(unsigned sgprNumber);
  ir::Value ringDescriptor(Ring ring);
  ir::Value viewIndex();

  ir::Value waveIndex();
  ir::Value waveCount();  // Only in the geometry stage.
  ir::Value laneInWorkgroup();
  void beginHalf(Half half);  // An If for the lanes that it has.

  ir::Value field(ir::Value whole, BitField bits);
  ir::Value emit(ir::Op op, ir::Value a, uint32_t b) { return builder.emit(op, a, builder.word(b)); }

  // Lowers the stages' resources too, and gives every argument its register.
  HardwareShader finish();

  const GraphicsTarget& target;
  const StageModel& model;
  HardwareShader result;
  ir::Builder builder;
  ArgumentValues arguments;
  // Where those of the second stage start.
  uint32_t secondBindings = 0;
  uint32_t secondConstantData = 0;

 private:
  void adoptSecondStage(const ir::Shader& first, const ir::Shader& second);
  void placeArguments();
  void enableVgprs();
};

// The first of the four VGPRs that the first half's hardware inputs arrive in.
constexpr unsigned firstHalfVgpr(HardwareStage stage) { return stage == HardwareStage::Hull ? 2 : 5; }

}  // namespace wavecc::abi
