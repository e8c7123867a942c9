#include "abi/graphics/geometry/primitive_inputs.h"

#include "target/graphics_registers.h"

namespace wavecc::abi {
namespace {

using ir::Value;

struct Piece {
  uint8_t vgpr;
  BitField bits;
};

struct PrimitiveVgprs {
  Piece corners[6];
  Piece id, invocation;
};

constexpr BitField kWhole{0, 32}, kLow{0, 16}, kHigh{16, 16};

// clang-format off
constexpr PrimitiveVgprs kSeparate = {
    {{0, kWhole}, {1, kWhole}, {3, kWhole},  {4, kWhole}, {5, kWhole}, {6, kWhole}},  {2, kWhole}, {7, kWhole}};
constexpr PrimitiveVgprs kMerged = {
    {{0, kLow},   {0, kHigh},  {1, kLow},    {1, kHigh},  {4, kLow},   {4, kHigh}},   {2, kWhole}, {3, {0, 5}}};
constexpr PrimitiveVgprs kPacked = {
    {{0, {0, 8}}, {0, {9, 8}}, {0, {18, 8}}, {2, {0, 8}}, {2, {9, 8}}, {2, {18, 8}}}, {1, kWhole}, {0, {27, 5}}};
// clang-format on

const PrimitiveVgprs& vgprsOf(const StageFrame& frame) {
  if (!frame.inputs.isMerged) return kSeparate;
  return target::packsStageInputs(frame.target.chip) ? kPacked : kMerged;
}

Value read(StageFrame& frame, Piece piece) { return frame.field(frame.vgpr(piece.vgpr), piece.bits); }

}  // namespace

Value inputVertex(StageFrame& frame, unsigned corner, bool passesThrough) {
  if (!passesThrough) return read(frame, vgprsOf(frame).corners[corner]);
  return frame.field(readyPrimitive(frame), target::primitive_word::vertex(frame.target.chip, corner));
}

Value readyPrimitive(StageFrame& frame) { return frame.vgpr(0); }

Value inputPrimitiveId(StageFrame& frame) { return read(frame, vgprsOf(frame).id); }

Value inputInvocation(StageFrame& frame) { return read(frame, vgprsOf(frame).invocation); }

}  // namespace wavecc::abi
