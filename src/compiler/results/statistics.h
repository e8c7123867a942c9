// The figures that describe an executable, under RADV's names where they mean the same.
#pragma once

#include "compiler/job.h"
#include "wavecc/wavecc.h"

namespace wavecc::compiler {

// Null past the last.
const char* statisticName(uint32_t index);

Vector<const wavecc_statistic*> describeStatistics(const Compiled& compiled, const target::Chip& chip);

}  // namespace wavecc::compiler
