// Joins the stages of a graphics pipeline.
//
// From the last stage to the first, an output that nothing reads goes, with the code behind it, and an input whose
// value is known gives way to that. What still passes between two stages is then packed.
#pragma once

#include <span>

#include "ir/builder.h"

namespace wavecc::opt {

struct LinkOptions {
  ir::Effort effort = ir::Effort::Simplify;
  uint32_t rasterisedStream = 0;
  uint32_t colourLocations = UINT32_MAX;  // One bit for each that something takes.
};

// An input that no output matches reads zero, and `warnings` hears of it. The stages are neighbours, in the pipeline's
// order. The first keeps its inputs where they are, and the last its outputs. Few need more than one rebuild. The
// ir::Graphics of each is brought up to date.
void linkStages(std::span<ir::Function> stages, const LinkOptions& options, WarningSink& warnings);

}  // namespace wavecc::opt
