#include "emulator/graphics/pixel/depth_stencil.h"

#include <algorithm>
#include <cstring>

#include "emulator/texture/comparison.h"
#include "emulator/vector/float_bits.h"
#include "target/render_targets.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using namespace db_depth_control;

uint32_t operate(StencilOperation operation, uint32_t old, uint32_t reference, uint32_t step) {
  switch (operation) {
    case StencilOperation::Keep: return old;
    case StencilOperation::Zero: return 0;
    case StencilOperation::Ones: return 0xff;
    case StencilOperation::Replace: return reference;
    case StencilOperation::ReplaceWithStep: return step;
    case StencilOperation::AddAndClamp: return std::min(old + step, 0xffU);
    case StencilOperation::SubtractAndClamp: return old - std::min(old, step);
    case StencilOperation::Invert: return ~old;
    case StencilOperation::AddAndWrap: return old + step;
    case StencilOperation::SubtractAndWrap: return old - step;
  }
  return old;
}

}  // namespace

DepthStencil::DepthStencil(const DrawContext& context, uint32_t samples) : control_(context.registers.get(kAddress)) {
  const RegisterFile& registers = context.registers;
  const DepthStencilTarget target = describeDepthStencilTarget(registers);
  if (target.depth) depth_.emplace(context.memory, *target.depth, samples);
  if (target.depth && kDepthBounds.get(control_))
    depthBounds_ = {registers.getFloat(kDbDepthBoundsMin), registers.getFloat(kDbDepthBoundsMax)};
  if (!target.stencil || !kStencil.get(control_)) return;

  stencil_.emplace(context.memory, *target.stencil, samples);
  const auto operation = [operations = registers.get(db_stencil_control::kAddress)](BitField field) {
    requireState(field.get(operations) <= uint32_t(StencilOperation::SubtractAndWrap),
                 "DB_STENCIL_CONTROL has an operation that the emulator lacks");
    return StencilOperation(field.get(operations));
  };
  for (uint32_t i = 0; i < faces_.size(); ++i) {
    const uint32_t side = kSeparateBack.get(control_) ? i : 0;
    const auto value = [&](StencilValue which) { return registers.get(stencilField(context.chip, which, side)); };
    faces_[i] = {Comparison(kStencilComparisons[side].get(control_)),
                 operation(db_stencil_control::kFail[side]),
                 operation(db_stencil_control::kDepthFail[side]),
                 operation(db_stencil_control::kPass[side]),
                 value(StencilValue::Reference),
                 value(StencilValue::CompareMask),
                 value(StencilValue::WriteMask),
                 value(StencilValue::Step)};
  }
}

Box DepthStencil::bounded(Box box) const {
  if (depth_) box = box.within(depth_->bounds());
  return stencil_ ? box.within(stencil_->bounds()) : box;
}

float DepthStencil::storedDepth(const std::byte* bytes) const {
  return floatOf(unpackTexel(depth_->format(), bytes)[0]);
}

// The new depth is compared as it would be stored.
bool DepthStencil::testDepth(std::byte* stored, float depth) const {
  std::array<std::byte, 4> packed{};
  packTexel(depth_->format(), {bitsOf(depth)}, packed.data());
  if (!passes(Comparison(kDepthComparison.get(control_)), storedDepth(packed.data()), storedDepth(stored)))
    return false;
  if (kDepthWrite.get(control_)) std::memcpy(stored, packed.data(), info(depth_->format()).bytes());
  return true;
}

void DepthStencil::update(std::byte* stencil, const Face& face, StencilOperation operation, uint8_t reference) {
  const auto old = uint32_t(*stencil);
  const uint32_t value = operate(operation, old, reference, face.step);
  *stencil = std::byte((old & ~face.writeMask) | (value & face.writeMask));
}

bool DepthStencil::test(const SamplePlace& place, float depth, bool isFront, std::optional<uint8_t> reference) const {
  if (depthBounds_) {
    const float stored = storedDepth(depth_->at(place));
    if (stored < depthBounds_->lowest || stored > depthBounds_->highest) return false;
  }
  const auto passesDepth = [&] { return !depth_ || !kDepth.get(control_) || testDepth(depth_->at(place), depth); };
  if (!stencil_) return passesDepth();

  const Face& face = faces_[isFront ? 0 : 1];
  std::byte* stencil = stencil_->at(place);
  const uint8_t value = reference.value_or(face.reference);
  if (!passes(face.comparison, value & face.compareMask, uint32_t(*stencil) & face.compareMask)) {
    update(stencil, face, face.onFail, value);
    return false;
  }
  const bool passed = passesDepth();
  update(stencil, face, passed ? face.onPass : face.onDepthFail, value);
  return passed;
}

}  // namespace wavecc::emulator
