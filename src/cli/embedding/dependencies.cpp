#include "cli/embedding/dependencies.h"

#include <algorithm>

#include "cli/failure.h"
#include "cli/output.h"
#include "frontend/make_rule.h"

namespace wavecc::cli {

Status compileWithDependencies(const Options& options, Status (*compile)(const Options&)) {
  const CompileOptions& wanted = options.compile;
  std::vector<std::string> targets;
  for (const std::optional<std::string>& output : {wanted.output, wanted.header})
    if (output && output != "-") targets.push_back(*output);
  if (targets.empty()) failUsage("--depfile needs a file to be its target: give -o or --header");
  std::vector<std::string> sources = options.inputs;
  if (options.compiler.stateFile) sources.push_back(*options.compiler.stateFile);
  std::erase_if(sources, frontend::isStandardInput);
  for (const std::string& source : sources) requireUsableOutput(*wanted.dependencyFile, source);

  std::vector<std::string> included;
  Options recording = options;
  recording.compiler.source.includedFiles = &included;
  const Status status = compile(recording);
  std::ranges::sort(included);
  included.erase(std::ranges::unique(included).begin(), included.end());
  sources.insert(sources.end(), included.begin(), included.end());

  std::string rules = frontend::makeRule(targets, sources);
  // Without these, Make stops when a file that was included has gone.
  for (const std::string& file : included) rules += frontend::makeRule({file}, {});
  if (status == Status::Done) writeFile(*wanted.dependencyFile, rules);
  return status;
}

}  // namespace wavecc::cli
