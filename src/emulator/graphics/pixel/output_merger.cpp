#include "emulator/graphics/pixel/output_merger.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "emulator/vector/float_bits.h"
#include "target/render_targets.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using namespace db_shader_control;

bool suits(ExportFormat exported, const FormatInfo& format) {
  switch (exported) {
    case ExportFormat::Uint16: return format.type == NumericType::Uint;
    case ExportFormat::Sint16: return format.type == NumericType::Sint;
    case ExportFormat::Float16:
    case ExportFormat::Unorm16:
    case ExportFormat::Snorm16: return !format.isInteger();
    default: return true;
  }
}

bool wrapsIntegers(const Chip& chip, ExportFormat format) {
  return chip.has(Erratum::UnclampedIntegerTargets) &&
         (format == ExportFormat::Uint16 || format == ExportFormat::Sint16);
}

// The components that a depth export of this format has: depth, stencil, sample mask and alpha.
uint32_t depthComponents(ExportFormat format) {
  switch (format) {
    case ExportFormat::R32: return 0b0001;
    case ExportFormat::Gr32: return 0b0011;
    case ExportFormat::Ar32: return 0b1001;
    case ExportFormat::Uint16: return 0b0110;
    case ExportFormat::Abgr32: return 0b1111;
    default: return 0;
  }
}

}  // namespace

OutputMerger::OutputMerger(DrawContext& context, const SamplePattern& pattern)
    : context_(context),
      pattern_(pattern),
      control_(context.registers.get(kAddress)),
      depthStencil_(context, pattern.samples()),
      outputs_(readOutputs(context, pattern.samples())),
      blendsTwoSources_(!outputs_.empty() && outputs_[0].slot == 0 && outputs_[0].target.blendsTwoSources()),
      rules_(context, blendsTwoSources_) {
  if ((context.registers.get(kDbAlphaToMask) & 1) && !kNoAlphaToMask.get(control_)) {
    const bool hasDepthExport = rules_.formats[kDepthSlot] != ExportFormat::None;
    if (kCoverageToMask.get(control_) || (hasDepthExport && context.chip.has(Feature::CoverageInDepthExport))) {
      coverageSlot_ = kDepthSlot;
    } else if (rules_.neededSlots & 1) {
      coverageSlot_ = 0;
    }
  }
  changesTests_ = kDepthExport.get(control_) || kStencilExport.get(control_) || kMaskExport.get(control_) ||
                  kKill.get(control_) || coverageSlot_;
  testsEarly_ =
      kDepthBeforeShader.get(control_) || (!changesTests_ && kOrder.get(control_) == kEarlyThenLate) || !needsShader();
  checkFormats();
}

std::vector<OutputMerger::Output> OutputMerger::readOutputs(const DrawContext& context, uint32_t samples) {
  const RegisterFile& registers = context.registers;
  const uint32_t mode = cb_color_control::kMode.get(registers.get(cb_color_control::kAddress));
  requireState(mode <= cb_color_control::kNormal, "CB_COLOR_CONTROL has a mode that the emulator lacks");
  std::vector<Output> outputs;
  for (uint32_t index = 0, slot = 0; index < kColourTargets && mode == cb_color_control::kNormal; ++index) {
    if (!(registers.get(kCbShaderMask) >> 4 * index & 15)) continue;
    if (registers.get(kCbTargetMask) >> 4 * index & 15) {
      if (const RenderTarget image = describeColourTarget(registers, index))
        outputs.push_back({ColourTarget(context, index, *image, samples), slot});
    }
    ++slot;
  }
  return outputs;
}

void OutputMerger::checkFormats() const {
  for (const Output& output : outputs_) {
    requireState(suits(rules_.formats[output.slot], info(output.target.memory().format())),
                 "a colour export's format has another kind of number than its target");
  }
  const uint32_t used = kDepthExport.get(control_) | kStencilExport.get(control_) << 1 |
                        kMaskExport.get(control_) << 2 | uint32_t{coverageSlot_ == kDepthSlot} << 3;
  requireState((used & ~depthComponents(rules_.formats[kDepthSlot])) == 0,
               "SPI_SHADER_Z_FORMAT lacks a value that the depth block expects");
}

Box OutputMerger::bounds() const {
  Box box = depthStencil_.bounded({0, 0, kLargestImageSide, kLargestImageSide});
  for (const Output& output : outputs_) box = box.within(output.target.memory().bounds());
  return box;
}

bool OutputMerger::needsShader() const { return !outputs_.empty() || changesTests_ || kRunWithoutOutput.get(control_); }

uint32_t OutputMerger::test(const Setup& setup, QuadPlace place, uint32_t pixel, uint32_t samples,
                            const Overrides& overrides) {
  const PrimitiveFacts& facts = setup.facts;
  for (const uint32_t sample : LanesOf{samples}) {
    const float depth =
        overrides.depth.value_or(float(setup.interpolants.at(Depth, pattern_.position(place, pixel, sample))));
    const float clamped = std::min(std::max(facts.depthRange.lowest, depth), facts.depthRange.highest);
    if (!depthStencil_.test({place.x(pixel), place.y(pixel), facts.layer, sample}, clamped, facts.isFront,
                            overrides.stencil))
      samples &= ~(1U << sample);
  }
  context_.result.counters.passedSamples += std::popcount(samples);
  return samples;
}

QuadSamples OutputMerger::testEarly(const Setup& setup, QuadPlace place, QuadSamples covered) {
  for (uint32_t pixel = 0; pixel < kQuadPixels && testsEarly_; ++pixel)
    covered[pixel] = test(setup, place, pixel, covered[pixel], {});
  return covered;
}

OutputMerger::Overrides OutputMerger::overridesOf(const PixelExports& exports, uint32_t lane) const {
  Overrides overrides;
  if (rules_.neededSlots >> kDepthSlot & 1) {
    const Texel values = exports.value(kDepthSlot, lane);
    if (kDepthExport.get(control_)) overrides.depth = floatOf(values[0]);
    if (kStencilExport.get(control_)) overrides.stencil = values[1];
    if (kMaskExport.get(control_)) overrides.samples = values[2];
  }
  if (coverageSlot_) {
    const float alpha = floatOf(exports.value(*coverageSlot_, lane)[3]);
    overrides.samples &=
        lowBits(alpha > 0 ? unsigned(std::ceil(std::min(alpha, 1.0F) * float(pattern_.samples()))) : 0);
  }
  return overrides;
}

void OutputMerger::merge(std::span<const Quad> quads, const PixelExports& exports) {
  for (uint32_t lane = 0; lane < kQuadPixels * quads.size(); ++lane) {
    if (!exports.lives(lane)) continue;
    const Quad& quad = quads[lane / kQuadPixels];
    const uint32_t pixel = lane % kQuadPixels;
    const Overrides overrides = overridesOf(exports, lane);
    uint32_t samples = quad.shaded[pixel] & overrides.samples;
    if (!testsEarly_) samples = test(*quad.setup, quad.place, pixel, samples, overrides);

    const Texel second = blendsTwoSources_ ? exports.value(1, lane) : Texel{};
    for (const Output& output : outputs_) {
      Texel colour = exports.value(output.slot, lane);
      if (wrapsIntegers(context_.chip, rules_.formats[output.slot])) colour = output.target.wrapped(colour);
      for (const uint32_t sample : LanesOf{samples})
        output.target.write({quad.place.x(pixel), quad.place.y(pixel), quad.setup->facts.layer, sample}, colour,
                            second);
    }
  }
}

}  // namespace wavecc::emulator
