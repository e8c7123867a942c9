// A study's findings in words, which the page and the terminal share.
#pragma once

#include "report/study.h"

namespace wavecc::report {

// "VGPRs", "VGPRs and LDS", "workgroup size" and so on. Empty if the SIMD is full.
std::string limitOf(const Study& study);

// What more waves would take.
std::string adviceFor(const Study& study);

std::string describeSpills(const Study& study);

}  // namespace wavecc::report
