// Does for a Vulkan driver what `wavecc batch` does for wavecc: compiles a manifest, and prints statistics as CSV.
#include <fmt/core.h>

#include "formats/manifest.h"
#include "formats/table.h"
#include "frontend/translate.h"
#include "pipeline.h"

namespace wavecc::bench {
namespace {

// A pipeline that the driver refuses gets a message and no row.
formats::Table measureAll(const std::string& manifest, uint32_t waveSize, uint32_t repeat) {
  const Device device = Device::open(true);
  formats::Table table{.columns = {"Pipeline", "Driver"}};
  for (const formats::Pipeline& pipeline : formats::findPipelines(manifest)) {
    try {
      std::vector<Module> modules;
      modules.reserve(pipeline.files.size());
      for (const std::string& file : pipeline.files) modules.push_back(frontend::toSpirv(frontend::readInput(file)));
      Statistics statistics = measurePipeline(device.handle, modules, waveSize, repeat);
      if (table.rows.empty())
        for (const auto& [name, value] : statistics) table.columns.push_back(name);
      formats::Row& row = table.rows.emplace_back(formats::Row{pipeline.name, device.description});
      for (const std::string& name : std::span(table.columns).subspan(row.size())) row.emplace_back(statistics[name]);
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}: {}\n", pipeline.name, error.what());
    }
  }
  return table;
}

}  // namespace
}  // namespace wavecc::bench

int main(int argumentCount, char** arguments) {
  if (argumentCount != 4) {
    std::fputs("usage: time-pipelines MANIFEST WAVE_SIZE REPEAT\n", stderr);
    return 2;
  }
  try {
    const auto table = wavecc::bench::measureAll(arguments[1], std::stoul(arguments[2]), std::stoul(arguments[3]));
    fmt::print("{}", toCsv(table));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "time-pipelines: %s\n", error.what());
    return 1;
  }
}
