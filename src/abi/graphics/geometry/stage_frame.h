// A hardware shader before the rasteriser while it is built: one function around up to two of the API's stages.
//
// For a merged stage, the hardware launches a workgroup with lanes enough for either half, and leaves the exec mask to
// the code. Each wave is told how many lanes of each half it has. A separate stage is one half, and starts masked.
#pragma once

#include "abi/argument_values.h"
#include "abi/graphics/geometry/input_layout.h"
#include "abi/graphics/stage_model.h"
#include "support/bits.h"

namespace wavecc::abi {

constexpr uint32_t kMostMergedLanes = 256;
// More would leave a compute unit one workgroup, and no room for the pixel stage. Separate stages can reach no more.
constexpr uint32_t kPreferredLdsBytes = 32768;

class StageFrame {
 public:
  enum class Half : uint8_t { First, Second };  // Vertices; then control points, or primitives.
  // As include/wavecc/graphics.h lays out the ring table.
  enum class Ring : uint32_t {
    TessellationFactors = 16,
    TessellationOffchip = 32,
    Attributes = 48,
    EsGsWrite = 64,
    EsGsRead = 80,
    GsVsWrite = 96,
    GsVsRead = 112,
  };

  // Either function may be null. With neither, it only fetches vertices, and runs in waves of `waveSize` lanes.
  StageFrame(HardwareStage hardwareStage, const ir::Function* first, const ir::Function* second,
             const GraphicsTarget& graphicsTarget, Arena& arena, uint32_t waveSize = 0);

  ir::Shader& shader() const { return builder.shader(); }
  void setWorkgroupLanes(uint32_t lanes) { shader().workgroupSize[0] = lanes; }
  void setRegister(uint32_t name, uint32_t value) { result.registers.push({name, value}); }

  // Gives the first byte, which is aligned to a slot.
  uint32_t reserveLds(uint32_t bytes);
  ir::Address lds(uint32_t start, ir::Value index, uint32_t stride);
  void meetInLds();     // Only outside all scopes.
  void finishStores();  // To device memory, before what follows.

  // What the hardware put in that register.
  ir::Value sgpr(Sgpr which) { return arguments.require(ArgumentKind::StageSgpr, inputs.numberOf(which)); }
  ir::Value vgpr(unsigned number, ir::Bounds bounds = {}) {
    return arguments.require(ArgumentKind::StageVgpr, number, bounds);
  }
  ir::Value vertexVgpr(unsigned number, ir::Bounds bounds = {});  // Among those of a vertex or an evaluation.
  ir::Value ringOffset(Sgpr which);
  ir::Value ringDescriptor(Ring ring);
  // For a ring whose stride is the shader's to choose, and perhaps the number of records too.
  ir::Value ringDescriptor(Ring ring, uint32_t stride, uint32_t records = 0);
  ir::Value viewIndex();

  ir::Value waveIndex();
  ir::Value waveCount();  // Only in a merged geometry stage.
  ir::Value laneInWorkgroup();
  void beginHalf(Half half);  // Only its lanes run until the end.
  void endHalf();

  ir::Value field(ir::Value whole, BitField bits);
  ir::Value emit(ir::Op op, ir::Value a, uint32_t b) { return builder.emit(op, a, builder.word(b)); }

  // Lowers the stages' resources too, and gives every argument its register.
  HardwareShader finish();

  const GraphicsTarget& target;
  const StageModel& model;
  const InputLayout inputs;
  HardwareShader result;
  ir::Builder builder;
  ArgumentValues arguments;
  // Where those of the second stage start.
  uint32_t secondBindings = 0;
  uint32_t secondConstantData = 0;
  bool mayShiftVertexVgprs = false;  // Erratum::ShiftedLsVgprs can strike.

 private:
  void adoptSecondStage(const ir::Shader& first, const ir::Shader& second);
  ir::Value lanesOf(Half half);
};

}  // namespace wavecc::abi
