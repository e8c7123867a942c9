// Studies as the rows of a table.
#pragma once

#include "formats/table.h"
#include "report/study.h"

namespace wavecc::report {

// The compiler's statistics, between the target and what only a study finds. What is not known is an empty text.
formats::Table statisticsOf(std::span<const Study> studies);

// In the columns of AMD's Radeon GPU Analyzer.
formats::Table rgaStatisticsOf(std::span<const Study> studies);

}  // namespace wavecc::report
