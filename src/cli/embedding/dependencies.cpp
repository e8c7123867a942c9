#include "cli/embedding/dependencies.h"

#include <algorithm>

#include "frontend/make_rule.h"

namespace wavecc::cli {

std::vector<std::string> targetsOfRule(const CompileOptions& wanted) {
  std::vector<std::string> targets;
  for (const std::optional<std::string>& output : {wanted.output, wanted.header})
    if (output && output != "-") targets.push_back(*output);
  return targets;
}

std::string makeDependencyRules(const Options& options, std::vector<std::string> included) {
  std::vector<std::string> sources = options.inputs;
  if (options.compiler.stateFile) sources.push_back(*options.compiler.stateFile);
  std::erase_if(sources, frontend::isStandardInput);
  std::ranges::sort(included);
  included.erase(std::ranges::unique(included).begin(), included.end());
  sources.insert(sources.end(), included.begin(), included.end());

  std::string rules = frontend::makeRule(targetsOfRule(options.compile), sources);
  // Without these, Make stops when a file that was included has gone.
  for (const std::string& file : included) rules += frontend::makeRule({file}, {});
  return rules;
}

}  // namespace wavecc::cli
