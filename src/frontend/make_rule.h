// Rules in the form that compilers write for Make, and that Ninja reads too.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wavecc::frontend {

// One line. Throws an Error for a path that a rule cannot hold.
std::string makeRule(const std::vector<std::string>& targets, const std::vector<std::string>& prerequisites);

// The paths after the target.
std::vector<std::string> prerequisitesOf(std::string_view rule);

}  // namespace wavecc::frontend
