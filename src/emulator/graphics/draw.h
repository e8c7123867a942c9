// Runs a draw from what the hardware would get: register values, a packet, code and memory.
//
// A register that the draw needs and that has never been set is an Error. Beside those that the compiler gives with
// each program, a driver sets these, from target/state_registers.h unless another header is named:
//
// | When | Registers |
// | --- | --- |
// | Always | kVgtPrimitiveType, pa_cl_clip_cntl, pa_su_sc_mode_cntl; each program's code address and user data |
// | Indexed | kVgtIndexType, kGeMultiPrimIbResetEn, and with that kVgtMultiPrimIbResetIndx |
// | No stage decides it | kVgtGsOutPrimType (graphics_registers.h), from the topology |
// | A merged stage uses s[0:1] | ProgramRegisters::pointer (graphics_registers.h) |
// | Tessellation | kVgtTfRingSize, setFactorRing, vgt_hs_offchip_param; kPrimitiveTypeInputPoints on gfx12 |
// | The legacy stages | vgt_strmout_config (graphics_registers.h); while it captures, each buffer's size and offset |
// | A legacy geometry shader | kVgtGsvsRingSize; before gfx9, kVgtEsgsRingSize |
// | Parameters from gfx11 | spi_attribute_ring: 128 KiB are enough |
// | Scratch | spi_tmpring_size, for at least kResidentWaves; kSpiGfxScratchBase from gfx11 |
// | Unless primitives are discarded | The screen's scissor; each viewportFloat and the scissor of each viewport that |
// | | is used; pa_sc_aa_config, kPaScAaMask, shadedSamplesLog2, kDbAlphaToMask, db_depth_control, kCbTargetMask, |
// | | cb_color_control, spi_interp_control, spi_ps_input_cntl; setDepthStencilTarget (render_targets.h) |
// | Each target in both masks | setColourTarget, cb_blend_control; kCbBlendRed if any blends |
// | Several samples | paScAaSampleLocs, for all four pixels |
// | Points, lines | kPaSuPointSize or kPaSuPointMinmax; kPaSuLineCntl and pa_sc_line_cntl |
// | Bias, bounds, stencil | pa_su_poly_offset; kDbDepthBounds*; db_stencil_control and each stencilField |
//
// Vertex and instance numbers start at zero, or are the indices as they stand: the program adds the bases.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "emulator/dispatch.h"
#include "target/graphics_registers.h"
#include "target/register_file.h"

namespace wavecc::emulator {

// The most waves of one draw that have scratch at once.
constexpr uint32_t kResidentWaves = 32;

struct IndexBuffer {
  uint64_t address = 0;   // Of the draw's first index.
  uint32_t capacity = 0;  // Indices past so many read as zero.
};

struct Draw {
  const target::RegisterFile* registers = nullptr;
  uint32_t count = 0;  // Of vertices or indices.
  uint32_t instances = 1;
  std::optional<IndexBuffer> indices;

  std::span<std::byte> globalDataShare;  // It outlives the draw, and the driver may read and write it between draws.

  // Without Feature::ArchitectedScratch no register holds this, and it serves only to catch stray accesses.
  uint64_t scratchAddress = 0;
};

// What one draw adds to the counters of queries.
struct DrawCounters {
  uint64_t passedSamples = 0;
  // In the order of Vulkan's pipeline statistics.
  uint64_t inputVertices = 0;
  uint64_t inputPrimitives = 0;
  uint64_t vertexInvocations = 0;
  uint64_t geometryInvocations = 0;
  uint64_t geometryPrimitives = 0;  // Of the rasterised stream.
  uint64_t clipperInvocations = 0;
  uint64_t clipperPrimitives = 0;
  uint64_t pixelInvocations = 0;
  uint64_t patches = 0;
  uint64_t evaluationInvocations = 0;
};

// What transform feedback keeps: an offset in bytes for each buffer, and two counts of primitives for each stream.
struct FeedbackCounters {
  std::array<uint32_t, 4> offsets{};
  std::array<uint32_t, 4> needed{};
  std::array<uint32_t, 4> written{};
};

std::string_view stageName(target::ProgramKind kind);

// A fault's cause starts with the stage's name. Its workgroup is counted within the draw.
struct DrawResult : Result {
  DrawCounters counters;
  std::optional<FeedbackCounters> feedback;  // If the legacy stages captured. An NGG program keeps its own.
};

// Throws an Error if the registers are missing, contradict each other or ask for what is not modelled.
DrawResult run(Memory& memory, const Draw& draw, const Settings& settings = {});

}  // namespace wavecc::emulator
