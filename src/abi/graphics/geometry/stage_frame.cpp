#include "abi/graphics/geometry/stage_frame.h"

#include <algorithm>

#include "abi/graphics/geometry/places.h"
#include "abi/graphics/part_key.h"
#include "abi/resource_arguments.h"
#include "target/graphics_registers.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Value;

// Newest first.
constexpr StageModel kModels[] = {
    {target::Generation::Gfx11, true, true, true, 0, 6},
    {target::Generation::Gfx10_3, false, false, false, 3, 29},
};

constexpr unsigned kWaveInfoSgpr = 3;
constexpr BitField kLanesOfHalf[] = {{0, 7}, {8, 7}};
constexpr BitField kWaveIndex{24, 4};
constexpr BitField kWaveCount{28, 4};

constexpr unsigned kScratchOffsetSgpr = 5;
constexpr unsigned kHullWaveSgpr = 5;
constexpr BitField kHullWaveIndex{0, 3};

// The instructions that the hardware stage adds to those of its stages, roughly.
constexpr uint32_t kFrameSize = 96;

const StageModel& modelOf(const target::Chip& chip) {
  for (const StageModel& model : kModels)
    if (chip.generation >= model.since) return model;
  failUnsupported(Origin::Unknown, "graphics stages are not supported on {}", chip.name);
}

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
      model(modelOf(target.chip)),
      result(startHardwareShader(hardwareStage, copyShader(first ? first : second, arena, waveSize), target.layout,
                                 target.addressHigh)),
      builder(*result.function.shader, target.effort, kFrameSize + (sizeOf(first) + sizeOf(second)) * 3 / 2),
      arguments(builder, result.interface.arguments, target.addressHigh) {
  if (second) result.stages |= second->shader->stage;
  if (first && second) adoptSecondStage(*first->shader, *second->shader);
  builder.emit(Op::AllLanes);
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
  if (shader().sharedBytes > target.chip.limits.ldsPerWorkgroup)
    failUnsupported(Origin::Unknown, "the stages need {} bytes of LDS for one primitive, but {} has {}",
                    shader().sharedBytes, target.chip.name, target.chip.limits.ldsPerWorkgroup);
  return start;
}

ir::Address StageFrame::lds(uint32_t start, Value index, uint32_t stride) {
  return {ir::Space::Shared, {}, emit(Op::Mul, index, stride), start, start | stride | kSlotBytes, ir::Flag::NoWrap};
}

void StageFrame::meetInLds() {
  using enum ir::Barrier::Ordering;
  builder.barrier({ir::Reach::Workgroup, ir::Reach::Workgroup, {Acquire, Release, SharedMemory}});
}

// No ring is so large that an offset within a block could wrap.
Value StageFrame::ringOffset(unsigned sgprNumber) {
  return arguments.require(ArgumentKind::StageSgpr, sgprNumber, {INT32_MAX, INT32_MAX});
}

Value StageFrame::ringDescriptor(Ring ring) {
  return builder.load(ir::Type::B128, {ir::Space::Global,
                                       arguments.require(ArgumentKind::RingTable),
                                       builder.word(0),
                                       uint32_t(ring),
                                       4,
                                       {ir::Flag::ReadOnly, ir::Flag::NoWrap}});
}

Value StageFrame::viewIndex() {
  return target.state.multiview ? arguments.require(ArgumentKind::ViewIndex) : builder.word(0);
}

Value StageFrame::waveIndex() {
  if (shader().workgroupLanes() <= shader().waveSize) return builder.word(0);
  if (result.stage == HardwareStage::Hull) return field(sgpr(kHullWaveSgpr), kHullWaveIndex);
  return field(sgpr(kWaveInfoSgpr), kWaveIndex);
}

Value StageFrame::waveCount() { return field(sgpr(kWaveInfoSgpr), kWaveCount); }

Value StageFrame::laneInWorkgroup() {
  return builder.emit(Op::Add, builder.emit(Op::LaneId), emit(Op::Mul, waveIndex(), shader().waveSize));
}

void StageFrame::beginHalf(Half half) {
  builder.setOrigin(Origin::Unknown);
  const Value lanes = field(sgpr(kWaveInfoSgpr), kLanesOfHalf[unsigned(half)]);
  builder.beginIf(builder.emit(Op::ULt, builder.emit(Op::LaneId), lanes), ir::Hint::Never);
}

Value StageFrame::field(Value whole, BitField bits) {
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
  const auto taken = std::ranges::count_if(
      all, [](const Argument& argument) { return argument.isUserSgpr() && argument.kind != ArgumentKind::RingTable; });
  result.function = lowerResources(builder.finish(), target.chip, result.interface, target.effort,
                                   int(target::kGraphicsUserSgprs - taken));
  placeArguments();
  enableVgprs();
  if (result.key) result.key->arguments = all;
  return result;
}

void StageFrame::placeArguments() {
  placeUserSgprs(result.interface.arguments, target::kMergedSystemSgprs);
  auto nextPartValue = uint8_t(firstHalfVgpr(result.stage) + 4);
  for (Argument& argument : result.interface.arguments) {
    switch (argument.kind) {
      case ArgumentKind::StageSgpr:
      case ArgumentKind::StageVgpr: argument.firstRegister = uint8_t(argument.index); break;
      case ArgumentKind::ScratchOffset: argument.firstRegister = kScratchOffsetSgpr; break;
      case ArgumentKind::PartValue: argument.firstRegister = nextPartValue++; break;
      default: break;
    }
  }
}

// The hardware sets each half's VGPRs up to the last that is asked for.
void StageFrame::enableVgprs() {
  const uint32_t firstHalf = firstHalfVgpr(result.stage);
  uint32_t lastOfFirst = 0, lastOfSecond = 0;
  for (const Argument& argument : result.interface.arguments) {
    if (argument.kind != ArgumentKind::StageVgpr) continue;
    const bool isFirst = argument.index >= firstHalf;
    uint32_t& last = isFirst ? lastOfFirst : lastOfSecond;
    last = std::max(last, argument.index - (isFirst ? firstHalf : 0));
  }
  using namespace target;
  if (result.stage == HardwareStage::Hull) {
    result.rsrc1 = rsrc1_hs::kVertexVgprs.put(lastOfFirst);
    return;
  }
  result.rsrc1 = rsrc1_gs::kPrimitiveVgprs.put(std::min(lastOfSecond, 3U));
  result.rsrc2 = rsrc2_gs::kVertexVgprs.put(lastOfFirst) |
                 rsrc2_gs::kOffchipEnable.put(result.stages.has(ir::Stage::TessellationEvaluation));
}

}  // namespace wavecc::abi
