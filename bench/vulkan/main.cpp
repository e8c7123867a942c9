// Does for a Vulkan driver what `wavecc batch` does for wavecc: compiles a manifest, and prints statistics as CSV.
// Given a folder, it writes each pipeline's assembly there.
#include <fmt/core.h>

#include <filesystem>
#include <fstream>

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

void writeListings(const std::string& folder, const std::string& name, std::span<const Listing> listings) {
  const std::filesystem::path path = fmt::format("{}/{}.s", folder, name);
  create_directories(path.parent_path());
  std::ofstream file(path);
  for (unsigned index = 0; const Listing& listing : listings)
    file << fmt::format("### wave{} {}.{}\n{}\n", listing.waveSize, name, index++, listing.assembly);
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

// A pipeline that the driver refuses gets a message and no row.
formats::Table measureAll(const std::string& manifest, uint32_t waveSize, uint32_t repeat, const char* folder) {
  const Device device = Device::open(true);
  formats::Table table{.columns = {"Pipeline", "Driver"}};
  for (const formats::Pipeline& pipeline : formats::findPipelines(manifest)) {
    try {
      auto [statistics, listings] = measurePipeline(device.handle, modulesOf(pipeline), waveSize, repeat, folder);
      if (folder) writeListings(folder, pipeline.name, listings);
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
  if (argumentCount != 4 && argumentCount != 5) {
    std::fputs("usage: time-pipelines MANIFEST WAVE_SIZE REPEAT [FOLDER]\n", stderr);
    return 2;
  }
  try {
    fmt::print("{}", toCsv(wavecc::bench::measureAll(arguments[1], std::stoul(arguments[2]), std::stoul(arguments[3]),
                                                     arguments[4])));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "time-pipelines: %s\n", error.what());
    return 1;
  }
}
