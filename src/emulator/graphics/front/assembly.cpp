#include "emulator/graphics/front/assembly.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "support/diagnostic.h"

namespace wavecc::emulator {
namespace {

using target::Topology;

// Primitive i starts at vertex i * step.
struct Pattern {
  uint32_t vertices;
  uint32_t step;
};

Pattern patternOf(const Assembly& assembly) {
  switch (assembly.topology) {
    case Topology::Points: return {1, 1};
    case Topology::Lines: return {2, 2};
    case Topology::LineStrip: return {2, 1};
    case Topology::Triangles: return {3, 3};
    case Topology::TriangleFan:
    case Topology::TriangleStrip: return {3, 1};
    case Topology::Patches: return {assembly.patchPoints, assembly.patchPoints};
    case Topology::LinesWithAdjacency: return {4, 4};
    case Topology::LineStripWithAdjacency: return {4, 1};
    case Topology::TrianglesWithAdjacency: return {6, 6};
    case Topology::TriangleStripWithAdjacency: return {6, 2};
  }
  failUnsupported(Origin::Unknown, "the emulator has no primitive type {}", unsigned(assembly.topology));
}

// The places, in a run of vertices without a restart, of primitive `index` of `total`.
void choosePlaces(const Assembly& assembly, uint32_t index, uint32_t total, std::vector<uint32_t>& places) {
  const Pattern pattern = patternOf(assembly);
  const uint32_t first = index * pattern.step;
  const bool isOdd = index % 2 != 0;
  places.resize(pattern.vertices);
  std::iota(places.begin(), places.end(), first);

  bool turns = false;
  if (assembly.topology == Topology::TriangleFan) {
    places = {first + 1, first + 2, 0};
    turns = true;
  } else if (assembly.topology == Topology::TriangleStrip && isOdd) {
    places = {first, first + 2, first + 1};
    turns = true;
  } else if (assembly.topology == Topology::TriangleStripWithAdjacency) {
    const uint32_t before = index == 0 ? 1 : first - 2, after = first + (index + 1 == total ? 5 : 6);
    places = {first, before, first + 2, after, first + 4, first + 3};
    if (isOdd) std::reverse(places.begin() + 1, places.end());
    turns = isOdd;
  }
  if (turns && assembly.lastProvokes) std::ranges::rotate(places, places.end() - pattern.vertices / 3);

  if (assembly.keepsAdjacency || assembly.topology < Topology::LinesWithAdjacency) return;
  if (pattern.vertices == 4) {
    places = {places[1], places[2]};
  } else {
    places = {places[0], places[2], places[4]};
  }
}

class Indices {
 public:
  explicit Indices(const DrawContext& context) {
    const std::optional<IndexBuffer>& buffer = context.draw.indices;
    if (!buffer) return;
    constexpr uint32_t kBytes[] = {2, 4, 1};
    const uint32_t type = context.registers.get(target::kVgtIndexType) & 3;
    requireState(type < std::size(kBytes), "VGT_INDEX_TYPE names no type");
    bytes_ = kBytes[type];
    requireState(bytes_ > 1 || target::hasByteIndices(context.chip), "this chip has no indices of 8 bits");
    if (const uint64_t present = std::min(buffer->capacity, context.draw.count))
      data_ = context.memory.view(buffer->address, present * bytes_);
    if (context.registers.get(target::kGeMultiPrimIbResetEn) & 1)
      restart_ = context.registers.get(target::kVgtMultiPrimIbResetIndx) & lowBits(8 * bytes_);
  }

  uint32_t operator[](uint32_t place) const {
    if (bytes_ == 0) return place;
    uint32_t index = 0;
    if (const uint64_t offset = uint64_t{place} * bytes_; offset < data_.size())
      std::memcpy(&index, &data_[offset], bytes_);
    return index;
  }

  // The place of the next restart, or `end`.
  uint32_t endOfRun(uint32_t place, uint32_t end) const {
    while (restart_ && place < end && (*this)[place] != *restart_) ++place;
    return restart_ ? place : end;
  }

 private:
  uint32_t bytes_ = 0;
  std::span<const std::byte> data_;
  std::optional<uint32_t> restart_;
};

}  // namespace

bool lastVertexProvokes(const DrawContext& context) {
  using namespace target::pa_su_sc_mode_cntl;
  return kLastVertexProvokes.get(context.registers.get(kAddress));
}

target::OutputPrimitive outputPrimitive(const DrawContext& context) {
  const uint32_t type = context.registers.get(target::kVgtGsOutPrimType);
  requireState(type <= uint32_t(target::OutputPrimitive::Triangles), "VGT_GS_OUT_PRIM_TYPE names no primitive");
  return target::OutputPrimitive(type);
}

void forEachInRun(const Assembly& assembly, uint32_t length, const std::function<void(std::span<uint32_t>)>& visit) {
  const Pattern pattern = patternOf(assembly);
  const uint32_t total = length < pattern.vertices ? 0 : (length - pattern.vertices) / pattern.step + 1;
  std::vector<uint32_t> places;
  for (uint32_t i = 0; i < total; ++i) {
    choosePlaces(assembly, i, total, places);
    visit(places);
  }
}

void forEachPrimitive(DrawContext& context, const Assembly& assembly,
                      const std::function<void(const InputPrimitive&)>& visit) {
  const Indices indices(context);
  DrawCounters& counters = context.result.counters;
  for (uint32_t instance = 0; instance < context.draw.instances; ++instance) {
    uint32_t id = 0;
    for (uint64_t start = 0; start < context.draw.count;) {
      const uint32_t length = indices.endOfRun(start, context.draw.count) - start;
      counters.inputVertices += length;
      forEachInRun(assembly, length, [&](std::span<uint32_t> chosen) {
        ++counters.inputPrimitives;
        for (uint32_t& each : chosen) each = indices[start + each];
        visit({chosen, id++, instance});
      });
      start += uint64_t{length} + 1;
    }
  }
}

}  // namespace wavecc::emulator
