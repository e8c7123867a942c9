// The text of the LLVM module for one hardware shader.
#pragma once

#include <string>

#include "backend/backend.h"

namespace wavecc::llvm {

struct ModuleText {
  std::string text;
  std::optional<uint32_t> nextPartSgpr;
};

ModuleText translate(const ir::Function& function, const abi::Arguments& arguments, const target::Chip& chip,
                     const backend::Options& options);

}  // namespace wavecc::llvm
