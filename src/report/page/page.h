// The report as one HTML file, which needs no server and no network.
#pragma once

#include "report/study.h"

namespace wavecc::report {

// The studies share their Sources, and there is at least one.
std::string makePage(std::span<const Study> studies);

}  // namespace wavecc::report
