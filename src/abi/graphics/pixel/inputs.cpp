#include "abi/graphics/pixel/inputs.h"

#include <algorithm>

#include "abi/graphics/stage_model.h"
#include "abi/hardware_numbers.h"
#include "abi/resource_arguments.h"
#include "ir/hardware.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;
using target::PixelInput;
using Inputs = EnumSet<PixelInput>;

constexpr uint32_t kSamplePositions = 128;  // In the ring table.
constexpr BitField kAncillaryRateX{2, 2};
constexpr BitField kAncillaryRateY{4, 2};
constexpr uint32_t kFirstVertices = 1;  // The SGPR after the primitive mask, with two bits for each quad.
constexpr BitField kAncillarySample{8, 4};
constexpr BitField kAncillaryLayer{16, 13};

constexpr Inputs kPerspective = {PixelInput::PerspectiveSample, PixelInput::PerspectiveCentre,
                                 PixelInput::PerspectiveCentroid};
constexpr Inputs kLinear = {PixelInput::LinearSample, PixelInput::LinearCentre, PixelInput::LinearCentroid};

// The index of a StageVgpr argument is four times its input, plus its dword.
constexpr uint32_t kIndicesPerInput = 4;

}  // namespace

PixelInputs::PixelInputs(ir::Builder& builder, const ir::Function& source, HardwareShader& shader,
                         const GraphicsTarget& target)
    : builder_(builder),
      shader_(shader),
      chip_(target.chip),
      state_(target.state),
      arguments_(builder, shader.interface.arguments, shader.interface.addressHigh) {
  if (source.shader->graphics->fragment.orderedVertices && !ordersVertices())
    failUnsupported(Origin::Unknown, "{} cannot give a fragment shader its vertices in the API's order", chip_.name);
  chooseParameters(source);
}

void PixelInputs::chooseParameters(const ir::Function& source) {
  for (const ir::Instruction& read : source.instructions) {
    if (read.op != Op::Input && read.op != Op::Interpolate) continue;
    Setup& setup = setups_[unsigned(ir::slotOf(read.immediate))];
    // The code interpolates halves itself, and with them the rest of their location.
    const Setup wanted = read.op == Op::Input     ? Setup::Flat
                         : read.type == Type::B16 ? Setup::Vertices
                                                  : Setup::Differences;
    if (setup != Setup::Unused && (setup == Setup::Flat) != (wanted == Setup::Flat))
      failInvalid(read.origin, "the components of input location {} differ in their interpolation", read.immediate / 4);
    setup = std::max(setup, wanted);
  }
  for (const ir::Varying& input : source.shader->graphics->inputs)
    if (Setup& setup = setups_[unsigned(ir::slotOf(input.place))];
        setup != Setup::Unused && input.interpolation == ir::Varying::Interpolation::PerVertex)
      setup = ordersVertices() ? Setup::VerticesInOrder : Setup::Vertices;

  using namespace target::spi_ps_input_cntl;
  for (unsigned slot = 0; slot < setups_.size(); ++slot) {
    const Setup setup = setups_[slot];
    if (setup == Setup::Unused) continue;
    numbers_[slot] = uint8_t(shader_.parameters.size());
    shader_.parameters.push(slot);
    shader_.parameterControls.push(
        kFlat.put(setup >= Setup::Flat) | kOffset.put(setup >= Setup::Vertices ? kOffsetSpecial : 0) |
        kRotate.put(setup == Setup::VerticesInOrder) | kPointSprite.put(ir::Slot(slot) == ir::Slot::PointCoord));
  }
  if (shader_.parameters.size() > kMostParameters)
    failUnsupported(Origin::Unknown,
                    "the fragment shader reads {} locations and built-in inputs, but there is room for {}",
                    shader_.parameters.size(), kMostParameters);
}

bool PixelInputs::ordersVertices() const { return stageModelOf(chip_).has(StageTrait::OrdersVertices); }

bool PixelInputs::runsPerSample() const {
  return state_.samples > 1 && (state_.sampleShading || builder_.shader().graphics->fragment.perSample);
}

Value PixelInputs::launchValue(PixelInput input, unsigned dword) {
  return arguments_.require(ArgumentKind::StageVgpr, kIndicesPerInput * unsigned(input) + dword);
}

Value PixelInputs::weights(PixelInput input) {
  if (state_.samples == 1) input = kPerspective.has(input) ? PixelInput::PerspectiveCentre : PixelInput::LinearCentre;
  return builder_.collect(launchValue(input), launchValue(input, 1));
}

Value PixelInputs::systemValue(ir::SystemValue which) {
  using enum ir::SystemValue;
  const auto after = [which](ir::SystemValue first, PixelInput input) {
    return PixelInput(unsigned(input) + unsigned(which) - unsigned(first));
  };
  const auto ancillary = [&](BitField field) {
    return builder_.emit(Op::UBitField, launchValue(PixelInput::Ancillary), builder_.word(field.shift),
                         builder_.word(field.width));
  };
  switch (which) {
    case FragCoordX:
    case FragCoordY:
    case FragCoordZ: return launchValue(after(FragCoordX, PixelInput::X));
    case FragCoordW: return builder_.emit(Op::FRcp, launchValue(PixelInput::W));
    case FrontFacing: return builder_.emit(Op::Ne, launchValue(PixelInput::FrontFace), builder_.word(0));
    case SampleId: return runsPerSample() ? ancillary(kAncillarySample) : builder_.word(0);
    case SampleMask: {
      const Value covered = launchValue(PixelInput::SampleCoverage);
      if (!runsPerSample()) return covered;
      return builder_.emit(Op::And, covered, builder_.emit(Op::Shl, builder_.word(1), ancillary(kAncillarySample)));
    }
    case ViewIndex: return state_.multiview ? ancillary(kAncillaryLayer) : builder_.word(0);
    case ShadingRate: {
      // A fragment is at most two pixels across, which Vulkan calls 4 in x and 1 in y.
      const auto bitFor = [&](BitField rate, uint32_t bit) {
        const Value isDouble = builder_.emit(Op::Eq, ancillary(rate), builder_.word(1));
        return builder_.emit(Op::Select, isDouble, builder_.word(bit), builder_.word(0));
      };
      const Value across = bitFor(kAncillaryRateX, 4);
      return builder_.emit(Op::Or, across, bitFor(kAncillaryRateY, 1));
    }
    case FirstVertex: {
      if (!ordersVertices()) return builder_.word(0);  // The vertices are in the rasteriser's order too.
      if (state_.primitive == ir::Primitive::Points) return builder_.word(ir::kOfPoint);
      if (state_.primitive == ir::Primitive::Lines || state_.primitive == ir::Primitive::LinesWithAdjacency)
        return builder_.word(ir::kOfLine);
      const Value twiceQuad = builder_.emit(
          Op::UShr, builder_.emit(Op::And, builder_.emit(Op::LaneId), builder_.word(~3U)), builder_.word(1));
      return builder_.emit(Op::UBitField, arguments_.require(ArgumentKind::StageSgpr, kFirstVertices), twiceQuad,
                           builder_.word(2));
    }
    case Layer: return ancillary(kAncillaryLayer);
    case PerspectiveSample:
    case PerspectiveCenter:
    case PerspectiveCentroid: return weights(after(PerspectiveSample, PixelInput::PerspectiveSample));
    case LinearSample:
    case LinearCenter:
    case LinearCentroid: return weights(after(LinearSample, PixelInput::LinearSample));
    default: failInvalid(builder_.origin(), "a fragment shader lacks the system value {}", unsigned(which));
  }
}

Value PixelInputs::parameter(Op op, ir::Place place, unsigned vertex, Value i, Value j) {
  const ir::Parameter which{uint16_t(4 * numbers_[unsigned(ir::slotOf(place))] + place % 4), uint16_t(vertex)};
  return builder_.emit({.op = op,
                        .type = Type::B32,
                        .operands = {arguments_.require(ArgumentKind::StageSgpr), i, j},
                        .immediate = ir::encode(which)});
}

Value PixelInputs::input(const ir::Instruction& instruction) {
  const Value vertex = instruction.operands[0];
  const auto of = [&](unsigned each) { return parameter(Op::LoadParameter, instruction.immediate, each); };
  const std::optional<uint64_t> known = builder_.constantOf(vertex);
  Value value = of(unsigned(known.value_or(0) % 3));
  for (unsigned each = 1; !known && each < 3; ++each)
    value = builder_.emit(Op::Select, builder_.emit(Op::Eq, vertex, builder_.word(each)), of(each), value);
  return instruction.type == Type::B32 ? value : builder_.extract(instruction.type, value);
}

Value PixelInputs::interpolate(const ir::Instruction& instruction) {
  const ir::Place place = instruction.immediate;
  const auto [i, j, unused] = instruction.operands;
  if (setups_[unsigned(ir::slotOf(place))] == Setup::Differences) return parameter(Op::BlendParameter, place, 0, i, j);

  const bool isHalf = instruction.type == Type::B16;
  const auto of = [&](unsigned vertex) {
    const Value value = parameter(Op::LoadParameter, place, vertex);
    return isHalf ? builder_.convert(Op::FConvert, Type::B32, builder_.extract(Type::B16, value)) : value;
  };
  const Value first = of(0);
  const auto rise = [&](unsigned vertex) {
    return builder_.emit(Op::FAdd, of(vertex), builder_.emit(Op::FNeg, first));
  };
  const Value partly = builder_.emit(Op::Fma, rise(1), i, first);
  const Value sum = builder_.emit(Op::Fma, rise(2), j, partly);
  return isHalf ? builder_.convert(Op::FConvert, Type::B16, sum) : sum;
}

Value PixelInputs::samplePosition(Value sample) {
  if (state_.samples == 1) {
    const Value centre = builder_.floating(Type::B32, 0.5);
    return builder_.collect(centre, centre);
  }
  constexpr uint32_t kPairBytes = 8;
  const Value index = builder_.emit(Op::And, sample, builder_.word(state_.samples - 1));
  return builder_.load(Type::B64, {ir::Space::Global,
                                   arguments_.require(ArgumentKind::RingTable),
                                   builder_.emit(Op::Mul, index, builder_.word(kPairBytes)),
                                   kSamplePositions + kPairBytes * (state_.samples - 1),
                                   kPairBytes,
                                   {ir::Flag::ReadOnly, ir::Flag::NoWrap}});
}

// Gives the inputs that are enabled.
uint32_t PixelInputs::placeVgprs() {
  Arguments& arguments = shader_.interface.arguments;
  Inputs inputs;
  for (const Argument& argument : arguments)
    if (argument.isVgpr()) inputs |= PixelInput(argument.index / kIndicesPerInput);
  // The hardware hangs without any weights, and W needs perspective ones.
  if (!inputs.hasAny(kPerspective) && (inputs.has(PixelInput::W) || !inputs.hasAny(kLinear))) {
    inputs |= PixelInput::PerspectiveCentre;
    addArguments(arguments, ArgumentKind::StageVgpr,
                 0b11U << kIndicesPerInput * unsigned(PixelInput::PerspectiveCentre));
  }
  for (Argument& argument : arguments) {
    if (!argument.isVgpr()) continue;
    argument.firstRegister = argument.index % kIndicesPerInput;
    for (unsigned before = 0; before < argument.index / kIndicesPerInput; ++before)
      if (inputs.has(PixelInput(before))) argument.firstRegister += target::kPixelInputVgprs[before];
  }
  return inputs.bits();
}

void PixelInputs::place() {
  Arguments& arguments = shader_.interface.arguments;
  const auto has = [&](ArgumentKind kind) { return std::ranges::count(arguments, kind, &Argument::kind) != 0; };
  // Whether anything spills is known only after the arguments are fixed.
  const bool ownScratchSetUp = !chip_.has(target::Feature::ArchitectedScratch);
  if (ownScratchSetUp && !has(ArgumentKind::RingTable)) addArgument(arguments, ArgumentKind::RingTable);
  const auto hasSgpr = [&](uint32_t index) {
    return std::ranges::any_of(
        arguments, [&](Argument each) { return each.kind == ArgumentKind::StageSgpr && each.index == index; });
  };
  if (!hasSgpr(0)) addArgument(arguments, ArgumentKind::StageSgpr);
  const unsigned primitiveMask = placeUserSgprs(arguments, has(ArgumentKind::RingTable) ? 2 : 0);
  const bool hasFirstVertices = hasSgpr(kFirstVertices);
  for (Argument& argument : arguments)
    if (argument.kind == ArgumentKind::StageSgpr) argument.firstRegister = uint8_t(primitiveMask + argument.index);
  if (ownScratchSetUp)
    arguments.push({ArgumentKind::ScratchOffset, uint8_t(primitiveMask + 1 + hasFirstVertices), 1, 0});

  using namespace target;
  const uint32_t inputs = placeVgprs();
  const bool driverCounts = spi_vs_out_config::fieldsOn(chip_).pixelParameters.width;
  shader_.rsrc1 = rsrc1_ps::kLoadProvokingVertex.put(hasFirstVertices);
  shader_.registers.push({kSpiPsInputEna, inputs});
  shader_.registers.push({kSpiPsInputAddr, inputs});
  shader_.registers.push(
      {spi_ps_in_control::kAddress, spi_ps_in_control::kParameters.put(driverCounts ? 0 : shader_.parameters.size()) |
                                        spi_ps_in_control::kNoCentroidShortcut.put(1) |
                                        spi_ps_in_control::kWave32.put(builder_.shader().waveSize == 32)});
  shader_.registers.push({spi_baryc_cntl::kAddress,
                          spi_baryc_cntl::kFrontFaceAllBits.put(1) |
                              spi_baryc_cntl::kPositionLocation.put(runsPerSample() ? spi_baryc_cntl::kAtSample
                                                                                    : spi_baryc_cntl::kAtCentre)});
}

}  // namespace wavecc::abi
