#include "abi/graphics/geometry/captures.h"

#include <algorithm>

namespace wavecc::abi {
namespace {

using ir::Type;
using ir::Value;

bool isCaptured(const ir::Varying& output) { return output.feedbackBuffer != ir::Varying::kNotCaptured; }

}  // namespace

PlaceSet capturedPlaces(const ir::Graphics& graphics) {
  PlaceSet places;
  for (const ir::Varying& output : graphics.outputs)
    if (isCaptured(output)) places.add(output.place);
  return places;
}

Captures::Captures(StageFrame& frame) : frame_(frame), graphics_(*frame.shader().graphics) {
  for (const ir::Varying& output : graphics_.outputs) {
    if (!isCaptured(output)) continue;
    const uint32_t buffer = output.feedbackBuffer;
    if (buffer >= ir::kFeedbackBuffers || output.stream >= ir::kStreams)
      failUnsupported(output.origin, "transform feedback has only {} buffers and {} streams", ir::kFeedbackBuffers,
                      ir::kStreams);
    if (uint32_t(output.feedbackOffset + std::min(output.bits / 8, 4)) > strideOf(buffer))
      failInvalid(output.origin, "an output is captured at byte {} of buffer {}, whose stride is {}",
                  output.feedbackOffset, buffer, strideOf(buffer));
    buffersOf_[output.stream] |= 1U << buffer;
  }
}

Value Captures::descriptor(unsigned buffer) {
  ArgumentValues& arguments = frame_.arguments;
  return arguments.loadThrough(arguments.require(ArgumentKind::FeedbackBuffers), Type::B128, frame_.builder.word(0),
                               kBufferDescriptorBytes * buffer);
}

void Captures::storeOutput(const ir::Varying& output, Value first, uint32_t skipped, Value dword) {
  if (!dword) return;
  const uint32_t stride = strideOf(output.feedbackBuffer), offset = skipped * stride + output.feedbackOffset;
  frame_.builder.store({ir::Space::Buffer,
                        descriptor(output.feedbackBuffer),
                        first,
                        offset,
                        offset | stride | 4,
                        {ir::Flag::NoWrap, ir::Flag::NonTemporal}},
                       output.bits == 16 ? frame_.builder.extract(Type::B16, dword) : dword);
}

}  // namespace wavecc::abi
