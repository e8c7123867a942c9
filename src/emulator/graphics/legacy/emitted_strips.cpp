#include "emulator/graphics/legacy/emitted_strips.h"

#include <algorithm>
#include <bit>

#include "emulator/wave/junk.h"

namespace wavecc::emulator {
namespace {

using namespace target;

// The ring interleaves the dwords of so many lanes.
constexpr uint32_t kRingRow = 16;
constexpr uint32_t kMostEmittedVertices = 1024;
constexpr Topology kStrips[] = {Topology::Points, Topology::LineStrip, Topology::TriangleStrip};

}  // namespace

EmittedStrips::EmittedStrips(const DrawContext& context)
    : assembly_{.topology = kStrips[uint32_t(outputPrimitive(context))], .lastProvokes = lastVertexProvokes(context)},
      mostVertices_(context.registers.get(kVgtGsMaxVertOut)) {
  const RegisterFile& registers = context.registers;
  requireState(mostVertices_ <= kMostEmittedVertices >> vgt_gs_mode::kCutMode.get(registers.get(vgt_gs_mode::kAddress)),
               "the cut mode of VGT_GS_MODE is for fewer vertices than VGT_GS_MAX_VERT_OUT");
  uint32_t end = 0;
  for (uint32_t i = 0; i < kStreams; ++i) {
    streams_[i] = {i ? registers.get(vgtGsvsRingOffset(i)) : 0, registers.get(vgtGsVertItemsize(i)) * mostVertices_};
    requireState(streams_[i].offset >= end, "two streams overlap in the GS-VS ring");
    end = streams_[i].offset + streams_[i].size;
  }
  const uint32_t itemSize = registers.get(kVgtGsvsRingItemsize);
  requireState(end <= itemSize && itemSize <= kLargestRingItem, "VGT_GSVS_RING_ITEMSIZE cannot hold the streams");
  waveBytes_ = 4 * kGeometryWaveSize * itemSize;
  ringWaves_ = waveBytes_ ? registers.get(kVgtGsvsRingSize) * kRingSizeUnit / waveBytes_ : ~0U;
}

// Where there is room, even the first wave has an offset and an id, so that a program that ignores its own goes wrong.
void EmittedStrips::begin(uint32_t lanes) {
  earlierWaves_ += isDone_.size();
  isDone_.assign(divideRoundingUp(lanes, kGeometryWaveSize), false);
  outputs_.assign(lanes, {});
  requireState(isDone_.size() <= ringWaves_, "the GS-VS ring is too small for one workgroup");
}

void EmittedStrips::receive(Wave& wave, GeometryMessage message) {
  requireExport(wave.number < isDone_.size(), "a wave that has no primitives sends a geometry shader's message");
  requireExport(!isDone_[wave.number], "the wave sends a message after its last");
  requireExport(uint8_t(wave.scalar(isa::Operand::M0)) == idOf(wave), "M0 is not the wave's id");
  if (message.emits || message.cuts) {
    requireExport(wave.exec() != 0, "a message with no active lane can hang the chip");
    requireExport(groupLane(wave, std::bit_width(wave.exec())) <= outputs_.size(), "a lane without a primitive emits");
    for (const uint32_t lane : wave.activeLanes()) {
      Output& output = outputs_[groupLane(wave, lane)][message.stream];
      output.vertices += message.emits;
      requireExport(output.vertices <= mostVertices_, "a lane emits more than the {} vertices of VGT_GS_MAX_VERT_OUT",
                    mostVertices_);
      // A loop of cuts alone must not fill the host's memory.
      if (message.cuts && (output.cuts.empty() || output.cuts.back() != output.vertices))
        output.cuts.push_back(output.vertices);
    }
  }
  if (message.isLast) wave.scoreboard.checkAttributeStores();
  isDone_[wave.number] = message.isLast;
}

void EmittedStrips::end(Wave& wave) {
  requireExport(wave.number >= isDone_.size() || isDone_[wave.number], "the wave ends without MSG_GS_DONE");
}

void EmittedStrips::handOn(VertexStage& copy) const {
  for (uint32_t index = 0; index < kStreams; ++index) {
    if (!copy.switchTo(index)) continue;
    const Stream& stream = streams_[index];
    for (uint32_t number = 0; number < outputs_.size(); ++number) {
      const uint32_t lane = number % kGeometryWaveSize;
      const uint32_t first = ringOffset(number / kGeometryWaveSize) / 4 + stream.offset * kGeometryWaveSize +
                             roundDown(lane, kRingRow) * stream.size + lane % kRingRow;
      const Output& output = outputs_[number][index];
      uint32_t start = 0;
      for (const uint32_t cut : output.cuts) {
        handOnStrip(copy, first + start * kRingRow, cut - start);
        start = cut;
      }
      handOnStrip(copy, first + start * kRingRow, output.vertices - start);
    }
  }
  copy.flush();
}

void EmittedStrips::handOnStrip(VertexStage& copy, uint32_t firstDword, uint32_t vertices) const {
  forEachInRun(assembly_, vertices, [&](std::span<uint32_t> places) {
    std::array<VertexInputs, 3> inputs{};
    for (size_t i = 0; i < places.size(); ++i)
      inputs[i] = {{firstDword + places[i] * kRingRow, junkWord(1), junkWord(2), junkWord(3)}};
    copy.add({inputs.data(), places.size()}, 0);
  });
}

}  // namespace wavecc::emulator
