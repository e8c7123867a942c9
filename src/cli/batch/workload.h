// The pipelines that a batch is to compile. Each is read only when its turn comes.
#pragma once

#include "cli/batch/shaders.h"

namespace wavecc::cli {

class Workload {
 public:
  explicit Workload(const Options& options);

  // Of this shard, which may have none.
  size_t size() const;
  // Any thread may call it.
  Outcome process(size_t index, const runner::Compiler& compiler) const;

 private:
  void addArchive(const std::string& path);

  const Options& options_;
  formats::State state_;
  std::vector<formats::Pipeline> listed_;
  formats::fossilize::Archive archive_;
  std::vector<formats::fossilize::Entry> recorded_;
  runner::Request base_;  // For those.
  bool robustDevice_ = false;
};

}  // namespace wavecc::cli
