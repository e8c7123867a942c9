#include "formats/fossilize/pipeline.h"

#include <vulkan/vulkan_core.h>

#include <algorithm>

#include "formats/fossilize/graphics.h"
#include "formats/fossilize/layout.h"
#include "formats/fossilize/stage.h"
#include "runner/request.h"
#include "support/diagnostic.h"

namespace wavecc::formats::fossilize {
namespace {

using PipelineKind = std::pair<Kind, const char*>;
constexpr PipelineKind kPipelineKinds[] = {
    {Kind::ComputePipeline, "compute"}, {Kind::GraphicsPipeline, "graphics"}, {Kind::RayTracingPipeline, "rays"}};

constexpr size_t kMostStages = 5;

}  // namespace

std::vector<Entry> pipelinesOf(const Archive& archive) {
  std::vector<Entry> pipelines;
  for (const auto& [kind, name] : kPipelineKinds) std::ranges::copy(archive.entries(kind), back_inserter(pipelines));
  return pipelines;
}

std::string nameOf(const Entry& pipeline) {
  const char* kind = std::ranges::find(kPipelineKinds, pipeline.kind, &PipelineKind::first)->second;
  return fmt::format("{}-{:016x}", kind, pipeline.hash);
}

bool hasRobustDevice(const Archive& archive) {
  return std::ranges::any_of(archive.entries(Kind::Application), [&](const Entry& entry) {
    return archive.readJson(entry.kind, entry.hash)["physicalDeviceFeatures"]["robustBufferAccess"].numberOr(0) != 0;
  });
}

RecordedPipeline::RecordedPipeline(const Archive& archive, const Entry& pipeline, bool robustDevice,
                                   runner::Request base)
    : request_(std::move(base)) {
  if (pipeline.kind == Kind::RayTracingPipeline) failUnsupported(Origin::Unknown, "ray tracing is not supported");
  const Json record = archive.readJson(pipeline.kind, pipeline.hash);
  std::vector<uint64_t> layouts;
  if (pipeline.kind == Kind::ComputePipeline) {
    addStage(archive, record["stage"], record, robustDevice);
    if (const uint64_t layout = hashOf(record["layout"])) layouts = {layout};
    request_.graphics.reset();
  } else {
    const GraphicsParts parts(archive, record);
    for (const auto& [stage, owner] : parts.stages()) addStage(archive, stage, owner, robustDevice);
    if (modules_.empty()) failUnsupported(Origin::Unknown, "it is a library without shaders");
    layouts = parts.layouts;
    const uint32_t switches = request_.graphics ? request_.graphics->flags & ~uint32_t{WAVECC_GRAPHICS_INFER} : 0;
    request_.graphics = parts.state(archive);
    request_.graphics->flags |= switches;
  }
  if (layouts.empty()) failUnsupported(Origin::Unknown, "it has no layout; descriptor heaps are not supported");
  request_.layout = readLayout(archive, layouts, conversions_);
}

void RecordedPipeline::addStage(const Archive& archive, const Json& stage, const Json& record, bool robustDevice) {
  if (modules_.size() == kMostStages) failInvalid(Origin::Unknown, "it has more than {} stages", kMostStages);
  runner::Stage read = readStage(archive, stage, isRobust(record, robustDevice), modules_.emplace_back());
  read.usesLlvm = request_.usesLlvm;
  if (record["flags"].number() & VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT)
    read.stageFlags |= WAVECC_STAGE_NO_OPTIMISATION;
  runner::addStage(request_, std::move(read), modules_.size() == 1);
}

}  // namespace wavecc::formats::fossilize
