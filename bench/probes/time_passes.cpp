// Prints, as CSV, the nanoseconds that each pass takes for each pipeline of a manifest: the least of several compiles.
#include <fmt/core.h>

#include <algorithm>

#include "formats/manifest.h"
#include "frontend/translate.h"
#include "runner/compiler.h"

namespace wavecc::bench {
namespace {

void timePasses(const runner::Compiler& compiler, const formats::Pipeline& pipeline, const char* gpu, unsigned repeat) {
  std::vector<std::vector<uint32_t>> modules;
  modules.reserve(pipeline.files.size());
  for (const std::string& file : pipeline.files) modules.push_back(frontend::toSpirv(frontend::readInput(file)));
  runner::Request request{.module = std::as_bytes(std::span(modules.at(0))), .chip = gpu, .timesPasses = true};
  for (const std::vector<uint32_t>& module : std::span(modules).subspan(1))
    request.otherStages.push_back({.module = std::as_bytes(std::span(module))});

  std::vector<runner::PassTime> least;
  for (unsigned run = 0; run < repeat; ++run) {
    const runner::Compilation compilation = compiler.compile(request);
    if (compilation.status != WAVECC_OK) throw std::runtime_error(pipeline.name + ": " + compilation.log());
    if (run == 0) least = compilation.passTimes;
    for (size_t i = 0; i < least.size(); ++i)
      least[i].nanoseconds = std::min(least[i].nanoseconds, compilation.passTimes.at(i).nanoseconds);
  }
  for (const auto& [pass, nanoseconds] : least) fmt::print("\"{}\",{},{}\n", pipeline.name, pass, nanoseconds);
}

}  // namespace
}  // namespace wavecc::bench

int main(int argumentCount, char** arguments) {
  using namespace wavecc;
  if (argumentCount != 4) {
    std::fputs("usage: time-passes MANIFEST GPU REPEAT\n", stderr);
    return 2;
  }
  try {
    const runner::Compiler compiler;
    for (const formats::Pipeline& pipeline : formats::findPipelines(arguments[1]))
      bench::timePasses(compiler, pipeline, arguments[2], std::stoul(arguments[3]));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "time-passes: %s\n", error.what());
    return 1;
  }
}
