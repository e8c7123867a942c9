// Runs LLVM on a module's text, through its C interface.
#pragma once

#include "llvm/text/module.h"

namespace wavecc::llvm {

struct Generated {
  std::string object;  // An ELF file.
  std::string ir;      // As the code generator received it. Empty unless the options ask for it.
};

// LLVM's errors, fatal ones too, become Errors.
Generated generate(const ModuleText& module, const ir::Shader& shader, const target::Chip& chip,
                   const backend::Options& options, WarningSink& warnings);

}  // namespace wavecc::llvm
