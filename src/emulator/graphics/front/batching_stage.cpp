#include "emulator/graphics/front/batching_stage.h"

#include <algorithm>

#include "emulator/graphics/front/assembly.h"
#include "emulator/wave/junk.h"

namespace wavecc::emulator {
namespace {

using namespace target;

// A vertex is shaded again once so many others have come after it.
constexpr size_t kReuseDepth = 30;

}  // namespace

VertexInputs VertexInputs::ofVertex(const Chip& chip, uint32_t index, uint32_t instance) {
  VertexInputs inputs = {{index, junkWord(1), junkWord(2), junkWord(3)}};
  inputs.vgprs[hasEarlyInstance(chip) ? 1 : 3] = instance;
  return inputs;
}

void VertexInputs::set(Wave& wave, uint32_t lane, uint32_t firstVgpr, uint32_t last) const {
  for (uint32_t i = 0; i <= last; ++i) setInput(wave, firstVgpr + i, lane, vgprs[i]);
}

BatchingStage::BatchingStage(DrawContext& context, const StagePlan& plan)
    : context_(context), plan_(plan), lastProvokes_(lastVertexProvokes(context)) {}

void BatchingStage::add(std::span<const VertexInputs> vertices, uint32_t id) {
  primitiveVertices_ = vertices.size();
  if (tryToAdd(vertices, id)) return;
  flush();
  requireState(tryToAdd(vertices, id), "a workgroup of the geometry stage has no room for one primitive");
}

bool BatchingStage::tryToAdd(std::span<const VertexInputs> vertices, uint32_t id) {
  const size_t before = vertices_.size(), provoking = lastProvokes_ ? vertices.size() - 1 : 0;
  if (primitives_.size() == limits_.primitives || (limits_.isLate && before >= limits_.vertices)) return false;
  Primitive primitive = {.id = id};
  for (size_t i = 0; i < vertices.size(); ++i) {
    const bool reuses = limits_.reuse == Reuse::Always || (limits_.reuse == Reuse::NotProvoking && i != provoking);
    const auto recent = vertices_.end() - ptrdiff_t(reuses ? std::min(kReuseDepth, vertices_.size()) : 0);
    primitive.vertices[i] = std::find(recent, vertices_.end(), vertices[i]) - vertices_.begin();
    if (primitive.vertices[i] == vertices_.size()) vertices_.push_back(vertices[i]);
  }
  if (vertices_.size() > limits_.vertices && !limits_.isLate) {
    vertices_.resize(before);
    return false;
  }
  primitives_.push_back(primitive);
  return true;
}

void BatchingStage::flush() {
  if (primitives_.empty()) return;
  runBatch();
  vertices_.clear();
  primitives_.clear();
}

uint32_t BatchingStage::readInvocations() const {
  const uint32_t instancing = context_.registers.get(vgt_gs_instance_cnt::kAddress);
  return vgt_gs_instance_cnt::kEnable.get(instancing) ? vgt_gs_instance_cnt::kCount.get(instancing) : 1;
}

void BatchingStage::countVertices() {
  DrawCounters& counters = context_.result.counters;
  (plan_.tessellates ? counters.evaluationInvocations : counters.vertexInvocations) += vertices_.size();
}

uint32_t BatchingStage::pairOf(const Primitive& primitive, uint32_t first, uint32_t scale) {
  return uint16_t(primitive.vertices[first] * scale) | primitive.vertices[first + 1] * scale << 16;
}

}  // namespace wavecc::emulator
