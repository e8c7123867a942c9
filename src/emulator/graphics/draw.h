// Runs a draw from what the hardware would get: register values, a packet, code and memory.
//
// A register that the draw needs and that has never been set is an Error. Beside those that the compiler gives with
// each program, a driver sets these, from target/state_registers.h unless another header is named:
//
// | When | Registers |
// | --- | --- |
// | Always | kVgtPrimitiveType, pa_cl_clip_cntl, pa_su_sc_mode_cntl; each program's code address and user data |
// | Indexed | kVgtIndexType, kGeMultiPrimIbResetEn, and with that kVgtMultiPrimIbResetIndx |
// | No stage decides it | vgtGsOutPrimType (graphics_registers.h), from the topology |
// | A merged stage uses s[0:1] | hullPointerRegister, geometryPointerRegister (graphics_registers.h) |
// | Tessellation | kVgtTfRingSize, kVgtTfMemoryBase and its high half, vgt_hs_offchip_param |
// | Parameters on gfx11 | spi_attribute_ring: 128 KiB are enough |
// | Scratch | spi_tmpring_size, for at least kResidentWaves; kSpiGfxScratchBase on gfx11 |
// | Unless primitives are discarded | The screen's scissor; paClVport, paScVportZmin and the scissor of each viewport |
// | | that is used; pa_sc_aa_config, kPaScAaMask, db_eqaa, kDbAlphaToMask, db_depth_control, kCbTargetMask, |
// | | cb_color_control, spi_interp_control, spi_ps_input_cntl; setDepthStencilTarget (render_targets.h) |
// | Each target in both masks | setColourTarget, cb_blend_control; kCbBlendRed if any blends |
// | Several samples | paScAaSampleLocs, for all four pixels |
// | Points, lines | kPaSuPointSize or kPaSuPointMinmax; kPaSuLineCntl and pa_sc_line_cntl |
// | Bias, bounds, stencil | pa_su_poly_offset; kDbDepthBounds*; db_stencil_control and both db_stencilrefmask |
//
// Vertex and instance numbers start at zero, or are the indices as they stand: the program adds the bases.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "emulator/dispatch.h"
#include "target/register_file.h"

namespace wavecc::emulator {

// The most waves of one draw that have scratch at once.
constexpr uint32_t kResidentWaves = 32;

struct IndexBuffer {
  uint64_t address = 0;   // Of the draw's first index.
  uint32_t capacity = 0;  // Indices past so many read as zero.
};

struct Draw {
  const target::Chip* chip = nullptr;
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

// A fault's cause starts with the stage. Its workgroup is counted within the draw.
struct DrawResult : Result {
  DrawCounters counters;
};

// Throws an Error if the registers are missing, contradict each other or ask for what is not modelled.
DrawResult run(Memory& memory, const Draw& draw, const Settings& settings = {});

}  // namespace wavecc::emulator
