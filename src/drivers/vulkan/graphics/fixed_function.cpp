#include "drivers/vulkan/graphics/fixed_function.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "drivers/vulkan/images/views.h"
#include "drivers/vulkan/pipelines/pipeline.h"
#include "target/graphics_registers.h"
#include "target/render_targets.h"

namespace wavecc::vulkan {
namespace {

using namespace target;

// These tables are indexed by Vulkan's enumerators.
constexpr std::pair<Topology, OutputPrimitive> kTopologies[] = {
    {Topology::Points, OutputPrimitive::Points},
    {Topology::Lines, OutputPrimitive::Lines},
    {Topology::LineStrip, OutputPrimitive::Lines},
    {Topology::Triangles, OutputPrimitive::Triangles},
    {Topology::TriangleStrip, OutputPrimitive::Triangles},
    {Topology::TriangleFan, OutputPrimitive::Triangles},
    {Topology::LinesWithAdjacency, OutputPrimitive::Lines},
    {Topology::LineStripWithAdjacency, OutputPrimitive::Lines},
    {Topology::TrianglesWithAdjacency, OutputPrimitive::Triangles},
    {Topology::TriangleStripWithAdjacency, OutputPrimitive::Triangles},
    {Topology::Patches, OutputPrimitive::Triangles},
};

constexpr OutputPrimitive kFillModes[] = {OutputPrimitive::Triangles, OutputPrimitive::Lines, OutputPrimitive::Points};

constexpr StencilOperation kStencilOperations[] = {StencilOperation::Keep,
                                                   StencilOperation::Zero,
                                                   StencilOperation::Replace,
                                                   StencilOperation::AddAndClamp,
                                                   StencilOperation::SubtractAndClamp,
                                                   StencilOperation::Invert,
                                                   StencilOperation::AddAndWrap,
                                                   StencilOperation::SubtractAndWrap};

constexpr BlendOperation kBlendOperations[] = {BlendOperation::Add, BlendOperation::Subtract,
                                               BlendOperation::ReverseSubtract, BlendOperation::Minimum,
                                               BlendOperation::Maximum};

constexpr BlendFactor kBlendFactors[] = {BlendFactor::Zero,
                                         BlendFactor::One,
                                         BlendFactor::SourceColour,
                                         BlendFactor::OneMinusSourceColour,
                                         BlendFactor::TargetColour,
                                         BlendFactor::OneMinusTargetColour,
                                         BlendFactor::SourceAlpha,
                                         BlendFactor::OneMinusSourceAlpha,
                                         BlendFactor::TargetAlpha,
                                         BlendFactor::OneMinusTargetAlpha,
                                         BlendFactor::ConstantColour,
                                         BlendFactor::OneMinusConstantColour,
                                         BlendFactor::ConstantAlpha,
                                         BlendFactor::OneMinusConstantAlpha,
                                         BlendFactor::SourceAlphaSaturate,
                                         BlendFactor::SecondColour,
                                         BlendFactor::OneMinusSecondColour,
                                         BlendFactor::SecondAlpha,
                                         BlendFactor::OneMinusSecondAlpha};

void setAssembly(const Drawing& drawing, RegisterFile& registers) {
  const auto [topology, primitive] = kTopologies[drawing.state.topology];
  const bool addsPoints = topology == Topology::Patches && !vgt_ls_hs_config::hasInputPoints(registers.chip());
  registers.set(kVgtPrimitiveType,
                uint32_t(topology) |
                    kPrimitiveTypeInputPoints.put(addsPoints ? drawing.pipeline->graphics->patchControlPoints : 0));
  registers.set(kVgtGsOutPrimType, uint32_t(primitive));
  // The two numberings agree, but for indices of 8 bits.
  registers.set(kVgtIndexType, std::min<uint32_t>(drawing.indexType, uint32_t(IndexType::Bits8)));
  registers.set(kGeMultiPrimIbResetEn, drawing.state.primitiveRestart);
  registers.set(kVgtMultiPrimIbResetIndx, ~0U);
}

void setScissor(uint32_t name, const VkRect2D& scissor, const VkViewport& viewport, RegisterFile& registers) {
  const auto overlap = [](int32_t start, uint32_t length, float from, float size) {
    const auto inside = [](double value) { return uint32_t(std::clamp(value, 0.0, double{kLargestImageSide})); };
    const uint32_t low = inside(std::max<double>(start, std::floor(std::min(from, from + size))));
    const uint32_t high = inside(std::min<double>(double(start) + length, std::ceil(std::max(from, from + size))));
    return std::pair(low, std::max(low, high));
  };
  const auto [left, right] = overlap(scissor.offset.x, scissor.extent.width, viewport.x, viewport.width);
  const auto [top, bottom] = overlap(scissor.offset.y, scissor.extent.height, viewport.y, viewport.height);
  scissor::set(registers, name, {left, top, right, bottom});
}

void setViewports(const Drawing& drawing, RegisterFile& registers) {
  const GraphicsState& state = drawing.state;
  setScissor(scissor::kScreen, drawing.rendering.area, {0, 0, kLargestImageSide, kLargestImageSide}, registers);
  for (uint32_t i = 0; i < kViewports; ++i) {
    const VkViewport& view = state.viewports[i];
    const float depth = view.maxDepth - view.minDepth;
    const float numbers[kViewportFloats] = {
        view.width / 2,
        view.x + view.width / 2,
        view.height / 2,
        view.y + view.height / 2,
        state.depthFromMinusOne ? depth / 2 : depth,
        state.depthFromMinusOne ? (view.minDepth + view.maxDepth) / 2 : view.minDepth,
        state.depthClamp ? std::min(view.minDepth, view.maxDepth) : 0,
        state.depthClamp ? std::max(view.minDepth, view.maxDepth) : 1};
    for (uint32_t j = 0; j < kViewportFloats; ++j)
      registers.setFloat(viewportFloat(registers.chip(), i, j), numbers[j]);
    // The hardware clips to a guard band, so the scissor must keep to the viewport.
    setScissor(scissor::ofViewport(i), state.scissors[i], view, registers);
  }
}

void setRasteriser(const GraphicsState& state, const PipelineState& pipeline, RegisterFile& registers) {
  const bool noPlanes = !state.depthClip.value_or(!state.depthClamp);
  registers.set(pa_cl_clip_cntl::kAddress, pa_cl_clip_cntl::kDepthFromZero.put(!state.depthFromMinusOne) |
                                               pa_cl_clip_cntl::kDiscard.put(state.discard) |
                                               pa_cl_clip_cntl::kNoNearPlane.put(noPlanes) |
                                               pa_cl_clip_cntl::kNoFarPlane.put(noPlanes));

  using namespace pa_su_sc_mode_cntl;
  const auto mode = uint32_t(kFillModes[state.polygonMode]);
  registers.set(kAddress, kCullFront.put(state.cullMode) | kCullBack.put(state.cullMode >> 1) |
                              kClockwiseIsFront.put(state.frontFace) |
                              kPolygonModes.put(state.polygonMode != VK_POLYGON_MODE_FILL) | kFrontMode.put(mode) |
                              kBackMode.put(mode) | kFrontBias.put(state.depthBiasEnable) |
                              kBackBias.put(state.depthBiasEnable) |
                              kLastVertexProvokes.put(pipeline.lastVertexProvokes));

  registers.set(kPaSuPointSize, kLowSize.put(8) | kHighSize.put(8));
  registers.set(kPaSuPointMinmax, kLowSize.put(0) | kHighSize.put(uint32_t(8 * kWidestPoint)));
  registers.set(kPaSuLineCntl, kLowSize.put(uint32_t(8 * std::clamp(state.lineWidth, 0.0F, kWidestPoint))));
  registers.set(pa_sc_line_cntl::kAddress, pa_sc_line_cntl::kRectangles.put(1));
  registers.set(spi_interp_control::kAddress, spi_interp_control::kForVulkan);
}

void setSamples(const GraphicsState& state, const PipelineState& pipeline, RegisterFile& registers) {
  const uint32_t samplesLog2 = std::countr_zero(pipeline.samples);
  registers.set(pa_sc_aa_config::kAddress, pa_sc_aa_config::kSamplesLog2.put(samplesLog2));
  registers.set(kDbAlphaToMask, state.alphaToCoverage);
  for (const uint32_t address : {kPaScAaMask, kPaScAaMask + 4})
    registers.set(address, (state.sampleMask & 0xffff) * 0x10001);
  std::array<uint32_t, 4> words{};
  for (uint32_t sample = 0; sample < pipeline.samples; ++sample) {
    const auto [x, y] = kSamplePositions[pipeline.samples - 1 + sample];
    words[sample / 4] |= uint32_t((x & 15) | (y & 15) << 4) << 8 * (sample % 4);
  }
  for (uint32_t pixel = 0; pixel < 4; ++pixel)
    for (uint32_t word = 0; word < words.size(); ++word) registers.set(paScAaSampleLocs(pixel, 4 * word), words[word]);
}

// Depth of 24 bits is kept as floats, but has the bias of its own format.
void setDepthBias(const DepthBias& bias, const ImageView* view, RegisterFile& registers) {
  using namespace pa_su_poly_offset;
  const uint32_t bits = view ? normalisedDepthBits(view->format) : 0;
  registers.set(kFormat, kFormatNegatedBits.put(-(bits ? bits : 23)) | kFormatIsFloat.put(bits == 0));
  registers.setFloat(kClamp, bias.clamp);
  for (const uint32_t address : {kFrontScale, kBackScale}) registers.setFloat(address, 16 * bias.slope);
  for (const uint32_t address : {kFrontOffset, kBackOffset}) registers.setFloat(address, bias.constant);
}

RenderTarget targetOf(const Attachment& attachment, VkImageAspectFlags aspect) {
  return attachment.view ? RenderTarget(attachment.view->describe(aspect)) : std::nullopt;
}

void setDepthAndStencil(const GraphicsState& state, const Rendering& rendering, RegisterFile& registers) {
  setDepthStencilTarget(registers, {targetOf(rendering.depth, VK_IMAGE_ASPECT_DEPTH_BIT),
                                    targetOf(rendering.stencil, VK_IMAGE_ASPECT_STENCIL_BIT)});
  setDepthBias(state.depthBias, rendering.depth.view, registers);
  registers.setFloat(kDbDepthBoundsMin, state.depthBounds[0]);
  registers.setFloat(kDbDepthBoundsMax, state.depthBounds[1]);

  using namespace db_depth_control;
  const bool testsDepth = rendering.depth.view && state.depthTest;
  uint32_t control = kStencil.put(rendering.stencil.view && state.stencilTest) | kDepth.put(testsDepth) |
                     kDepthWrite.put(testsDepth && state.depthWrite) |
                     kDepthBounds.put(rendering.depth.view && state.depthBoundsTest) |
                     kDepthComparison.put(state.depthComparison) | kSeparateBack.put(1);
  uint32_t operations = 0;
  for (const uint32_t face : {0, 1}) {
    const StencilOperations& given = state.stencilOperations[face];
    control |= kStencilComparisons[face].put(given.comparison);
    operations |= db_stencil_control::kFail[face].put(uint32_t(kStencilOperations[given.fail])) |
                  db_stencil_control::kPass[face].put(uint32_t(kStencilOperations[given.pass])) |
                  db_stencil_control::kDepthFail[face].put(uint32_t(kStencilOperations[given.depthFail]));
    const uint32_t values[] = {state.stencilReference[face], state.stencilCompareMask[face],
                               state.stencilWriteMask[face], 1};
    for (uint32_t i = 0; i < std::size(values); ++i)
      registers.set(stencilField(registers.chip(), StencilValue(i), face), uint8_t(values[i]));
  }
  registers.set(kAddress, control);
  registers.set(db_stencil_control::kAddress, operations);
}

uint32_t blendControl(const Chip& chip, const VkColorBlendEquationEXT& equation) {
  using namespace cb_blend_control;
  const auto half = [&](unsigned which, VkBlendFactor source, VkBlendFactor destination, VkBlendOp operation) {
    // Vulkan ignores the factors of these two operations, and the hardware does not.
    if (operation == VK_BLEND_OP_MIN || operation == VK_BLEND_OP_MAX) source = destination = VK_BLEND_FACTOR_ONE;
    return kSourceFactor[which].put(blendFactorNumber(chip, kBlendFactors[source])) |
           kTargetFactor[which].put(blendFactorNumber(chip, kBlendFactors[destination])) |
           kOperation[which].put(uint32_t(kBlendOperations[operation]));
  };
  return kEnable.put(1) | kSeparateAlpha.put(1) |
         half(0, equation.srcColorBlendFactor, equation.dstColorBlendFactor, equation.colorBlendOp) |
         half(1, equation.srcAlphaBlendFactor, equation.dstAlphaBlendFactor, equation.alphaBlendOp);
}

// Each bit of a VkLogicOp is the result for one pair of a source bit and a target bit.
uint32_t truthTable(VkLogicOp logic) {
  constexpr uint32_t kCases[] = {0x88, 0x44, 0x22, 0x11};
  uint32_t table = 0;
  for (unsigned bit = 0; bit < 4; ++bit) table |= logic >> bit & 1 ? kCases[bit] : 0;
  return table;
}

void setColours(const Drawing& drawing, RegisterFile& registers) {
  const GraphicsState& state = drawing.state;
  uint32_t mask = 0;
  for (uint32_t i = 0; i < kColourTargets; ++i) {
    const RenderTarget colour = targetOf(drawing.rendering.colours[i], VK_IMAGE_ASPECT_COLOR_BIT);
    setColourTarget(registers, i, colour);
    if (!colour) continue;
    if (state.writeEnable[i]) mask |= state.writeMask[i] << 4 * i;
    const FormatInfo& format = info(colour->shape.format);
    const bool blends = state.blendEnable[i] && !state.logicEnable && !format.isInteger();
    const bool noLogic = format.type == NumericType::Float || format.type == NumericType::Srgb;
    registers.set(cb_blend_control::kAddress + 4 * i,
                  (blends ? blendControl(registers.chip(), state.blendEquation[i]) : 0) |
                      cb_blend_control::kNoLogic.put(noLogic));
  }
  registers.set(kCbTargetMask, mask);
  using namespace cb_color_control;
  registers.set(kAddress, kMode.put(mask ? kNormal : kDisabled) |
                              kLogic.put(state.logicEnable ? truthTable(state.logic) : kCopy));
  for (uint32_t i = 0; i < 4; ++i) registers.setFloat(kCbBlendRed + 4 * i, state.blendConstants[i]);
}

}  // namespace

void setFixedFunction(const Drawing& drawing, RegisterFile& registers) {
  const PipelineState& pipeline = *drawing.pipeline->graphics;
  setAssembly(drawing, registers);
  setViewports(drawing, registers);
  setRasteriser(drawing.state, pipeline, registers);
  setSamples(drawing.state, pipeline, registers);
  setDepthAndStencil(drawing.state, drawing.rendering, registers);
  setColours(drawing, registers);
}

}  // namespace wavecc::vulkan
