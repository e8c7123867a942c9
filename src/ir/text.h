// The IR as text, for listings, tests and hand-written shaders. docs/ir.md describes the form.
#pragma once

#include <string>
#include <string_view>

#include "ir/builder.h"

namespace wavecc::ir {

// With the facts of its Shader at the top.
std::string print(const Function& function);

// Sets the facts of `shader` that the text states, and builds and verifies the code. Origins are line numbers.
Function parse(std::string_view text, Shader& shader, Effort effort);

}  // namespace wavecc::ir
