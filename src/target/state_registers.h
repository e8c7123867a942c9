// The graphics registers that a driver sets from its own state. graphics_registers.h has those that a shader's code
// decides, and says how registers are named. render_targets.h has those of surfaces.
#pragma once

#include <cstdint>

#include "target/register_file.h"

namespace wavecc::target {

constexpr uint32_t kViewports = 16;
constexpr uint32_t kColourTargets = 8;
constexpr uint32_t kStreams = 4;  // Of a geometry shader, and as many feedback buffers.

// Whether the chip has gfx12's arrangement of viewports, scissors, stencil values and the shading rate.
constexpr bool hasRegroupedState(const Chip& chip) { return chip.generation >= Generation::Gfx12; }

// ---- Primitives and rings -------------------------------------------------------------------------------------------

enum class Topology : uint8_t {
  Points = 1,
  Lines,
  LineStrip,
  Triangles,
  TriangleFan,
  TriangleStrip,
  Patches = 9,
  LinesWithAdjacency,
  LineStripWithAdjacency,
  TrianglesWithAdjacency,
  TriangleStripWithAdjacency,
};
constexpr uint32_t kVgtPrimitiveType = 0x30908;
constexpr BitField kPrimitiveTypeTopology{0, 6};
constexpr BitField kPrimitiveTypeInputPoints{6, 6};  // Where vgt_ls_hs_config lacks them.

enum class IndexType : uint8_t { Bits16, Bits32, Bits8 };
constexpr bool hasByteIndices(const Chip& chip) { return chip.generation >= Generation::Gfx8; }
constexpr uint32_t kVgtIndexType = 0x3090c;
constexpr uint32_t kGeMultiPrimIbResetEn = 0x3092c;     // Bit 0 enables primitive restart.
constexpr uint32_t kVgtMultiPrimIbResetIndx = 0x2840c;  // Only as many bits are compared as an index has.

constexpr uint32_t kVgtTfRingSize = 0x30938;      // In dwords.
constexpr uint32_t kVgtTfMemoryBase = 0x30940;    // Bits 8 to 39 of the factor ring's address,
constexpr uint32_t kVgtTfMemoryBaseHi = 0x30984;  // and with Feature::MergedStages the rest.

void setFactorRing(RegisterFile& registers, uint64_t address);
uint64_t factorRing(const RegisterFile& registers);

// The off-chip ring is a row of blocks, each for one workgroup of the hull stage.
namespace vgt_hs_offchip_param {
constexpr uint32_t kAddress = 0x3093c;
constexpr uint32_t kLargestBlockBytes = 32768;  // Each step of granularity halves it.

struct Fields {
  BitField blocks;
  uint32_t uncountedBlocks;
  BitField granularity;
};
constexpr Fields fieldsOn(const Chip& chip) {
  if (chip.generation >= Generation::Gfx10_3) return {{0, 10}, 1, {10, 2}};
  if (chip.generation >= Generation::Gfx7) return {{0, 9}, chip.generation >= Generation::Gfx8, {9, 2}};
  return {{0, 7}, 0, {}};
}
}  // namespace vgt_hs_offchip_param

// The legacy stages' rings are known to the hardware only by their sizes.
constexpr uint32_t kVgtEsgsRingSize = 0x30900;
constexpr uint32_t kVgtGsvsRingSize = 0x30904;
constexpr uint32_t kRingSizeUnit = 256;

// Both in dwords. The hardware moves the offset on as it captures.
constexpr uint32_t vgtStrmoutBufferSize(uint32_t buffer) { return 0x28ad0 + 16 * buffer; }
constexpr uint32_t vgtStrmoutBufferOffset(uint32_t buffer) { return 0x28adc + 16 * buffer; }

// From gfx11. The ring's address and size are multiples of the granule.
namespace spi_attribute_ring {
constexpr uint32_t kBase = 0x31118;  // In granules.
constexpr uint32_t kSize = 0x3111c;
constexpr BitField kSizeGranules{0, 8};  // One less than the count.
constexpr uint32_t kGranule = 65536;
}  // namespace spi_attribute_ring

namespace spi_tmpring_size {
constexpr uint32_t kAddress = 0x286e8;
constexpr BitField kWaves{0, 12};
constexpr BitField kWaveGranules{12, 15};  // Of Limits::scratchGranule.
}  // namespace spi_tmpring_size

// With Feature::ArchitectedScratch: bits 8 to 39 of the address. The next register takes the rest.
constexpr uint32_t kSpiGfxScratchBase = 0x286ec;

// ---- Clipping and rasterisation -------------------------------------------------------------------------------------

namespace pa_cl_clip_cntl {
constexpr uint32_t kAddress = 0x28810;
constexpr BitField kDepthFromZero{19, 1};  // Otherwise the near plane is at -w.
constexpr BitField kDiscard{22, 1};
constexpr BitField kNoNearPlane{26, 1};
constexpr BitField kNoFarPlane{27, 1};
}  // namespace pa_cl_clip_cntl

// Floats for each viewport: the scale and offset of x, of y and of z, and then the two between which depth is clamped.
constexpr uint32_t kViewportFloats = 8;
constexpr RegisterField viewportFloat(const Chip& chip, uint32_t viewport, uint32_t index) {
  if (hasRegroupedState(chip)) return {0x2843c + 32 * viewport + 4 * index};
  return {index < 6 ? 0x2843c + 24 * viewport + 4 * index : 0x282d0 + 8 * viewport + 4 * (index - 6)};
}

// A scissor is two registers, one for each corner.
namespace scissor {
constexpr uint32_t kScreen = 0x28030;
constexpr uint32_t ofViewport(uint32_t viewport) { return 0x28250 + 8 * viewport; }

struct Rectangle {
  uint32_t left, top, right, bottom;  // The last two are just outside.
};
void set(RegisterFile& registers, uint32_t name, Rectangle rectangle);
Rectangle get(const RegisterFile& registers, uint32_t name);
}  // namespace scissor

namespace pa_su_sc_mode_cntl {
constexpr uint32_t kAddress = 0x28814;
constexpr BitField kCullFront{0, 1};
constexpr BitField kCullBack{1, 1};
constexpr BitField kClockwiseIsFront{2, 1};  // As VkFrontFace.
constexpr BitField kPolygonModes{3, 2};      // 1 enables the next two, each an OutputPrimitive.
constexpr BitField kFrontMode{5, 3};
constexpr BitField kBackMode{8, 3};
constexpr BitField kFrontBias{11, 1};
constexpr BitField kBackBias{12, 1};
constexpr BitField kLastVertexProvokes{19, 1};
}  // namespace pa_su_sc_mode_cntl

// Depth bias. All but the first hold floats.
namespace pa_su_poly_offset {
constexpr uint32_t kFormat = 0x28b78;
constexpr BitField kFormatNegatedBits{0, 8};  // -16 for 16-bit depth, and -23 for floats.
constexpr BitField kFormatIsFloat{8, 1};
constexpr uint32_t kClamp = 0x28b7c;
constexpr uint32_t kFrontScale = 0x28b80;  // Sixteen times the slope factor.
constexpr uint32_t kFrontOffset = 0x28b84;
constexpr uint32_t kBackScale = 0x28b88;
constexpr uint32_t kBackOffset = 0x28b8c;
}  // namespace pa_su_poly_offset

// Sizes of points and lines are in eighths of a pixel.
constexpr BitField kLowSize{0, 16};
constexpr BitField kHighSize{16, 16};
constexpr uint32_t kPaSuPointSize = 0x28a00;    // Height and width, if the vertex has no size.
constexpr uint32_t kPaSuPointMinmax = 0x28a04;  // The limits of a vertex's size.
constexpr uint32_t kPaSuLineCntl = 0x28a08;     // The width.

namespace pa_sc_line_cntl {
constexpr uint32_t kAddress = 0x28bdc;
constexpr BitField kRectangles{11, 1};  // Otherwise a line is a parallelogram whose ends follow an axis.
}  // namespace pa_sc_line_cntl

namespace pa_sc_aa_config {
constexpr uint32_t kAddress = 0x28be0;
constexpr BitField kSamplesLog2{0, 3};
}  // namespace pa_sc_aa_config

// For pixel x + 2y of a quad. A sample is a byte, four to a register: x and then y, in signed sixteenths from the
// centre.
constexpr uint32_t paScAaSampleLocs(uint32_t pixel, uint32_t sample) { return 0x28bf8 + 16 * pixel + sample / 4 * 4; }
// Two registers, with sixteen bits for each pixel of a quad.
constexpr uint32_t kPaScAaMask = 0x28c38;

namespace spi_interp_control {
constexpr uint32_t kAddress = 0x286d4;
constexpr BitField kFlatEnable{0, 1};  // Without it, flat parameters are interpolated.
constexpr BitField kSpriteEnable{1, 1};
constexpr BitField kSpriteSelects[] = {{2, 3}, {5, 3}, {8, 3}, {11, 3}};
constexpr uint32_t kSelectOne = 1, kSelectS = 2, kSelectT = 3;  // 0 selects zero.
constexpr BitField kSpriteTopIsOne{14, 1};
constexpr uint32_t kForVulkan = kFlatEnable.put(1) | kSpriteEnable.put(1) | kSpriteSelects[0].put(kSelectS) |
                                kSpriteSelects[1].put(kSelectT) | kSpriteSelects[3].put(kSelectOne);
}  // namespace spi_interp_control

// ---- Depth and stencil ----------------------------------------------------------------------------------------------

// Comparisons are numbered as target::Comparison and VkCompareOp.
namespace db_depth_control {
constexpr uint32_t kAddress = 0x28800;
constexpr BitField kStencil{0, 1};
constexpr BitField kDepth{1, 1};
constexpr BitField kDepthWrite{2, 1};
constexpr BitField kDepthBounds{3, 1};
constexpr BitField kDepthComparison{4, 3};
constexpr BitField kSeparateBack{7, 1};
constexpr BitField kStencilComparisons[] = {{8, 3}, {20, 3}};  // Front and back.
}  // namespace db_depth_control

constexpr uint32_t kDbDepthBoundsMin = 0x28020;
constexpr uint32_t kDbDepthBoundsMax = 0x28024;

enum class StencilOperation : uint8_t {
  Keep,
  Zero,
  Ones,
  Replace,
  ReplaceWithStep,
  AddAndClamp,
  SubtractAndClamp,
  Invert,
  AddAndWrap,
  SubtractAndWrap,
};

namespace db_stencil_control {
constexpr uint32_t kAddress = 0x2842c;
constexpr BitField kFail[] = {{0, 4}, {12, 4}};  // Front and back.
constexpr BitField kPass[] = {{4, 4}, {16, 4}};
constexpr BitField kDepthFail[] = {{8, 4}, {20, 4}};
}  // namespace db_stencil_control

enum class StencilValue : uint8_t { Reference, CompareMask, WriteMask, Step };  // The last is added or subtracted.

// Face 0 is the front.
constexpr RegisterField stencilField(const Chip& chip, StencilValue value, uint32_t face) {
  constexpr uint32_t kRegisters[] = {0x28088, 0x28090, 0x28094, 0x2808c};
  if (hasRegroupedState(chip)) return {kRegisters[uint32_t(value)], {uint8_t(8 * face), 8}};
  return {0x28430 + 4 * face, {uint8_t(8 * uint32_t(value)), 8}};
}

// The pixel shader runs this often for each pixel. It is in DB_EQAA, or else in pa_sc_aa_config.
constexpr RegisterField shadedSamplesLog2(const Chip& chip) {
  return hasRegroupedState(chip) ? RegisterField{pa_sc_aa_config::kAddress, {30, 2}} : RegisterField{0x28804, {4, 3}};
}

constexpr uint32_t kDbAlphaToMask = 0x28b70;  // Bit 0 enables it.

// ---- Colour ---------------------------------------------------------------------------------------------------------

constexpr uint32_t kCbTargetMask = 0x28238;  // Four bits for each target: the components that may be written.
constexpr uint32_t kCbBlendRed = 0x28414;    // The first of four floats.

namespace cb_color_control {
constexpr uint32_t kAddress = 0x28808;
constexpr BitField kMode{4, 3};
constexpr uint32_t kDisabled = 0, kNormal = 1;
constexpr BitField kLogic{16, 8};  // A truth table, in which the source is 0xcc and the target 0xaa.
constexpr uint32_t kCopy = 0xcc;
}  // namespace cb_color_control

// In the order of gfx11's numbers.
enum class BlendFactor : uint8_t {
  Zero,
  One,
  SourceColour,
  OneMinusSourceColour,
  SourceAlpha,
  OneMinusSourceAlpha,
  TargetAlpha,
  OneMinusTargetAlpha,
  TargetColour,
  OneMinusTargetColour,
  SourceAlphaSaturate,
  ConstantColour,
  OneMinusConstantColour,
  SecondColour,
  OneMinusSecondColour,
  SecondAlpha,
  OneMinusSecondAlpha,
  ConstantAlpha,
  OneMinusConstantAlpha,
  Count,
};

constexpr uint32_t blendFactorNumber(const Chip& chip, BlendFactor factor) {
  return uint32_t(factor) + (chip.generation < Generation::Gfx11 && factor >= BlendFactor::ConstantColour ? 2 : 0);
}

enum class BlendOperation : uint8_t { Add, Subtract, Minimum, Maximum, ReverseSubtract };

// One for each target, four bytes apart. Each array is of colour and then alpha.
namespace cb_blend_control {
constexpr uint32_t kAddress = 0x28780;
constexpr BitField kSourceFactor[] = {{0, 5}, {16, 5}};
constexpr BitField kOperation[] = {{5, 3}, {21, 3}};
constexpr BitField kTargetFactor[] = {{8, 5}, {24, 5}};
constexpr BitField kSeparateAlpha{29, 1};
constexpr BitField kEnable{30, 1};
constexpr BitField kNoLogic{31, 1};
}  // namespace cb_blend_control

}  // namespace wavecc::target
