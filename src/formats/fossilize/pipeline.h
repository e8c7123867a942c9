// The pipelines of a Fossilize archive, as requests for the compiler.
#pragma once

#include <deque>

#include "formats/fossilize/archive.h"
#include "runner/compiler.h"

namespace wavecc::formats::fossilize {

// The compute pipelines, then the graphics ones, then those that trace rays.
std::vector<Entry> pipelinesOf(const Archive& archive);

// "compute-0123456789abcdef". A spreadsheet could take a bare hash for a number.
std::string nameOf(const Entry& pipeline);

// Whether any device that was recorded had robust buffer access.
bool hasRobustDevice(const Archive& archive);

class RecordedPipeline {
 public:
  // `base` says what a recording does not, such as the chip. The Error is Unsupported if the pipeline is of no use
  // here, and Invalid if its records are damaged.
  RecordedPipeline(const Archive& archive, const Entry& pipeline, bool robustDevice, runner::Request base = {});
  RecordedPipeline(const RecordedPipeline&) = delete;
  RecordedPipeline& operator=(const RecordedPipeline&) = delete;

  // It points into this object.
  runner::Request& request() { return request_; }

 private:
  void addStage(const Archive& archive, const Json& stage, const Json& record, bool robustDevice);

  std::deque<std::vector<uint32_t>> modules_;
  std::deque<wavecc_ycbcr_conversion> conversions_;
  runner::Request request_;
};

}  // namespace wavecc::formats::fossilize
