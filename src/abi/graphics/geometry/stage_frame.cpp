#include "abi/graphics/geometry/stage_frame.h"

#include <algorithm>

#include "abi/graphics/geometry/places.h"
#include "abi/graphics/part_key.h"
#include "abi/resource_arguments.h"
#include "target/graphics_registers.h"
#include "target/registers.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Value;

constexpr BitField kLanesOfHalf[] = {{0, 7}, {8, 7}};
constexpr BitField kWaveIndex{24, 4};
constexpr BitField kWaveCount{28, 4};

constexpr BitField kHullWaveIndex{0, 3};

// The instructions that the hardware stage adds to those of its stages, roughly.
constexpr uint32_t kFrameSize = 96;

// It starts as a copy of the first stage's, whose bindings and constant data so keep their places.
ir::Shader& copyShader(const ir::Function* function, Arena& arena, uint32_t waveSize) {
  auto* shader = new (arena.allocate<ir::Shader>(1)) ir::Shader(function ? *function->shader : ir::Shader(arena));
  if (!function) {
    shader->stage = ir::Stage::Vertex;
    shader->waveSize = waveSize;
  }
  return *shader;
}

// A wave has one mode. Keeping denormals suits a stage too unless it must flush them.
ir::FloatMode commonMode(const ir::FloatMode& a, const ir::FloatMode& b) {
  const auto clashes = [](const ir::FloatMode& keeper, const ir::FloatMode& other, unsigned bits) {
    return keeper.roundsToZero(bits) != other.roundsToZero(bits) ||
           (keeper.keepsDenormals(bits) && !other.keepsDenormals(bits) && other.mustFlush);
  };
  for (const unsigned bits : {32, 64})
    if (clashes(a, b, bits) || clashes(b, a, bits))
      failUnsupported(Origin::Unknown, "two stages that the hardware runs as one ask for different float controls");
  ir::FloatMode mode = a;
  mode.keepDenormals32 |= b.keepDenormals32;
  mode.keepDenormals16And64 |= b.keepDenormals16And64;
  mode.keepSpecialValues |= b.keepSpecialValues;
  mode.mustFlush |= b.mustFlush;
  return mode;
}

template <typename T>
Vector<T> joined(const Vector<T>& first, uint32_t secondStart, const Vector<T>& second, Arena& arena) {
  Vector<T> both(arena);
  both.append(first);
  both.resize(secondStart);
  both.append(second);
  return both;
}

uint32_t sizeOf(const ir::Function* function) { return function ? function->size() : 0; }

}  // namespace

StageFrame::StageFrame(HardwareStage hardwareStage, const ir::Function* first, const ir::Function* second,
                       const GraphicsTarget& graphicsTarget, Arena& arena, uint32_t waveSize)
    : target(graphicsTarget),
      model(stageModelOf(target.chip)),
      inputs(hardwareStage, first ? first->shader : nullptr, target.chip),
      result(startHardwareShader(hardwareStage, copyShader(first ? first : second, arena, waveSize), target.layout,
                                 target.addressHigh)),
      builder(*result.function.shader, target.effort, kFrameSize + (sizeOf(first) + sizeOf(second)) * 3 / 2),
      arguments(builder, result.interface.arguments, target.addressHigh) {
  if (second) result.stages |= second->shader->stage;
  if (first && second) adoptSecondStage(*first->shader, *second->shader);
  if (inputs.isMerged) builder.emit(Op::AllLanes);
}

void StageFrame::adoptSecondStage(const ir::Shader& first, const ir::Shader& second) {
  if (first.waveSize != second.waveSize)
    failUnsupported(Origin::Unknown, "two stages that the hardware runs as one ask for wave{} and wave{}",
                    first.waveSize, second.waveSize);
  ir::Shader& both = shader();
  secondBindings = first.bindings.size();
  secondConstantData = roundUp(first.constantData.size(), kSlotBytes);
  both.stage = second.stage;
  both.graphics = second.graphics;
  both.floatMode = commonMode(first.floatMode, second.floatMode);
  both.robustBuffers |= second.robustBuffers;
  both.scratchBytes = std::max(first.scratchBytes, second.scratchBytes);  // The first has ended when the second starts.
  both.pushConstantBytes = std::max(first.pushConstantBytes, second.pushConstantBytes);
  both.bindings = joined(first.bindings, secondBindings, second.bindings, *both.arena);
  both.constantData = joined(first.constantData, secondConstantData, second.constantData, *both.arena);
}

uint32_t StageFrame::reserveLds(uint32_t bytes) {
  const uint32_t start = shader().sharedBytes;
  shader().sharedBytes += roundUp(bytes, kSlotBytes);
  const uint32_t most = inputs.isMerged ? target.chip.limits.ldsPerWorkgroup : kPreferredLdsBytes;
  if (shader().sharedBytes > most)
    failUnsupported(Origin::Unknown, "the stages need {} bytes of LDS for one primitive, but {} has {}",
                    shader().sharedBytes, target.chip.name, most);
  return start;
}

ir::Address StageFrame::lds(uint32_t start, Value index, uint32_t stride) {
  return {ir::Space::Shared, {}, emit(Op::Mul, index, stride), start, start | stride | kSlotBytes, ir::Flag::NoWrap};
}

void StageFrame::meetInLds() {
  using enum ir::Barrier::Ordering;
  builder.barrier({ir::Reach::Workgroup, ir::Reach::Workgroup, {Acquire, Release, SharedMemory}});
}

void StageFrame::finishStores() {
  using enum ir::Barrier::Ordering;
  builder.barrier({ir::Reach::Invocation, ir::Reach::Device, {Release, DeviceMemory}});
}

// With the erratum, a wave that has no control points gets its vertices' VGPRs in the place of theirs.
Value StageFrame::vertexVgpr(unsigned number, ir::Bounds bounds) {
  if (!mayShiftVertexVgprs) return vgpr(inputs.firstVertexVgpr + number, bounds);
  const Value shifted = vgpr(number), own = vgpr(inputs.firstVertexVgpr + number);
  const Value either = builder.emit(Op::Select, emit(Op::Eq, lanesOf(Half::Second), 0), shifted, own);
  builder.assume(either, bounds);
  return either;
}

// No ring is so large that an offset within a block could wrap.
Value StageFrame::ringOffset(Sgpr which) {
  return arguments.require(ArgumentKind::StageSgpr, inputs.numberOf(which), {INT32_MAX, INT32_MAX});
}

Value StageFrame::ringDescriptor(Ring ring) {
  return builder.load(ir::Type::B128, {ir::Space::Global,
                                       arguments.require(ArgumentKind::RingTable),
                                       builder.word(0),
                                       uint32_t(ring),
                                       4,
                                       {ir::Flag::ReadOnly, ir::Flag::NoWrap}});
}

Value StageFrame::ringDescriptor(Ring ring, uint32_t stride, uint32_t records) {
  const Value given = ringDescriptor(ring);
  std::array<Value, 4> words;
  for (unsigned i = 0; i < 4; ++i) words[i] = builder.extract(ir::Type::B32, given, 4 * i);
  words[1] = emit(Op::Or, words[1], target::buffer_descriptor::kWord1Stride.put(stride));
  if (records) words[2] = builder.word(records);
  return builder.collect(words);
}

Value StageFrame::viewIndex() {
  return target.state.multiview ? arguments.require(ArgumentKind::ViewIndex) : builder.word(0);
}

Value StageFrame::waveIndex() {
  if (shader().workgroupLanes() <= shader().waveSize) return builder.word(0);
  if (result.stage == HardwareStage::Hull) return field(sgpr(Sgpr::HullWave), kHullWaveIndex);
  return field(sgpr(Sgpr::WaveInfo), kWaveIndex);
}

Value StageFrame::waveCount() { return field(sgpr(Sgpr::WaveInfo), kWaveCount); }

Value StageFrame::laneInWorkgroup() {
  return builder.emit(Op::Add, builder.emit(Op::LaneId), emit(Op::Mul, waveIndex(), shader().waveSize));
}

Value StageFrame::lanesOf(Half half) { return field(sgpr(Sgpr::WaveInfo), kLanesOfHalf[unsigned(half)]); }

void StageFrame::beginHalf(Half half) {
  builder.setOrigin(Origin::Unknown);
  if (!inputs.isMerged) return;
  const Value lanes = lanesOf(half);
  builder.beginIf(builder.emit(Op::ULt, builder.emit(Op::LaneId), lanes), ir::Hint::Never);
}

void StageFrame::endHalf() {
  if (inputs.isMerged) builder.end();
}

Value StageFrame::field(Value whole, BitField bits) {
  if (bits.width == 32) return whole;
  if (bits.shift == 0) return emit(Op::And, whole, bits.largest());
  if (bits.shift + bits.width == 32) return emit(Op::UShr, whole, bits.shift);
  return builder.emit(Op::UBitField, whole, builder.word(bits.shift), builder.word(bits.width));
}

HardwareShader StageFrame::finish() {
  Arguments& all = result.interface.arguments;
  // Whether anything spills is known only after the arguments are fixed.
  if (!target.chip.has(target::Feature::ArchitectedScratch)) {
    arguments.require(ArgumentKind::RingTable);
    addArgument(all, ArgumentKind::ScratchOffset);
  }
  vgpr(inputs.lastFixedVgpr());
  auto free = int(registersOf(result.stage, target.chip).userSgprs);
  for (const Argument& argument : all)
    if (argument.isUserSgpr() && (argument.kind != ArgumentKind::RingTable || !inputs.isMerged))
      free -= argument.dwords;
  result.function = lowerResources(builder.finish(), target.chip, result.interface, target.effort, free);
  inputs.placeArguments(all);
  inputs.enableInputs(result);
  if (result.key) result.key->arguments = all;
  return result;
}

}  // namespace wavecc::abi
