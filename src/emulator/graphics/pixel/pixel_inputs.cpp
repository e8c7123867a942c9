#include "emulator/graphics/pixel/pixel_inputs.h"

#include <algorithm>
#include <bit>

#include "emulator/vector/float_bits.h"
#include "emulator/wave/junk.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using namespace spi_baryc_cntl;

constexpr uint32_t kPerspectiveInputs = 0x0f, kInterpolationInputs = 0xff;

// Of the primitive mask. From its second quad on, a wave has a bit for each that starts another primitive.
constexpr uint32_t kParameterAddress = 0x180, kNewPrimitivesShift = 15;
constexpr BitField kCentroidsAreCentres{31, 1};

constexpr BitField kAncillaryType{0, 2}, kAncillarySample{8, 4}, kAncillaryLayer{16, 13};

uint32_t bitOf(PixelInput input) { return 1U << unsigned(input); }
uint32_t narrowed(double value) { return bitsOf(float(value)); }

}  // namespace

PixelInputs::PixelInputs(const DrawContext& context, const SamplePattern& pattern, bool shadesSamples)
    : pattern_(pattern),
      shadesSamples_(shadesSamples),
      enabled_(context.registers.get(kSpiPsInputEna)),
      barycentric_(context.registers.get(kAddress)),
      hasCentroidShortcut_(
          !spi_ps_in_control::kNoCentroidShortcut.get(context.registers.get(spi_ps_in_control::kAddress))),
      givesFirstVertices_(rsrc1_ps::kLoadProvokingVertex.get(
          context.registers.get(programRegisters(context.chip, ProgramKind::Pixel).rsrc1))) {
  requireState(!givesFirstVertices_ || ordersPixelVertices(context.chip), "this chip cannot say which vertex is first");
  const uint32_t placed = context.registers.get(kSpiPsInputAddr);
  requireState((enabled_ & ~placed) == 0, "SPI_PS_INPUT_ENA has an input that SPI_PS_INPUT_ADDR lacks");
  requireState(enabled_ & kInterpolationInputs, "SPI_PS_INPUT_ENA needs some interpolation input");
  requireState(!(enabled_ & bitOf(PixelInput::W)) || (enabled_ & kPerspectiveInputs),
               "the input W needs some perspective input");
  for (uint32_t input = 0, vgpr = 0; input < uint32_t(PixelInput::Count); ++input) {
    if (enabled_ >> input & 1) slots_.push_back({PixelInput(input), vgpr});
    if (placed >> input & 1) vgpr += kPixelInputVgprs[input];
  }
}

GridPoint PixelInputs::location(uint32_t where, const Quad& quad, uint32_t pixel) const {
  const uint32_t covered = quad.covered[pixel];
  if (shadesSamples_ && where != kAtCentre) return pattern_.position(quad.place, pixel, quad.sample);
  if (where == kAtCentroid && covered != 0 && covered != lowBits(pattern_.samples()))
    return pattern_.position(quad.place, pixel, std::countr_zero(covered));
  return quad.place.centre(pixel);
}

std::array<uint32_t, 3> PixelInputs::valueOf(PixelInput input, const Quad& quad, uint32_t pixel) const {
  const Interpolants& planes = quad.setup->interpolants;
  const PrimitiveFacts& facts = quad.setup->facts;
  const auto weights = [&](Interpolant first, uint32_t where) -> std::array<uint32_t, 3> {
    const GridPoint point = location(where, quad, pixel);
    const double w = first == IOverW ? 1 / planes.at(InverseW, point) : 1;
    return {narrowed(planes.at(first, point) * w), narrowed(planes.at(Interpolant(first + 1), point) * w)};
  };
  const auto position = [&] { return location(kPositionLocation.get(barycentric_), quad, pixel); };
  const auto coordinate = [&](int64_t subpixels) {
    return narrowed(double(subpixels) / kSubpixels - 0.5 * kPositionAtCorner.get(barycentric_));
  };
  const GridPoint centre = quad.place.centre(pixel);
  switch (input) {
    case PixelInput::PerspectiveSample: return weights(IOverW, kAtSample);
    case PixelInput::PerspectiveCentre: return weights(IOverW, kAtCentre);
    case PixelInput::PerspectiveCentroid: return weights(IOverW, kAtCentroid);
    case PixelInput::PullModel:
      return {narrowed(planes.at(IOverW, centre)), narrowed(planes.at(JOverW, centre)),
              narrowed(planes.at(InverseW, centre))};
    case PixelInput::LinearSample: return weights(LinearI, kAtSample);
    case PixelInput::LinearCentre: return weights(LinearI, kAtCentre);
    case PixelInput::LinearCentroid: return weights(LinearI, kAtCentroid);
    case PixelInput::X: return {coordinate(position().x)};
    case PixelInput::Y: return {coordinate(position().y)};
    case PixelInput::Z: return {narrowed(planes.at(Depth, position()))};
    case PixelInput::W: return {narrowed(1 / planes.at(InverseW, position()))};
    case PixelInput::FrontFace:
      return {kFrontFaceAllBits.get(barycentric_) ? facts.isFront : narrowed(facts.isFront ? 1 : -1)};
    case PixelInput::Ancillary:
      return {kAncillaryType.put(uint32_t(facts.type)) | kAncillarySample.put(quad.sample) |
              kAncillaryLayer.put(facts.layer)};
    case PixelInput::SampleCoverage: return {quad.covered[pixel]};
    case PixelInput::FixedPosition: return {quad.place.x(pixel) | quad.place.y(pixel) << 16};
    default: return {junkWord(pixel)};
  }
}

bool PixelInputs::hasCentreFor(PixelInput input) const {
  return (input == PixelInput::PerspectiveCentroid || input == PixelInput::LinearCentroid) &&
         (enabled_ & bitOf(input) >> 1);
}

bool PixelInputs::skipsCentroids(std::span<const Quad> quads) const {
  const auto isWhole = [&](const Quad& quad) {
    return std::ranges::count(quad.covered, lowBits(pattern_.samples())) == kQuadPixels;
  };
  return hasCentroidShortcut_ && !shadesSamples_ && std::ranges::all_of(quads, isWhole);
}

uint32_t PixelInputs::set(Wave& wave, const StageProgram& program, std::span<const Quad> quads) const {
  const bool skips = skipsCentroids(quads);
  uint32_t mask = kParameterAddress | kCentroidsAreCentres.put(skips), firstVertices = 0;
  uint64_t exec = 0;
  for (uint32_t i = 0; i < quads.size(); ++i) {
    const Quad& quad = quads[i];
    if (i > 0 && quad.setup != quads[i - 1].setup) mask |= 1U << (kNewPrimitivesShift + i);
    firstVertices |= (3 - quad.setup->facts.leadingVertex) % 3 << 2 * i;
    for (uint32_t pixel = 0; pixel < kQuadPixels; ++pixel)
      exec |= uint64_t{quad.shaded[pixel] != 0} << (kQuadPixels * i + pixel);
  }
  wave.writeScalar(isa::Operand::ExecLo, 2, exec);
  const uint32_t sgprs[] = {mask, firstVertices};
  program.setSystemSgprs(wave, {sgprs, givesFirstVertices_ ? 2U : 1U});

  for (const Slot& slot : slots_) {
    if (skips && hasCentreFor(slot.input)) continue;
    for (uint32_t lane = 0; lane < kQuadPixels * quads.size(); ++lane) {
      const std::array<uint32_t, 3> value = valueOf(slot.input, quads[lane / kQuadPixels], lane % kQuadPixels);
      for (uint32_t i = 0; i < kPixelInputVgprs[unsigned(slot.input)]; ++i)
        setInput(wave, slot.vgpr + i, lane, value[i]);
    }
  }
  return mask;
}

}  // namespace wavecc::emulator
