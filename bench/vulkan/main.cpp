// Does for a Vulkan driver what `wavecc batch` does for wavecc: compiles a manifest, and prints statistics as CSV.
// With "list" in place of a count, it prints the assembly.
#include <fmt/core.h>

#include "formats/manifest.h"
#include "formats/table.h"
#include "frontend/translate.h"
#include "pipeline.h"

namespace wavecc::bench {
namespace {

std::vector<Module> modulesOf(const formats::Pipeline& pipeline) {
  std::vector<Module> modules;
  modules.reserve(pipeline.files.size());
  for (const std::string& file : pipeline.files) modules.push_back(frontend::toSpirv(frontend::readInput(file)));
  return modules;
}

void listAll(const std::string& manifest, uint32_t waveSize) {
  const Device device = Device::open(true);
  for (const formats::Pipeline& pipeline : formats::findPipelines(manifest)) {
    try {
      for (unsigned index = 0; const Listing& listing : listPipeline(device.handle, modulesOf(pipeline), waveSize))
        fmt::print("### wave{} {}.{}\n{}\n", listing.waveSize, pipeline.name, index++, listing.assembly);
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}: {}\n", pipeline.name, error.what());
    }
  }
}

// A pipeline that the driver refuses gets a message and no row.
formats::Table measureAll(const std::string& manifest, uint32_t waveSize, uint32_t repeat) {
  const Device device = Device::open(true);
  formats::Table table{.columns = {"Pipeline", "Driver"}};
  for (const formats::Pipeline& pipeline : formats::findPipelines(manifest)) {
    try {
      Statistics statistics = measurePipeline(device.handle, modulesOf(pipeline), waveSize, repeat);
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
    std::fputs("usage: time-pipelines MANIFEST WAVE_SIZE REPEAT|list\n", stderr);
    return 2;
  }
  try {
    const uint32_t waveSize = std::stoul(arguments[2]);
    if (arguments[3] == std::string("list")) {
      wavecc::bench::listAll(arguments[1], waveSize);
    } else {
      fmt::print("{}", toCsv(wavecc::bench::measureAll(arguments[1], waveSize, std::stoul(arguments[3]))));
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "time-pipelines: %s\n", error.what());
    return 1;
  }
}
