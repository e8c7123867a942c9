// The registers of the graphics pipeline that a shader's code decides: byte addresses and bit fields. Each namespace
// is the register of that name. Those that only a driver sets are in state_registers.h.
//
// A register is named by its address on gfx10.3, or on the first chip to have it. addressOn says where it is on others.
#pragma once

#include <cstdint>

#include "support/bits.h"
#include "target/chip.h"

namespace wavecc::target {

uint32_t addressOn(const Chip& chip, uint32_t name);

// ---- Programs -------------------------------------------------------------------------------------------------------

// The hardware's LS, HS, ES, GS, VS and PS. With Feature::MergedStages the first is part of the second, and the third
// of the fourth. The fifth needs Feature::LegacyStages.
enum class ProgramKind : uint8_t { Local, Hull, Export, Geometry, Vertex, Pixel };

// These addresses are the chip's own. The low bits of RSRC1 and RSRC2 are those in registers.h: register blocks, float
// mode, scratch and user SGPRs. A register that the chip lacks is zero, and such a field has no width.
struct ProgramRegisters {
  uint32_t code;  // Bits 8 to 39 of the address.
  uint32_t rsrc1;
  uint32_t rsrc2;
  uint32_t userData;  // The first of several. They arrive from s0, or from s8 in a merged stage.
  BitField rsrc1MemoryOrdered;
  uint32_t codeHigh;            // The rest of the address.
  uint32_t pointer;             // The first of the two registers that a merged stage finds in s[0:1].
  uint32_t userSgprs;           // The most.
  BitField rsrc2UserSgprsHigh;  // Bit 5 of the count.
  BitField rsrc2LdsBlocks;      // Before stages were merged, LS holds the LDS of HS. That of PS is beside parameters.
  uint32_t ldsBlockBytes;
};

// Only for a program that the chip has.
const ProgramRegisters& programRegisters(const Chip& chip, ProgramKind program);

// The bit of RSRC2 that rsrc2::kMemoryViolationEnable is to a compute shader.
BitField memoryViolationEnable(const Chip& chip, ProgramKind program);

constexpr uint32_t kGraphicsUserSgprs = 32;
constexpr uint32_t kMergedSystemSgprs = 8;

namespace rsrc2_graphics {
constexpr BitField kSharedVgprBlocks{28, 4};  // Blocks of 8.
}  // namespace rsrc2_graphics

// A count of VGPRs is one less than the number that the hardware sets.
// Of LS, ES and VS where each is a program of its own.
namespace rsrc1_vs {
constexpr BitField kVertexVgprs{24, 2};  // From v0.
}  // namespace rsrc1_vs

// Each of these adds SGPRs after the user's. The first is in ES and in an HS of its own too.
namespace rsrc2_vs {
constexpr BitField kOffchipEnable{7, 1};
constexpr BitField kFeedbackOffsets{8, 4};  // A bit for each buffer.
constexpr BitField kFeedback{12, 1};        // The configuration and the write index.
}  // namespace rsrc2_vs

// The SGPR that rsrc2_vs::kFeedback asks for.
namespace feedback_config {
constexpr BitField kVertices{16, 7};  // The first so many lanes are captured.
constexpr BitField kStream{24, 2};
}  // namespace feedback_config

namespace rsrc1_hs {
constexpr BitField kVertexVgprs{28, 2};  // From v2.
}  // namespace rsrc1_hs

// Whether a wave of the hull stage is told its index. Otherwise each vertex is told its number in the workgroup.
constexpr bool hullKnowsItsWave(const Chip& chip) { return chip.generation >= Generation::Gfx11; }

// Whether a vertex's instance comes right after its index in every stage, and a primitive's inputs are three VGPRs:
// vertices 0 to 2 and the invocation, the id, and vertices 3 to 5.
constexpr bool packsStageInputs(const Chip& chip) { return chip.generation >= Generation::Gfx12; }

// Otherwise a vertex's instance is its fourth VGPR.
constexpr bool hasEarlyInstance(const Chip& chip) { return !chip.has(Feature::Ngg) || packsStageInputs(chip); }

// The dword that exports a primitive, and the first and third of packed inputs.
namespace primitive_word {
constexpr BitField vertex(const Chip& chip, uint32_t corner) {
  return packsStageInputs(chip) ? BitField{uint8_t(9 * corner), 8} : BitField{uint8_t(10 * corner), 9};
}
constexpr BitField kInvocation{27, 5};
constexpr BitField kNull{31, 1};
}  // namespace primitive_word

namespace rsrc1_gs {
constexpr BitField kPrimitiveVgprs{29, 2};  // From v0. With 3, v4 is set too.
}  // namespace rsrc1_gs

namespace rsrc2_gs {
constexpr BitField kVertexVgprs{16, 2};  // From v5, or from v3 if the chip packs a primitive's inputs.
constexpr BitField kOffchipEnable{18, 1};
}  // namespace rsrc2_gs

// Whether the pixel stage can tell the order of a primitive's vertices, by the next field or spi_ps_input_cntl.
constexpr bool ordersPixelVertices(const Chip& chip) { return chip.generation >= Generation::Gfx10_3; }
// Otherwise a wave with no export formats must still export, to the null target.
constexpr bool pixelsMayExportNothing(const Chip& chip) { return chip.generation >= Generation::Gfx10; }

namespace rsrc1_ps {
constexpr BitField kLoadProvokingVertex{27, 1};  // An SGPR after the primitive mask, with two bits for each quad.
}  // namespace rsrc1_ps

// ---- Before the rasteriser ------------------------------------------------------------------------------------------

// Where only NGG is left to choose, there are just kHs, kGs, kFastLaunch, the wave sizes, kOrderedIds and the last.
namespace vgt_shader_stages_en {
constexpr bool isReduced(const Chip& chip) { return chip.generation >= Generation::Gfx12; }
constexpr uint32_t kAddress = 0x28b54;
constexpr BitField kLs{0, 2};  // 1 with tessellation.
constexpr BitField kHs{2, 1};
constexpr BitField kEs{3, 2};
constexpr uint32_t kEsIsEvaluation = 1, kEsIsVertex = 2;
constexpr BitField kGs{5, 1};  // There is a geometry shader.
constexpr BitField kVs{6, 2};  // Zero with NGG.
constexpr uint32_t kVsIsVertex = 0, kVsIsEvaluation = 1, kVsIsCopy = 2;
constexpr BitField kDynamicHs{8, 1};
constexpr BitField kNgg{13, 1};
constexpr BitField kMostPrimitiveGroupsInWave{15, 4};  // From gfx9.
constexpr BitField kFastLaunch{19, 2};
constexpr BitField kHullWave32{21, 1};
constexpr BitField kGeometryWave32{22, 1};
constexpr BitField kVertexWave32{23, 1};
constexpr BitField kOrderedIds{24, 1};  // For ds_ordered_count, or its successor.
constexpr BitField kPassthrough{25, 1};
constexpr BitField kPassthroughWithoutMessage{26, 1};  // From gfx11, of these chips: no allocation is asked for.
}  // namespace vgt_shader_stages_en

namespace vgt_ls_hs_config {
constexpr uint32_t mostLanes(const Chip& chip) { return chip.generation == Generation::Gfx6 ? 64 : 256; }
constexpr uint32_t kAddress = 0x28b58;
constexpr BitField kPatches{0, 8};  // In a workgroup.
constexpr BitField kInputPoints{8, 6};
// Otherwise the driver gives them, with the topology.
constexpr bool hasInputPoints(const Chip& chip) { return chip.generation < Generation::Gfx12; }
constexpr BitField kOutputPoints{14, 6};
}  // namespace vgt_ls_hs_config

namespace vgt_tf_param {
constexpr uint32_t kAddress = 0x28b6c;
enum class Domain : uint8_t { Isolines, Triangles, Quads };
enum class Spacing : uint8_t { Integer, PowerOfTwo, FractionalOdd, FractionalEven };
enum class Output : uint8_t { Points, Lines, Clockwise, Anticlockwise };  // With the domain's origin at the upper left.
constexpr BitField kDomain{0, 2};
constexpr BitField kSpacing{2, 3};
constexpr BitField kOutput{5, 3};
constexpr BitField kDistribution{17, 2};  // From gfx8.
}  // namespace vgt_tf_param

// Without Feature::MergedStages, this dword comes before the levels of a workgroup in the factor ring.
constexpr uint32_t kTessellationControlWord = 0x80000000;

// The most that one workgroup of the NGG stage takes in. Before gfx11, vgt_gs_onchip_cntl says so too.
namespace ge_cntl {
constexpr uint32_t kAddress = 0x3096c;
constexpr BitField kPrimitives{0, 9};
constexpr BitField kVertices{9, 9};
constexpr BitField kBreakAtInstance{18, 1};
constexpr BitField kBreakGroupAtInstance{20, 1};  // From gfx11.
constexpr BitField kPrimitiveGroupSize{21, 9};    // From gfx11.
}  // namespace ge_cntl

namespace vgt_gs_onchip_cntl {
constexpr bool exists(const Chip& chip) { return chip.has(Feature::MergedStages) && chip.has(Feature::LegacyStages); }
constexpr uint32_t kAddress = 0x28a44;
constexpr BitField kVertices{0, 11};
constexpr BitField kPrimitives{11, 11};
constexpr BitField kInstancedPrimitives{22, 10};
constexpr uint32_t kFewestVertices = 29;  // With NGG, from gfx10.3.
constexpr uint32_t kFewestLateVertices = 24;
// Whether NGG, as a legacy shader always does, takes in a whole primitive before it looks at the count of vertices.
constexpr bool checksVerticesLate(const Chip& chip) { return chip.generation <= Generation::Gfx10; }
}  // namespace vgt_gs_onchip_cntl

namespace vgt_gs_instance_cnt {
constexpr uint32_t kAddress = 0x28b90;
constexpr BitField kEnable{0, 1};
constexpr BitField kCount{2, 7};
constexpr BitField kWorkgroupForEach{31, 1};
}  // namespace vgt_gs_instance_cnt

namespace ge_ngg_subgrp_cntl {
constexpr uint32_t kAddress = 0x28b4c;
constexpr BitField kAmplification{0, 9};  // Lanes, and primitives that may go out, for each invocation.
}  // namespace ge_ngg_subgrp_cntl

namespace vgt_primitiveid_en {
constexpr uint32_t kAddress = 0x28a84;
constexpr BitField kEnable{0, 1};
constexpr BitField kNoProvokingReuse{2, 1};  // No two primitives share their provoking vertex.
}  // namespace vgt_primitiveid_en

constexpr uint32_t kGeMaxOutputPerSubgroup = 0x287fc;  // Vertices that a workgroup may allocate.
constexpr uint32_t kVgtGsMaxVertOut = 0x28b38;         // Of one invocation of a geometry shader.
// The dwords of a vertex between ES and GS. In a merged stage it multiplies the vertex numbers in a primitive's VGPRs,
// and it is gone where those are packed.
constexpr uint32_t kVgtEsgsRingItemsize = 0x28aac;

enum class OutputPrimitive : uint8_t { Points, Lines, Triangles };
constexpr uint32_t kVgtGsOutPrimType = 0x28a6c;

namespace spi_shader_idx_format {
constexpr uint32_t kAddress = 0x28708;
constexpr uint32_t kOneComponent = 1;
}  // namespace spi_shader_idx_format

namespace spi_shader_pos_format {
constexpr uint32_t kAddress = 0x2870c;
constexpr BitField kFormats[] = {{0, 4}, {4, 4}, {8, 4}, {12, 4}};
constexpr uint32_t kFourComponents = 4;
}  // namespace spi_shader_pos_format

namespace spi_vs_out_config {
constexpr uint32_t kAddress = 0x286c4;

// On gfx12 it is SPI_SHADER_GS_OUT_CONFIG_PS, and the driver adds the count that spi_ps_in_control has elsewhere.
struct Fields {
  BitField parameters;  // One less than the count.
  BitField noParameters, primitiveParameters, pixelParameters;
};
constexpr Fields fieldsOn(const Chip& chip) {
  if (chip.generation >= Generation::Gfx12) return {{0, 5}, {10, 1}, {5, 5}, {11, 6}};
  if (chip.has(Feature::Ngg)) return {{1, 5}, {7, 1}, {8, 5}, {}};
  return {{1, 5}, {}, {}, {}};
}
}  // namespace spi_vs_out_config

// After the position come the vectors that are enabled here, with no gaps. In the miscellaneous one, x is the point
// size and z the layer.
namespace pa_cl_vs_out_cntl {
// Whether the viewport index is the upper half of z. Otherwise it is w.
constexpr bool packsViewportIndex(const Chip& chip) { return chip.generation >= Generation::Gfx9; }
constexpr bool distancesNeedSideBus(const Chip& chip) { return chip.generation >= Generation::Gfx10_3; }
constexpr uint32_t kAddress = 0x2881c;
constexpr BitField kClipDistances{0, 8};
constexpr BitField kCullDistances{8, 8};
constexpr BitField kPointSize{16, 1};
constexpr BitField kLayer{18, 1};
constexpr BitField kViewportIndex{19, 1};
constexpr BitField kMiscellaneousVector{21, 1};
constexpr BitField kDistanceVectors{22, 2};  // A bit for distances 0 to 3, and one for 4 to 7.
constexpr BitField kSideBus{24, 1};          // The miscellaneous vector always needs it.
}  // namespace pa_cl_vs_out_cntl

// ---- Before NGG -----------------------------------------------------------------------------------------------------

namespace vgt_gs_mode {
constexpr uint32_t kAddress = 0x28a40;
constexpr BitField kMode{0, 3};
constexpr uint32_t kOff = 0, kPrimitiveIds = 1, kShader = 3;  // The second gives a vertex shader its primitive's id.
constexpr BitField kCutMode{4, 2};                            // An invocation emits at most 1024 vertices, over 2^this.
constexpr BitField kEsWriteOptimise{19, 1};                   // Without Feature::MergedStages,
constexpr BitField kGsWriteOptimise{20, 1};
constexpr BitField kOnChip{21, 2};  // and 1 with it.
}  // namespace vgt_gs_mode

// All in dwords, for one invocation. A stream's offset is the size of those before it, and the first has none.
constexpr uint32_t vgtGsVertItemsize(uint32_t stream) { return 0x28b5c + 4 * stream; }
constexpr uint32_t vgtGsvsRingOffset(uint32_t stream) { return 0x28a5c + 4 * stream; }
constexpr uint32_t kVgtGsvsRingItemsize = 0x28ab0;
constexpr uint32_t kLargestRingItem = 32767;

// Only on gfx9: the invocations of a workgroup, times the vertices that each may emit.
constexpr uint32_t kVgtGsMaxPrimsPerSubgroup = 0x28a94;
constexpr uint32_t kMostGroupEmits = 32768;  // The limit of that product, in any merged legacy stage.
// Without Feature::MergedStages, it must be 1 if vertices have a viewport index.
constexpr uint32_t kVgtReuseOff = 0x28ab4;

constexpr uint32_t vgtStrmoutVtxStride(uint32_t buffer) { return 0x28ad4 + 16 * buffer; }  // In dwords.
constexpr uint32_t kVgtStrmoutBufferConfig = 0x28b98;  // Four bits for each stream: its buffers.

namespace vgt_strmout_config {
constexpr uint32_t kAddress = 0x28b94;
constexpr BitField kStreams{0, 4};  // A bit for each that is captured and counted.
constexpr BitField kRasterisedStream{4, 3};
}  // namespace vgt_strmout_config

// ---- The pixel stage ------------------------------------------------------------------------------------------------

// Bits of the two registers below, in the order of their VGPRs. An input takes its VGPRs if its bit is in the
// second, and is set if it is in the first too.
enum class PixelInput : uint8_t {
  PerspectiveSample,
  PerspectiveCentre,
  PerspectiveCentroid,
  PullModel,
  LinearSample,
  LinearCentre,
  LinearCentroid,
  LineStipple,
  X,
  Y,
  Z,
  W,  // Not its reciprocal.
  FrontFace,
  Ancillary,
  SampleCoverage,
  FixedPosition,
  Count,
};
constexpr uint8_t kPixelInputVgprs[] = {2, 2, 2, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1};
constexpr uint32_t kSpiPsInputEna = 0x286cc;
constexpr uint32_t kSpiPsInputAddr = 0x286d0;

namespace spi_ps_in_control {
constexpr uint32_t kAddress = 0x286d8;
constexpr BitField kParameters{0, 6};           // Unless spi_vs_out_config has them.
constexpr BitField kNoCentroidShortcut{14, 1};  // Otherwise a wave of wholly covered quads may lack its centroids.
constexpr BitField kWave32{15, 1};
}  // namespace spi_ps_in_control

// One for each parameter, four bytes apart.
namespace spi_ps_input_cntl {
constexpr uint32_t kAddress = 0x28644;
constexpr BitField kOffset{0, 6};
constexpr uint32_t kOffsetSpecial = 32;  // Added: the default value or, with kFlat, each vertex's own value.
constexpr BitField kDefault{8, 2};       // Bit 0 makes w one, and bit 1 the rest.
constexpr BitField kFlat{10, 1};
constexpr BitField kRotate{11, 1};  // Vertices come in the order of the primitive's export.
constexpr BitField kPointSprite{17, 1};
constexpr BitField kHalves{19, 1};  // Each component is two 16-bit floats.
constexpr BitField kLowHalfValid{24, 1};
constexpr BitField kHighHalfValid{25, 1};
}  // namespace spi_ps_input_cntl

namespace spi_baryc_cntl {
constexpr uint32_t kAddress = 0x286e0;
constexpr BitField kPositionLocation{16, 2};
constexpr uint32_t kAtCentre = 0, kAtCentroid = 1, kAtSample = 2;
constexpr BitField kPositionAtCorner{20, 1};
constexpr BitField kFrontFaceAllBits{24, 1};  // One or zero, where otherwise it is a float with a sign.
}  // namespace spi_baryc_cntl

// Ar32 has alpha in its fourth component, and from gfx10 in its second. Those from Float16 to Sint16 pack two
// components in a dword.
enum class ExportFormat : uint8_t { None, R32, Gr32, Ar32, Float16, Unorm16, Snorm16, Uint16, Sint16, Abgr32 };
constexpr uint32_t ar32AlphaSource(const Chip& chip) { return chip.generation >= Generation::Gfx10 ? 1 : 3; }
constexpr uint32_t kSpiShaderZFormat = 0x28710;  // Depth, stencil, sample mask and alpha are R, G, B and A.
// Four bits for each colour export. Exports have no gaps: the nth goes to the nth target in kCbShaderMask.
constexpr uint32_t kSpiShaderColFormat = 0x28714;
constexpr uint32_t kCbShaderMask = 0x2823c;  // Four bits for each colour target: the components that it is given.

namespace db_shader_control {
constexpr uint32_t kAddress = 0x2880c;
constexpr BitField kDepthExport{0, 1};
constexpr BitField kStencilExport{1, 1};
constexpr BitField kOrder{4, 2};
constexpr uint32_t kLate = 0, kEarlyThenLate = 1;
constexpr BitField kKill{6, 1};
constexpr BitField kCoverageToMask{7, 1};  // Alpha to coverage takes its alpha from the depth export.
constexpr BitField kMaskExport{8, 1};
constexpr BitField kRunIfHidden{9, 1};
constexpr BitField kRunWithoutOutput{10, 1};
constexpr BitField kNoAlphaToMask{11, 1};
constexpr BitField kDepthBeforeShader{12, 1};
constexpr BitField kConservativeDepth{13, 2};  // 1 for less, and 2 for greater.
constexpr BitField kCoverageAfterDepth{23, 1};
}  // namespace db_shader_control

}  // namespace wavecc::target
