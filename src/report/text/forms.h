// The forms of a report that are for a terminal or a script.
#pragma once

#include "report/study.h"

namespace wavecc::report {

// Occupancy and what limits it, and the source lines that cost the most registers and cycles.
std::string summarise(const Study& study);

// Each instruction with its live registers and cycles, under the source line that it comes from.
std::string listAssembly(const Study& study);

// A column for each register. The rows and the last line are laid out as in AMD's Radeon GPU Analyzer.
std::string listLiveRegisters(const Study& study, analysis::Bank bank);

// The control-flow graph, for Graphviz.
std::string drawGraph(const Study& study);

}  // namespace wavecc::report
