#include "cli/batch/workload.h"

#include <algorithm>
#include <filesystem>

#include "cli/failure.h"
#include "cli/output.h"
#include "cli/settings.h"
#include "formats/fossilize/pipeline.h"

namespace wavecc::cli {
namespace {

bool isManifest(const std::string& path) {
  std::error_code ignored;
  return !std::filesystem::is_directory(path, ignored) && frontend::kindOfName(path) == frontend::InputKind::Unknown;
}

// One of several, as a shell's pattern gives them. Its name must tell its rows from those of the others.
void requireLooseShader(const formats::Pipeline& pipeline, const std::string& input,
                        const std::vector<formats::Pipeline>& earlier) {
  if (pipeline.files[0] != input) failUsage("a manifest or a folder must be the only input, but {} is not", input);
  if (std::ranges::count(earlier, pipeline.name, &formats::Pipeline::name))
    failUsage("two inputs are called {}; give their folder, or name them in a manifest", pipeline.name);
}

void refuseWhatIsRecorded(const CompilerOptions& options) {
  const std::pair<bool, const char*> given[] = {{options.stateFile.has_value(), "--state"},
                                                {!options.specialisations.empty(), "--spec"},
                                                {!options.entryPoint.empty(), "--entry"}};
  for (const auto& [isGiven, option] : given)
    if (isGiven) failUsage("an archive's pipelines are compiled as they were recorded, so {} does not apply", option);
}

}  // namespace

Workload::Workload(const Options& options) : options_(options), state_(stateOf(options.compiler)) {
  for (const std::string& input : options.inputs) {
    for (formats::Pipeline& pipeline : aboutFile(input, [&] { return formats::findPipelines(input); })) {
      if (options.batch.csv) refuseToReplace(*options.batch.csv, pipeline.files);
      if (pipeline.isArchive) {
        addArchive(pipeline.files[0]);
        continue;
      }
      if (options.inputs.size() > 1) requireLooseShader(pipeline, input, listed_);
      listed_.push_back(std::move(pipeline));
    }
  }
  recorded_ = pipelinesOf(archive_);
  if (listed_.empty() && recorded_.empty()) failInvalid(Origin::Unknown, "there are no shaders in it");
  if (!recorded_.empty()) {
    refuseWhatIsRecorded(options.compiler);
    robustDevice_ = hasRobustDevice(archive_);
    base_ = requestFor(options, state_);
    base_.usesLlvm = choosesLlvm(options.target);
  }

  // A manifest's line is all of a pipeline, where a file that was merely found may be any part of one.
  if (isManifest(options.input)) {
    if (!state_.graphics) state_.graphics = {.flags = WAVECC_GRAPHICS_INFER};
    if (state_.graphics->flags & WAVECC_GRAPHICS_INFER) state_.graphics->flags |= WAVECC_GRAPHICS_WHOLE_PIPELINE;
  }
}

void Workload::addArchive(const std::string& path) {
  if (const uint64_t cut = aboutFile(path, [&] { return archive_.addFile(path); }))
    printDiagnostics(
        diagnosticLine(path, "warning", fmt::format("its last {} bytes are not a whole entry, and are left out", cut)));
}

// Shards take the pipelines in turn, since neighbours tend to be of a size.
size_t Workload::size() const {
  const BatchOptions& batch = options_.batch;
  return (listed_.size() + recorded_.size() + batch.shardCount - batch.shard) / batch.shardCount;
}

Outcome Workload::process(size_t index, const runner::Compiler& compiler) const {
  const size_t place = index * options_.batch.shardCount + options_.batch.shard - 1;
  if (place < listed_.size()) return processFiles(listed_[place], options_, state_, compiler);
  return processRecorded(archive_, recorded_[place - listed_.size()], robustDevice_, base_, options_, compiler);
}

}  // namespace wavecc::cli
