#include "emulator/graphics/legacy/stream_out.h"

#include <algorithm>

#include "emulator/wave/junk.h"

namespace wavecc::emulator {

using namespace target;

StreamOut::StreamOut(DrawContext& context)
    : result_(context.result),
      enabledStreams_(vgt_strmout_config::kStreams.get(context.registers.get(vgt_strmout_config::kAddress))),
      rasterisedStream_(
          vgt_strmout_config::kRasterisedStream.get(context.registers.get(vgt_strmout_config::kAddress))) {
  const RegisterFile& registers = context.registers;
  requireState(rasterisedStream_ < kStreams, "VGT_STRMOUT_CONFIG names no stream to rasterise");
  if (!enabledStreams_) return;
  FeedbackCounters& counters = result_.feedback.emplace();
  streamBuffers_ = registers.get(kVgtStrmoutBufferConfig);
  for (uint32_t i = 0; i < kStreams; ++i) counters.offsets[i] = 4 * registers.get(vgtStrmoutBufferOffset(i));
  for (uint32_t stream = 0; stream < kStreams; ++stream) {
    for (const uint32_t i : buffersOf(stream)) {
      requireState(buffers_[i].stride == 0, "two streams are captured to one buffer");
      buffers_[i] = {registers.get(vgtStrmoutBufferSize(i)), registers.get(vgtStrmoutVtxStride(i)),
                     counters.offsets[i] / 4};
      requireState(buffers_[i].stride != 0, "a feedback buffer has no stride");
    }
  }
}

// Gives how many of the primitives fit.
uint32_t StreamOut::count(uint32_t stream, uint32_t primitives, uint32_t primitiveVertices) {
  FeedbackCounters& counters = *result_.feedback;
  uint32_t fitting = primitives;
  for (const uint32_t i : buffersOf(stream)) {
    const uint32_t room = buffers_[i].size - std::min(buffers_[i].size, counters.offsets[i] / 4);
    fitting = std::min(fitting, room / buffers_[i].stride / primitiveVertices);
  }
  for (const uint32_t i : buffersOf(stream))
    counters.offsets[i] += 4 * fitting * primitiveVertices * buffers_[i].stride;
  counters.needed[stream] += primitives;
  counters.written[stream] += fitting;
  return fitting;
}

std::vector<uint32_t> StreamOut::reserve(uint32_t stream, uint32_t primitives, uint32_t primitiveVertices,
                                         uint32_t rsrc2) {
  const uint32_t firstIndex = captures(stream) ? result_.feedback->written[stream] * primitiveVertices : 0;
  const uint32_t vertices = captures(stream) ? count(stream, primitives, primitiveVertices) * primitiveVertices : 0;

  using namespace feedback_config;
  std::vector<uint32_t> sgprs;
  if (rsrc2_vs::kFeedback.get(rsrc2)) {
    const uint32_t rest = junkWord(0) & ~kVertices.put(~0U) & ~kStream.put(~0U);
    sgprs = {rest | kVertices.put(vertices) | kStream.put(stream), firstIndex};
  } else if (rsrc2_vs::kOffchipEnable.get(rsrc2)) {
    sgprs = {junkWord(0)};
  }
  for (const uint32_t i : LanesOf{rsrc2_vs::kFeedbackOffsets.get(rsrc2)}) sgprs.push_back(buffers_[i].start);
  return sgprs;
}

}  // namespace wavecc::emulator
