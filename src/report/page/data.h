// What the page's scripts read.
#pragma once

#include "report/study.h"

namespace wavecc::report {

// As JSON. What there is much of lies in an array for each field.
std::string pageData(std::span<const Study> studies);

}  // namespace wavecc::report
