#include "abi/graphics/geometry/ngg/ngg.h"

#include <algorithm>

#include "ir/hardware.h"
#include "target/graphics_registers.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;
using target::Feature;

constexpr BitField kWorkgroupVertices{12, 9};
constexpr BitField kWorkgroupPrimitives{22, 9};

constexpr uint32_t kAllocateMessage = 9;
constexpr unsigned kAllocatedPrimitivesShift = 12;
constexpr uint32_t kPrimitiveGroupSize = 252;  // The largest that gfx11 runs at full speed.
// With StageTrait::LateVertexLimit, the chip can hang unless groups end this many vertices before workgroups do.
constexpr uint32_t kLateGroupSlack = 5;

uint32_t enabledStages(const StageFrame& frame, const NggLaunch& launch, const Tessellation* tessellation) {
  using namespace target::vgt_shader_stages_en;
  const target::Chip& chip = frame.target.chip;
  const uint32_t always = kGs.put(launch.verticesPerInvocation != 0) | kOrderedIds.put(launch.needsOrder) |
                          kGeometryWave32.put(frame.shader().waveSize == 32) |
                          kPassthroughWithoutMessage.put(launch.passesThrough && chip.has(Feature::ImplicitAllocation));
  const uint32_t hull = tessellation ? tessellation->enabledStages() : 0;
  if (isReduced(chip)) return always | (hull & (kHs.put(1) | kHullWave32.put(1)));
  return always | hull | kEs.put(tessellation ? kEsIsEvaluation : kEsIsVertex) | kNgg.put(1) |
         kMostPrimitiveGroupsInWave.put(2) | kPassthrough.put(launch.passesThrough);
}

void setWorkgroupSize(StageFrame& frame, const NggLaunch& launch, bool tessellates, bool breaksAtInstance) {
  using namespace target;
  const bool isLate = frame.model.has(StageTrait::LateVertexLimit);
  const uint32_t vertices =
      std::max<uint32_t>(launch.vertices - (isLate ? launch.corners - 1 : 0), frame.model.fewestVertices);
  const uint32_t grouped = !isLate ? vertices : tessellates ? 0 : vertices - kLateGroupSlack;
  const uint32_t sizes = ge_cntl::kPrimitives.put(launch.primitives) | ge_cntl::kVertices.put(grouped);
  if (!vgt_gs_onchip_cntl::exists(frame.target.chip)) {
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

void configureNgg(StageFrame& frame, const NggLaunch& launch, const VertexSource& source) {
  using namespace target;
  frame.setWorkgroupLanes(std::max({launch.vertices, launch.primitives, launch.outputVertices}));
  const bool needsId = launch.needsPrimitiveId || source.usage.usesPrimitiveId;
  setWorkgroupSize(frame, launch, source.tessellation, source.breaksAtInstance(needsId));
  frame.setRegister(vgt_shader_stages_en::kAddress, enabledStages(frame, launch, source.tessellation));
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
  if (!packsStageInputs(frame.target.chip)) frame.setRegister(kVgtEsgsRingItemsize, 1);
  frame.setRegister(spi_shader_idx_format::kAddress, spi_shader_idx_format::kOneComponent);
  static_assert(uint32_t(OutputPrimitive::Triangles) == uint32_t(ir::Primitive::Triangles));
  if (launch.outputPrimitive) frame.setRegister(kVgtGsOutPrimType, uint32_t(*launch.outputPrimitive));
}

Value workgroupVertices(StageFrame& frame) { return frame.field(frame.sgpr(Sgpr::Workgroup), kWorkgroupVertices); }

Value workgroupPrimitives(StageFrame& frame) { return frame.field(frame.sgpr(Sgpr::Workgroup), kWorkgroupPrimitives); }

Value orderedId(StageFrame& frame) { return frame.field(frame.sgpr(Sgpr::Workgroup), kOrderedId); }

void allocateExports(StageFrame& frame, Value vertices, Value primitives) {
  ir::Builder& builder = frame.builder;
  builder.beginIf(frame.emit(Op::Eq, frame.waveIndex(), 0), ir::Hint::Never);
  const Value counts = builder.emit(Op::Or, frame.emit(Op::Shl, primitives, kAllocatedPrimitivesShift), vertices);
  builder.emit({.op = Op::SendMessage, .operands = {counts}, .immediate = kAllocateMessage});
  builder.end();
}

Value packPrimitive(StageFrame& frame, std::span<const Value> vertices) {
  Value packed = vertices[0];
  for (unsigned corner = 1; corner < vertices.size(); ++corner) {
    const unsigned shift = target::primitive_word::vertex(frame.target.chip, corner).shift;
    packed = frame.builder.emit(Op::Or, frame.emit(Op::Shl, vertices[corner], shift), packed);
  }
  return packed;
}

void exportPrimitive(StageFrame& frame, Value packed) {
  const Value unused = frame.builder.undefined(Type::B32);
  frame.builder.emit({.op = Op::Export,
                      .operands = {frame.builder.collect(std::array{packed, unused, unused, unused})},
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
