// What a batch learns of one pipeline, be it shaders or kernels.
#pragma once

#include <functional>
#include <optional>

#include "formats/table.h"

namespace wavecc::cli {

struct Outcome {
  struct Skip {
    std::string pipeline;
    std::string reason;
  };

  std::vector<formats::Row> rows;  // Code that compiled has them, even if it then failed its check.
  uint64_t microseconds = 0;
  std::string errors;
  std::optional<Skip> skipped;  // For a recorded pipeline that needs what wavecc or the archive lacks.
};

// The thread's CPU time for the fastest of that many runs, rounded up.
uint64_t leastMicroseconds(uint32_t runs, const std::function<void()>& work);

// The path in the folder of --dump that a pipeline's files start with. It makes the folders on the way.
std::string dumpStem(const std::string& folder, const std::string& name);

}  // namespace wavecc::cli
