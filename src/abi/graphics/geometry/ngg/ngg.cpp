#include "abi/graphics/geometry/ngg/ngg.h"

#include <algorithm>

#include "abi/graphics/geometry/vertex/vertex_stage.h"
#include "ir/hardware.h"
#include "target/graphics_registers.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

constexpr unsigned kWorkgroupSgpr = 2;
constexpr BitField kOrderedId{0, 12};
constexpr BitField kWorkgroupVertices{12, 9};
constexpr BitField kWorkgroupPrimitives{22, 9};

constexpr unsigned kVertexPairVgprs[] = {0, 1, 4};
constexpr unsigned kPrimitiveIdVgpr = 2;
constexpr unsigned kInvocationVgpr = 3;
constexpr BitField kInvocation{0, 5};
constexpr BitField kExportedVertices[] = {{0, 9}, {10, 9}, {20, 9}};

constexpr uint32_t kAllocateMessage = 9;
constexpr unsigned kAllocatedPrimitivesShift = 12;
constexpr uint32_t kPrimitiveGroupSize = 252;  // The largest that gfx11 runs at full speed.

uint32_t enabledStages(const StageFrame& frame, const NggLaunch& launch, const GeometryStages& stages) {
  using namespace target::vgt_shader_stages_en;
  const bool tessellates = stages.evaluation;
  const uint32_t hullWave = (stages.control ? *stages.control->shader : frame.shader()).waveSize;
  const bool isImplicit = launch.passesThrough && frame.target.chip.has(target::Feature::ImplicitAllocation);
  return kLs.put(tessellates) | kHs.put(tessellates) | kDynamicHs.put(tessellates) |
         kHullWave32.put(tessellates && hullWave == 32) | kEs.put(tessellates ? kEsIsEvaluation : kEsIsVertex) |
         kGs.put(stages.geometry != nullptr) | kNgg.put(1) | kMostPrimitiveGroupsInWave.put(2) |
         kGeometryWave32.put(frame.shader().waveSize == 32) | kOrderedIds.put(launch.needsOrder) |
         kPassthrough.put(launch.passesThrough) | kPassthroughWithoutMessage.put(isImplicit);
}

// Patches count from zero in each instance only if no workgroup spans two.
void setWorkgroupSize(StageFrame& frame, const NggLaunch& launch, bool breaksAtInstance) {
  using namespace target;
  const uint32_t vertices = std::max(launch.vertices, frame.model.fewestVertices);
  const uint32_t sizes = ge_cntl::kPrimitives.put(launch.primitives) | ge_cntl::kVertices.put(vertices);
  if (frame.model.sizesInOneRegister) {
    frame.setRegister(ge_cntl::kAddress, sizes | ge_cntl::kPrimitiveGroupSize.put(kPrimitiveGroupSize) |
                                             ge_cntl::kBreakGroupAtInstance.put(breaksAtInstance));
    return;
  }
  frame.setRegister(ge_cntl::kAddress, sizes | ge_cntl::kBreakAtInstance.put(breaksAtInstance));
  using namespace vgt_gs_onchip_cntl;
  frame.setRegister(kAddress, kVertices.put(vertices) | kPrimitives.put(launch.primitives) |
                                  kInstancedPrimitives.put(launch.primitives * launch.invocations));
}

// Of the lowest `count` bytes. One shift could not clear them all.
Value sumOfBytes(StageFrame& frame, Value bytes, Value count) {
  ir::Builder& builder = frame.builder;
  const Type type = builder.typeOf(bytes);
  const Value halfShift = builder.emit(Op::Sub, builder.word(ir::bitsOf(type) / 2), frame.emit(Op::Mul, count, 4));
  const Value kept = builder.emit(Op::Shl, builder.emit(Op::Shl, bytes, halfShift), halfShift);
  Value sum = builder.word(0);
  for (unsigned i = 0; i < ir::dwordsOf(type); ++i) {
    const Value dword = type == Type::B32 ? kept : builder.extract(Type::B32, kept, 4 * i);
    sum = builder.emit(Op::UDot4, dword, builder.word(0x01010101), sum);
  }
  return sum;
}

}  // namespace

VertexSource::VertexSource(const GeometryStages& stages, const Tessellation* patches)
    : function(patches ? stages.evaluation : stages.vertex),
      tessellation(patches),
      usage(patches    ? patches->evaluation
            : function ? surveyStage(*function)
                       : StageUsage()) {}

PlaceValues VertexSource::run(StageFrame& frame, const PlaceSet& wanted) const {
  if (tessellation) return runEvaluationStage(frame, *function, *tessellation);
  return function ? runVertexStage(frame, *function, usage) : inferVertexStage(frame, wanted);
}

void configureNgg(StageFrame& frame, const NggLaunch& launch, const GeometryStages& stages,
                  const VertexSource& source) {
  using namespace target;
  frame.setWorkgroupLanes(std::max({launch.vertices, launch.primitives, launch.outputVertices}));
  const bool needsId = launch.needsPrimitiveId || source.usage.usesPrimitiveId;
  setWorkgroupSize(frame, launch, source.tessellation && (needsId || source.tessellation->control.usesPrimitiveId));
  frame.setRegister(vgt_shader_stages_en::kAddress, enabledStages(frame, launch, stages));
  frame.setRegister(vgt_primitiveid_en::kAddress,
                    vgt_primitiveid_en::kEnable.put(needsId) |
                        vgt_primitiveid_en::kNoProvokingReuse.put(launch.needsOwnProvokingVertex));
  frame.setRegister(vgt_gs_instance_cnt::kAddress,
                    vgt_gs_instance_cnt::kEnable.put(launch.invocations > 1) |
                        vgt_gs_instance_cnt::kCount.put(launch.invocations) |
                        vgt_gs_instance_cnt::kWorkgroupForEach.put(launch.splitsInvocations));
  frame.setRegister(ge_ngg_subgrp_cntl::kAddress,
                    ge_ngg_subgrp_cntl::kAmplification.put(std::max(launch.verticesPerInvocation, 1U)));
  frame.setRegister(kGeMaxOutputPerSubgroup, launch.outputVertices);
  frame.setRegister(kVgtGsMaxVertOut, launch.verticesPerInvocation);
  frame.setRegister(kVgtEsgsRingItemsize, 1);
  frame.setRegister(spi_shader_idx_format::kAddress, spi_shader_idx_format::kOneComponent);
  static_assert(uint32_t(OutputPrimitive::Triangles) == uint32_t(ir::Primitive::Triangles));
  if (launch.outputPrimitive) frame.setRegister(kVgtGsOutPrimType, uint32_t(*launch.outputPrimitive));
}

Value workgroupVertices(StageFrame& frame) { return frame.field(frame.sgpr(kWorkgroupSgpr), kWorkgroupVertices); }

Value workgroupPrimitives(StageFrame& frame) { return frame.field(frame.sgpr(kWorkgroupSgpr), kWorkgroupPrimitives); }

Value orderedId(StageFrame& frame) { return frame.field(frame.sgpr(kWorkgroupSgpr), kOrderedId); }

Value inputVertex(StageFrame& frame, unsigned corner, bool passesThrough) {
  if (passesThrough) return frame.field(readyPrimitive(frame), kExportedVertices[corner]);
  return frame.field(frame.vgpr(kVertexPairVgprs[corner / 2]), {uint8_t(16 * (corner % 2)), 16});
}

Value readyPrimitive(StageFrame& frame) { return frame.vgpr(0); }

Value inputPrimitiveId(StageFrame& frame) { return frame.vgpr(kPrimitiveIdVgpr); }

Value inputInvocation(StageFrame& frame) { return frame.field(frame.vgpr(kInvocationVgpr), kInvocation); }

void allocateExports(StageFrame& frame, Value vertices, Value primitives) {
  ir::Builder& builder = frame.builder;
  builder.beginIf(frame.emit(Op::Eq, frame.waveIndex(), 0), ir::Hint::Never);
  const Value counts = builder.emit(Op::Or, frame.emit(Op::Shl, primitives, kAllocatedPrimitivesShift), vertices);
  builder.emit({.op = Op::SendMessage, .operands = {counts}, .immediate = kAllocateMessage});
  builder.end();
}

Value packPrimitive(StageFrame& frame, std::span<const Value> vertices) {
  Value packed = vertices[0];
  for (unsigned corner = 1; corner < vertices.size(); ++corner)
    packed = frame.builder.emit(Op::Or, frame.emit(Op::Shl, vertices[corner], kExportedVertices[corner].shift), packed);
  return packed;
}

void exportPrimitive(StageFrame& frame, Value packed) {
  ir::Builder& builder = frame.builder;
  const Value unused = builder.undefined(Type::B32);
  builder.emit({.op = Op::Export,
                .operands = {builder.collect(std::array{packed, unused, unused, unused})},
                .immediate = ir::encode(ir::Export{.target = ir::Export::Primitive, .dwords = 1, .done = true})});
}

// Each wave leaves its count in a byte of LDS.
Ranking rankLanes(StageFrame& frame, Value condition) {
  ir::Builder& builder = frame.builder;
  const Value lanes = builder.emit(Op::Ballot, condition);
  const Ranking inWave = {builder.emit(Op::LanesBelow, lanes), builder.emit(Op::PopCount, lanes)};
  const uint32_t waves = divideRoundingUp(frame.shader().workgroupLanes(), frame.shader().waveSize);
  if (waves == 1) return inWave;

  const uint32_t start = frame.reserveLds(waves);
  builder.store(frame.lds(start, frame.waveIndex(), 1), builder.extract(Type::B8, inWave.total));
  frame.meetInLds();
  const Value counts = builder.emit(
      Op::AssumeUniform, builder.load(waves <= 4 ? Type::B32 : Type::B64, frame.lds(start, builder.word(0), 0)));
  return {builder.emit(Op::Add, inWave.rank, sumOfBytes(frame, counts, frame.waveIndex())),
          builder.emit(Op::AssumeUniform, sumOfBytes(frame, counts, frame.waveCount()))};
}

}  // namespace wavecc::abi
