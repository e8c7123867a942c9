#include "drivers/vulkan/graphics/feedback.h"

#include <cstddef>
#include <cstring>

#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/pipelines/pipeline.h"
#include "target/registers.h"
#include "target/state_registers.h"

namespace wavecc::vulkan {

using emulator::FeedbackCounters;

static_assert(offsetof(FeedbackCounters, offsets) == WAVECC_FEEDBACK_OFFSETS &&
              offsetof(FeedbackCounters, needed) == WAVECC_FEEDBACK_PRIMITIVES_NEEDED &&
              offsetof(FeedbackCounters, written) == WAVECC_FEEDBACK_PRIMITIVES_WRITTEN);

void prepareFeedback(Execution& execution, target::RegisterFile& registers) {
  using namespace target;
  const Chip& chip = execution.device.chip;
  const Drawing& drawing = execution.drawing;
  ShaderTables& tables = execution.tables();
  // This zeroes the turn too, since each draw starts its ordered ids again.
  tables.feedbackCounters = {};
  for (uint32_t i = 0; i < kFeedbackBuffers; ++i) {
    const GpuSpan buffer = drawing.capturing ? drawing.feedbackBuffers[i] : GpuSpan();
    tables.feedbackBuffers[i] = rawBufferDescriptor(chip, buffer.address, buffer.bytes.size());
    tables.feedbackCounters[WAVECC_FEEDBACK_OFFSETS / 4 + i] = drawing.feedbackOffsets[i];
    if (!chip.has(Feature::LegacyStages)) continue;
    registers.set(vgtStrmoutBufferSize(i), buffer.bytes.size() / 4);
    registers.set(vgtStrmoutBufferOffset(i), drawing.feedbackOffsets[i] / 4);
  }
  if (!chip.has(Feature::LegacyStages)) return;
  // A stream with no buffers is enabled too, so that queries count its primitives.
  const bool captures =
      drawing.capturing && registers.has(kVgtStrmoutBufferConfig) && registers.get(kVgtStrmoutBufferConfig);
  registers.set(vgt_strmout_config::kAddress,
                vgt_strmout_config::kStreams.put(captures ? ~0U : 0) |
                    vgt_strmout_config::kRasterisedStream.put(drawing.pipeline->graphics->rasterisedStream));
}

void collectFeedback(Execution& execution, const emulator::DrawResult& result) {
  if (!execution.drawing.capturing) return;
  FeedbackCounters counted;
  std::memcpy(static_cast<void*>(&counted), execution.tables().feedbackCounters.data(), sizeof counted);
  counted = result.feedback.value_or(counted);
  execution.drawing.feedbackOffsets = counted.offsets;
  for (uint32_t stream = 0; stream < kStreams; ++stream) {
    execution.counters[kStreamCounters + 2 * stream] += counted.written[stream];
    execution.counters[kStreamCounters + 2 * stream + 1] += counted.needed[stream];
  }
}

}  // namespace wavecc::vulkan
