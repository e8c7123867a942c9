#include "cli/batch/outcome.h"

#include <filesystem>

#include "cli/output.h"
#include "support/clock.h"
#include "support/diagnostic.h"

namespace wavecc::cli {

uint64_t leastMicroseconds(uint32_t runs, const std::function<void()>& work) {
  uint64_t least = UINT64_MAX;
  for (uint32_t run = 0; run < runs; ++run) {
    const uint64_t start = threadNanoseconds();
    work();
    least = std::min(least, threadNanoseconds() - start);
  }
  return (least + 999) / 1000;
}

std::string dumpStem(const std::string& folder, const std::string& name) {
  const std::filesystem::path relative = std::filesystem::path(name).lexically_normal().relative_path();
  if (relative.empty() || *relative.begin() == "..") {
    failInvalid(Origin::Unknown, "the name '{}' is not that of a file inside the folder of --dump", name);
  }
  const std::filesystem::path stem = folder / relative;
  makeFolder(stem.parent_path());
  return stem;
}

}  // namespace wavecc::cli
